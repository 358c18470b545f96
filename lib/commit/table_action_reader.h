#ifndef LIB_COMMIT_TABLE_ACTION_READER_H_
#define LIB_COMMIT_TABLE_ACTION_READER_H_

#include <string>

#include "absl/container/flat_hash_set.h"
#include "lib/commit/json_cursor.h"
#include "lib/commit/read_context.h"

namespace deltapolicy {

// Reads the actions of one commit that are about the table as a whole.
class TableActionReader {
 public:
  explicit TableActionReader(ReadContext& context) : context_(context) {}

  void ReadCommitInfo(json::Value value, bool is_first_action);
  void ReadProtocol(simdjson::ondemand::object action);
  void ReadMetadata(simdjson::ondemand::object action);
  void ReadTransaction(simdjson::ondemand::object action);
  void ReadDomain(simdjson::ondemand::object action);

 private:
  template <typename Visitor>
  void ForEachField(simdjson::ondemand::object action, Visitor visit);
  void ReadStringMap(json::Value value, google::protobuf::Map<std::string, std::string>& map);
  void ReadFormat(json::Value value, v1::Metadata::Format& format);
  void RefuseRepeat(std::string_view subject, std::string_view what);

  ReadContext& context_;
  absl::flat_hash_set<std::string> applications_;
  absl::flat_hash_set<std::string> domains_;
};

}  // namespace deltapolicy

#endif  // LIB_COMMIT_TABLE_ACTION_READER_H_
