#ifndef LIB_COMMIT_ACTIONS_H_
#define LIB_COMMIT_ACTIONS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "deltapolicy/v1/table.pb.h"

namespace deltapolicy {

// The first line of a commit on which something occurs. Zero when it does not.
struct FirstLine {
  int line = 0;

  void Saw(int at) {
    if (line == 0) line = at;
  }
  explicit operator bool() const { return line != 0; }
};

struct CommitInfo {
  bool is_first_action = false;
  std::string operation;
  // The feature that a DROP FEATURE names.
  std::string dropped_feature;
  std::optional<int64_t> in_commit_timestamp;
  bool has_transaction_id = false;
};

struct ProtocolAction {
  v1::Protocol message;
  // The log tells an empty list from an absent one, which the message cannot.
  bool has_reader_features = false;
  bool has_writer_features = false;
};

// The keys of some `add` action's partition values.
struct PartitionKeys {
  std::vector<std::string> sorted_keys;
  int line;
};

// What the rules need to know of one commit. File actions are summed up, not kept.
struct CommitActions {
  std::optional<CommitInfo> info;
  std::optional<ProtocolAction> protocol;
  std::optional<v1::Metadata> metadata;

  FirstLine add;
  FirstLine add_with_deletion_vector;
  FirstLine add_changing_data_with_deletion_vector;
  // A file removed and added again with another deletion vector, changing data: a new deletion.
  FirstLine new_deletion_vector;
  FirstLine add_without_record_count;
  FirstLine add_without_row_ids;
  FirstLine remove_changing_data;
  FirstLine remove_with_deletion_vector;
  FirstLine change_data;
  FirstLine live_domain;
  FirstLine removed_domain;
  FirstLine clustering_domain;
  bool has_clustering_columns = false;
  // Each distinct set once, or the first few of very many.
  std::vector<PartitionKeys> partition_keys;

  bool OperationIs(std::string_view name) const { return info && info->operation == name; }
  // Spark commits these two without most of its checks, and they bring back old files as they were.
  bool RestoresOrClones() const { return OperationIs("RESTORE") || OperationIs("CLONE"); }
};

}  // namespace deltapolicy

#endif  // LIB_COMMIT_ACTIONS_H_
