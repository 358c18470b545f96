#ifndef LIB_SQL_STATEMENT_H_
#define LIB_SQL_STATEMENT_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>
#include "absl/container/flat_hash_map.h"
#include "deltapolicy/v1/policy_service.pb.h"
#include "lib/schema/editable.h"
#include "lib/sql/cursor.h"

namespace deltapolicy::sql {

// As in delta.`/data/orders`.
inline bool IsPath(const ColumnPath& name) {
  return name.size() > 1 && name.back().find('/') != std::string::npos;
}

struct Statement {
  enum Kind : uint8_t {
    // It leaves metadata alone.
    kSkip,
    // So does this, unless the session lets writes change a schema.
    kWrite,
    kVacuum,
    // DECLARE or SET VAR. Without a key, any variable may have changed.
    kDeclare,
    kDefine,
    kAlter,
    kRename,
    kDrop,
    kDropSchema,
    kDropCatalog,
    kRestore,
    kUndrop,
    // A DataFrame write, which may create or replace its table.
    kSave,
    kUse,
    kUseCatalog,
    kSet,
    kReset,
  };
  Kind kind = kSkip;
  // Of a table, a schema or a catalog. It is kept when the rest has a fault.
  ColumnPath name;
  ColumnPath new_name;
  // IF EXISTS, or IF NOT EXISTS.
  bool conditional = false;

  // In kDefine, the first is a `create`.
  std::vector<v1::PlanTableChangeRequest> changes;
  bool may_create = false;
  bool may_replace = false;
  bool has_columns = false;
  bool has_query = false;
  // Empty unless the query's text names every one of its columns.
  std::vector<std::string> query_columns;
  // Its query ends in LIMIT 0 or the like.
  bool query_is_empty = false;
  // Where kDefine takes its table from. A pipeline keeps one that exists.
  enum Origin : uint8_t { kOwn, kLike, kClone, kConversion, kPipeline };
  Origin origin = kOwn;
  ColumnPath source;
  bool source_as_of_past = false;
  // A primary or a foreign key, which only the catalog keeps.
  bool adds_key = false;
  // Of REPLACE COLUMNS.
  std::optional<Field> new_columns;
  // In lower case. Empty when Spark would use its default.
  std::string format;
  bool names_format = false;
  std::string location;

  // The tables that a write removes rows from, or rewrites. A name that cannot be read is empty.
  std::vector<ColumnPath> losing_rows;
  // The tables that it adds rows to, and what its own options let it do to their schemas.
  std::vector<ColumnPath> gaining_rows;
  bool merges_schema = false;
  bool overwrites_schema = false;
  std::optional<double> retain_hours;

  // RESET of everything has no key.
  std::string key;
  // Empty for a variable whose value is not a constant.
  std::optional<std::string> value;

  std::optional<Fault> fault;
  // Whether another statement starts inside it, for want of a semicolon.
  bool runs_on = false;
  // Where columns and keys are named, in lower case.
  absl::flat_hash_map<std::string, int> lines;
};

}  // namespace deltapolicy::sql

#endif  // LIB_SQL_STATEMENT_H_
