#include "lib/commit/table_action_reader.h"

#include <span>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "lib/commit/domains.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

using Entries = std::span<const ParsedAction::Entry>;

void CopyList(Entries entries, google::protobuf::RepeatedPtrField<std::string>& list) {
  for (const auto& [key, value] : entries) list.Add()->assign(*value);
}

// Gives the keys whose values are null, which the message cannot hold.
std::vector<std::string> CopyMap(Entries entries,
                                 google::protobuf::Map<std::string, std::string>& map) {
  std::vector<std::string> null_keys;
  for (const auto& [key, value] : entries) {
    if (value) {
      map[key] = *value;
    } else {
      map.erase(key);
      null_keys.emplace_back(key);
    }
  }
  return null_keys;
}

}  // namespace

void TableActionReader::RefuseRepeat(std::string_view subject, std::string_view what) {
  context_.Refuse(Code::DELTA_DUPLICATE_ACTIONS_FOUND, subject,
                  absl::StrCat("is the second ", what),
                  "Write only one: readers may apply them in any order.");
}

void TableActionReader::ReadCommitInfo(const ParsedAction& action, bool is_first_action) {
  if (context_.actions.info) return;
  CommitInfo& info = context_.actions.info.emplace();
  info.is_first_action = is_first_action;
  info.operation = action.Text(Slot::kOperation);
  info.is_blind_append = action.Flag(Slot::kIsBlindAppend);
  info.in_commit_timestamp = action.Number(Slot::kInCommitTimestamp);
  info.has_transaction_id = !action.Text(Slot::kTransactionId).empty();
  for (const auto& [key, value] : action.Entries(Slot::kOperationParameters)) {
    if (key == "featureName") info.dropped_feature = value.value_or("");
    if (key == "mode" || key == "outputMode") info.mode = value.value_or("");
  }
}

void TableActionReader::ReadProtocol(const ParsedAction& action) {
  if (context_.actions.protocol) RefuseRepeat("protocol", "in the commit");
  ProtocolAction& protocol = context_.actions.protocol.emplace();
  v1::Protocol& message = protocol.message;
  message.set_min_reader_version(
      static_cast<int32_t>(action.Number(Slot::kReaderVersion).value_or(0)));
  message.set_min_writer_version(
      static_cast<int32_t>(action.Number(Slot::kWriterVersion).value_or(0)));
  protocol.has_reader_features = action.Has(Slot::kReaderFeatures);
  protocol.has_writer_features = action.Has(Slot::kWriterFeatures);
  CopyList(action.Entries(Slot::kReaderFeatures), *message.mutable_reader_features());
  CopyList(action.Entries(Slot::kWriterFeatures), *message.mutable_writer_features());
}

void TableActionReader::ReadMetadata(const ParsedAction& action) {
  if (context_.actions.metadata) RefuseRepeat("metaData", "in the commit");
  v1::Metadata& metadata = context_.actions.metadata.emplace();
  metadata.set_id(action.Text(Slot::kId));
  if (metadata.id().empty()) context_.ReportMissing("id");
  metadata.set_name(action.Text(Slot::kName));
  metadata.set_description(action.Text(Slot::kDescription));
  metadata.set_schema_string(action.Text(Slot::kSchemaString));
  if (const auto time = action.Number(Slot::kCreatedTime)) metadata.set_created_time(*time);
  CopyList(action.Entries(Slot::kPartitionColumns), *metadata.mutable_partition_columns());
  context_.actions.null_properties =
      CopyMap(action.Entries(Slot::kConfiguration), *metadata.mutable_configuration());
  if (!action.Has(Slot::kFormat)) return;
  v1::Metadata::Format& format = *metadata.mutable_format();
  format.set_provider(action.Text(Slot::kProvider));
  for (const std::string& key :
       CopyMap(action.Entries(Slot::kFormatOptions), *format.mutable_options())) {
    context_.Warn(Code::NULL_PROPERTY_DROPPED, key,
                  absl::StrCat("has null for the format's option ", Quote(key),
                               ", which engines on the Rust kernel refuse"),
                  "Write a string, or leave the key out.");
  }
}

void TableActionReader::ReadTransaction(const ParsedAction& action) {
  const std::string_view application = action.Text(Slot::kApplication);
  if (action.Has(Slot::kApplication) && !applications_.emplace(application).second)
    RefuseRepeat(application, "for its appId");
}

void TableActionReader::ReadDomain(const ParsedAction& action) {
  const std::string_view domain = action.Text(Slot::kDomain);
  const bool removed = action.Flag(Slot::kRemoved).value_or(false);
  if (!removed && !action.Has(Slot::kDomainConfiguration)) context_.ReportMissing("configuration");
  if (action.Has(Slot::kDomain) && !domains_.emplace(domain).second)
    RefuseRepeat(domain, "for its domain");
  CommitActions& actions = context_.actions;
  (removed ? actions.removed_domain : actions.live_domain).Saw(context_.line);
  if (domain != kClusteringDomain && domain != kRowTrackingDomain) return;
  (domain == kClusteringDomain ? actions.clustering : actions.row_tracking) =
      SystemDomain{{context_.line}, removed, std::string(action.Text(Slot::kDomainConfiguration))};
}

}  // namespace deltapolicy
