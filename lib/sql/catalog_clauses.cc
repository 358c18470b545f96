#include "lib/sql/catalog_clauses.h"

#include <string_view>
#include "lib/sql/clauses.h"

namespace deltapolicy::sql {
namespace {

constexpr std::string_view kKeyOptions[] = {"NOT ENFORCED",
                                            "DEFERRABLE",
                                            "INITIALLY DEFERRED",
                                            "RELY",
                                            "NORELY",
                                            "ENABLE NOVALIDATE",
                                            "MATCH FULL",
                                            "ON UPDATE NO ACTION",
                                            "ON DELETE NO ACTION"};
constexpr std::string_view kTagsAndOwners[] = {"SET TAGS", "UNSET TAGS", "SET OWNER TO",
                                               "OWNER TO"};
constexpr std::string_view kTableMatters[] = {"SET ROW FILTER",
                                              "DROP ROW FILTER",
                                              "DROP PRIMARY KEY",
                                              "DROP FOREIGN KEY",
                                              "ENABLE PREDICTIVE OPTIMIZATION",
                                              "DISABLE PREDICTIVE OPTIMIZATION",
                                              "INHERIT PREDICTIVE OPTIMIZATION",
                                              "ADD SCHEDULE",
                                              "ALTER SCHEDULE",
                                              "DROP SCHEDULE",
                                              "ADD TRIGGER",
                                              "ALTER TRIGGER"};

void SkipList(Cursor& in) { in.At("(") ? in.SkipTerm() : in.Unexpected("'('"); }

void ParseReference(Cursor& in) {
  in.Expect("REFERENCES");
  in.Path();
  if (in.At("(")) in.SkipTerm();
}

}  // namespace

bool TakeTableKey(Cursor& in, std::vector<KeyColumn>& columns) {
  if (!in.At("PRIMARY KEY") && !in.At("FOREIGN KEY") && !in.At("UNIQUE (")) return false;
  in.OnlyDatabricks("key constraints on Delta tables");
  const Token kind = in.Advance();
  in.Take("KEY");
  in.Expect("(");
  do {
    columns.push_back({in.Name(), kind.Is("PRIMARY")});
    in.Take("TIMESERIES");
  } while (in.Take(","));
  in.Expect(")");
  if (kind.Is("FOREIGN")) ParseReference(in);
  while (in.TakeOneOf(kKeyOptions)) continue;
  return true;
}

bool TakeColumnKey(Cursor& in, bool& is_primary) {
  if (!in.token().IsOneOf({"CONSTRAINT", "PRIMARY", "FOREIGN", "REFERENCES", "UNIQUE"}))
    return false;
  in.OnlyDatabricks("key constraints on Delta tables");
  if (in.Take("CONSTRAINT")) in.Name();
  if (in.Take("PRIMARY KEY")) {
    is_primary = true;
  } else if (!in.Take("UNIQUE")) {
    in.Take("FOREIGN KEY");
    ParseReference(in);
  }
  while (in.TakeOneOf(kKeyOptions)) continue;
  return true;
}

bool TakeMask(Cursor& in) {
  if (!in.Take("MASK")) return false;
  in.OnlyDatabricks("column masks");
  in.Path();
  if (in.Take("USING COLUMNS")) SkipList(in);
  return true;
}

bool TakeRowFilter(Cursor& in) {
  if (!in.Take("WITH ROW FILTER") && !in.Take("ROW FILTER")) return false;
  in.OnlyDatabricks("row filters");
  in.Path();
  in.Expect("ON");
  SkipList(in);
  return true;
}

bool TakeColumnMatter(Cursor& in) {
  if (in.At("SET MASK")) return in.Take("SET") && TakeMask(in);
  const bool on_tags = in.Take("SET TAGS") || in.Take("UNSET TAGS");
  if (!on_tags && !in.Take("DROP MASK")) return false;
  in.OnlyDatabricks("masks and tags on columns");
  if (on_tags) SkipList(in);
  return true;
}

bool TakeTableMatter(Cursor& in) {
  if (in.TakeOneOf(kTagsAndOwners)) {
    if (!in.syntax().vendor) in.NeedsVendor("statement for a table's tags or owner");
  } else if (in.TakeOneOf(kTableMatters)) {
    in.OnlyDatabricks("this change to a table");
  } else {
    return false;
  }
  SkipRest(in);
  return true;
}

}  // namespace deltapolicy::sql
