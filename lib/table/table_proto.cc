#include "lib/table/table_proto.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "deltapolicy/v1/table.pb.h"
#include "lib/properties/classify.h"
#include "lib/properties/feature_keys.h"
#include "lib/properties/scalars.h"
#include "lib/properties/session.h"
#include "lib/releases/keys.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

// Answers repeat an unknown name for each engine, so these keep them in proportion to the request.
constexpr size_t kMaxUnknownFeatures = 64;
constexpr size_t kMaxFeatureNameBytes = 256;

void SortUnique(std::vector<std::string>& names) {
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
}

void ReadList(const StringList& names, FeatureSet& known, std::vector<std::string>& unknown) {
  for (const std::string& name : names) {
    if (const std::optional<Feature> feature = FindFeatureExactly(name)) {
      known.Add(*feature);
    } else {
      unknown.push_back(name);
    }
  }
  SortUnique(unknown);
}

void WriteList(FeatureSet known, const std::vector<std::string>& unknown, StringList& out) {
  WriteFeatureNames(known, out);
  if (unknown.empty()) return;
  out.Add(unknown.begin(), unknown.end());
  std::sort(out.begin(), out.end());
}

std::optional<TableProtocol> WithinLimits(TableProtocol protocol, Findings& findings) {
  const std::vector<std::string> unknown = protocol.UnknownFeatures();
  const auto too_long = [](const std::string& name) { return name.size() > kMaxFeatureNameBytes; };
  if (unknown.size() <= kMaxUnknownFeatures && std::ranges::none_of(unknown, too_long))
    return protocol;
  findings.Error(Code::LIMIT_EXCEEDED, "protocol",
                 absl::StrCat("A protocol may have ", kMaxUnknownFeatures, " unknown features, of ",
                              kMaxFeatureNameBytes, " bytes each."),
                 "Check that its feature names are real ones.");
  return std::nullopt;
}

// The protocol keys of a table's displayed properties.
struct Displayed {
  std::optional<int> reader_version;
  std::optional<int> writer_version;
  FeatureSet features;
  std::vector<std::string> unknown_features;
  bool valid = true;
};

Displayed TakeDisplayed(Properties& config, Findings& findings) {
  Displayed shown;
  for (const auto& [key, value] : config) {
    const std::string normalized = NormalizeKey(key);
    if (normalized == keys::kMinReaderVersion || normalized == keys::kMinWriterVersion) {
      std::optional<int>& version =
          normalized == keys::kMinReaderVersion ? shown.reader_version : shown.writer_version;
      const std::optional<int> earlier = std::exchange(version, ParseInteger(value));
      if (version && (!earlier || earlier == version)) continue;
      findings.Error(version ? Code::CONFLICTING_KEY_SPELLINGS : Code::INVALID_PROPERTY_VALUE, key,
                     absl::StrCat(Quote(value), " cannot be the table's version."),
                     "Give the version once, as a whole number.");
      shown.valid = false;
    } else if (normalized.starts_with(keys::kFeaturePrefix)) {
      const std::string_view name = key.substr(keys::kFeaturePrefix.size());
      shown.valid &= CheckFeatureStatus(key, value, Severity::kError, findings);
      if (const std::optional<Feature> feature = FindFeature(name)) {
        shown.features.Add(*feature);
      } else {
        shown.unknown_features.emplace_back(name);
      }
    }
  }
  SortUnique(shown.unknown_features);
  config.EraseIf([](std::string_view key) { return IsProtocolKey(NormalizeKey(key)); });
  return shown;
}

std::optional<TableProtocol> ProtocolOf(Displayed shown, Findings& findings) {
  if (!shown.valid) return std::nullopt;
  const bool has_features = !shown.features.empty() || !shown.unknown_features.empty();
  if (!has_features && !(shown.reader_version && shown.writer_version)) {
    findings.Error(Code::PROTOCOL_MISSING, "protocol", "The table has no protocol.",
                   "Set `protocol`, or give delta.minReaderVersion, delta.minWriterVersion and the "
                   "delta.feature.* keys in the configuration.");
    return std::nullopt;
  }
  const int least_reader = shown.unknown_features.empty() ? MinimumVersions(shown.features).reader
                                                          : kListingReaderVersion;
  TableProtocol protocol{shown.reader_version.value_or(least_reader),
                         shown.writer_version.value_or(kListingWriterVersion)};
  // Some catalogs also display the features that legacy versions imply.
  protocol.writer_features = shown.features - protocol.Implied();
  if (protocol.lists_reader_features()) {
    protocol.reader_features = shown.features & ReaderWriterFeatures();
    protocol.unknown_reader_features = shown.unknown_features;
  }
  protocol.unknown_writer_features = std::move(shown.unknown_features);
  return WithinLimits(std::move(protocol), findings);
}

}  // namespace

bool CheckCount(size_t count, std::string_view what, const Limits& limits, Findings& findings) {
  if (std::cmp_less_equal(count, limits.max_properties)) return true;
  findings.Error(Code::LIMIT_EXCEEDED, what,
                 absl::StrCat("`", what, "` has ", count, " entries, and the limit is ",
                              limits.max_properties, "."),
                 "Send fewer, or raise the server's --max-properties.");
  return false;
}

Properties ReadSettings(const StringMap& session_conf, const Limits& limits, Findings& findings) {
  if (!CheckCount(session_conf.size(), "session_conf", limits, findings)) return {};
  return Properties::Of(session_conf, MayConcernDelta);
}

std::optional<TableProtocol> ReadProtocol(const v1::Protocol& protocol, const Limits& limits,
                                          Findings& findings) {
  if (!CheckCount(protocol.reader_features_size(), "reader_features", limits, findings) ||
      !CheckCount(protocol.writer_features_size(), "writer_features", limits, findings)) {
    return std::nullopt;
  }
  TableProtocol read{protocol.min_reader_version(), protocol.min_writer_version()};
  ReadList(protocol.reader_features(), read.reader_features, read.unknown_reader_features);
  ReadList(protocol.writer_features(), read.writer_features, read.unknown_writer_features);
  return WithinLimits(std::move(read), findings);
}

std::shared_ptr<const Schema> ReadSchema(std::string_view json, const Limits& limits,
                                         Findings& findings) {
  std::shared_ptr<const Schema> schema = Schema::Parse(json, limits.max_schema_depth);
  if (!schema->too_deep()) return schema;
  findings.Error(Code::LIMIT_EXCEEDED, "schema_string",
                 absl::StrCat("The schema is more than ", limits.max_schema_depth, " levels deep."),
                 "Flatten it, or raise the server's --max-schema-depth.");
  return nullptr;
}

std::optional<TableState> ReadMetadata(const v1::Metadata& metadata, const Limits& limits,
                                       Findings& findings) {
  if (!CheckCount(metadata.configuration().size(), "configuration", limits, findings) ||
      !CheckCount(metadata.partition_columns().size(), "partition_columns", limits, findings)) {
    return std::nullopt;
  }
  std::shared_ptr<const Schema> schema = ReadSchema(metadata.schema_string(), limits, findings);
  if (schema == nullptr) return std::nullopt;
  return TableState{
      .protocol = {},
      .config = Properties::Of(metadata.configuration()),
      .schema = std::move(schema),
      .partition_columns = {metadata.partition_columns().begin(),
                            metadata.partition_columns().end()},
      .id = metadata.id(),
      .format_provider = metadata.format().provider(),
  };
}

std::optional<TableState> ReadTable(const v1::Table& table, const Limits& limits,
                                    Findings& findings) {
  std::optional<TableState> state = ReadMetadata(table.metadata(), limits, findings);
  if (!state) return std::nullopt;
  std::optional<TableProtocol> protocol =
      table.has_protocol() ? ReadProtocol(table.protocol(), limits, findings)
                           : ProtocolOf(TakeDisplayed(state->config, findings), findings);
  if (!protocol) return std::nullopt;
  state->protocol = *std::move(protocol);
  if (!CheckCount(table.clustering_columns_size(), "clustering_columns", limits, findings))
    return std::nullopt;
  state->clustering_columns.assign(table.clustering_columns().begin(),
                                   table.clustering_columns().end());
  return state;
}

void WriteProtocol(const TableProtocol& protocol, v1::Protocol& out) {
  out.set_min_reader_version(protocol.reader_version);
  out.set_min_writer_version(protocol.writer_version);
  WriteList(protocol.reader_features, protocol.unknown_reader_features,
            *out.mutable_reader_features());
  WriteList(protocol.writer_features, protocol.unknown_writer_features,
            *out.mutable_writer_features());
}

void WriteProperties(const Properties& properties, StringMap& out) {
  for (const auto& [key, value] : properties) out[key] = value;
}

void AddUnknownFeatures(const TableProtocol& protocol, v1::TableFeatureSet& out) {
  const std::vector<std::string> names = protocol.UnknownFeatures();
  if (names.empty()) return;
  out.mutable_names()->Add(names.begin(), names.end());
  std::sort(out.mutable_names()->begin(), out.mutable_names()->end());
  if (!protocol.unknown_reader_features.empty()) out.set_min_reader_version(kListingReaderVersion);
  out.set_min_writer_version(kListingWriterVersion);
}

void WriteFeatureNames(FeatureSet features, StringList& out) {
  out.Reserve(features.size());
  for (const Feature feature : features) out.Add()->assign(NameOf(feature));
}

void WriteFeatureSet(FeatureSet features, v1::TableFeatureSet& out) {
  WriteFeatureNames(features, *out.mutable_names());
  const Versions versions = MinimumVersions(features);
  out.set_min_reader_version(versions.reader);
  out.set_min_writer_version(versions.writer);
}

}  // namespace deltapolicy
