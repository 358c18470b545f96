#include "lib/commit/table_action_reader.h"

#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

using JsonType = simdjson::ondemand::json_type;

int32_t Integer(json::Value value) {
  const int64_t number = value.get_int64().value();
  if (!std::in_range<int32_t>(number))
    throw simdjson::simdjson_error(simdjson::NUMBER_OUT_OF_RANGE);
  return static_cast<int32_t>(number);
}

void ReadStrings(json::Value value, google::protobuf::RepeatedPtrField<std::string>& list) {
  list.Clear();
  for (auto item : value.get_array()) list.Add()->assign(json::String(item.value()));
}

// The protocol leaves commitInfo free-form, so a field of another type is no fault.
std::string_view StringOrSkip(json::Value value) {
  if (value.type() == JsonType::string) return json::String(value);
  json::Skip(value);
  return {};
}

bool HasClusteringColumns(std::string_view configuration) {
  simdjson::dom::parser parser;
  return parser.parse(configuration.data(), configuration.size())["clusteringColumns"]
             .at(0)
             .error() == simdjson::SUCCESS;
}

}  // namespace

template <typename Visitor>
void TableActionReader::ForEachField(simdjson::ondemand::object action, Visitor visit) {
  json::ForEachPresentField(action, [&](std::string_view key, json::Value value) {
    context_.field = key;
    visit(key, value);
  });
  context_.field = {};
}

void TableActionReader::RefuseRepeat(std::string_view subject, std::string_view what) {
  context_.Refuse(Code::DELTA_DUPLICATE_ACTIONS_FOUND, subject,
                  absl::StrCat("is the second ", what),
                  "Write only one: readers may apply them in any order.");
}

void TableActionReader::ReadCommitInfo(json::Value value, bool is_first_action) {
  if (context_.actions.info || value.type() != JsonType::object) {
    json::Skip(value);
    return;
  }
  CommitInfo& info = context_.actions.info.emplace();
  info.is_first_action = is_first_action;
  ForEachField(value.get_object(), [&info](std::string_view key, json::Value field) {
    if (key == "inCommitTimestamp") {
      info.in_commit_timestamp = field.get_int64().value();
    } else if (key == "operation") {
      info.operation = StringOrSkip(field);
    } else if (key == "txnId") {
      info.has_transaction_id = !StringOrSkip(field).empty();
    } else if (key == "operationParameters" && field.type() == JsonType::object) {
      json::ForEachField(field.get_object(), [&info](std::string_view name, json::Value parameter) {
        const std::string_view text = StringOrSkip(parameter);
        if (name == "featureName") info.dropped_feature = text;
      });
    } else {
      json::Skip(field);
    }
  });
}

void TableActionReader::ReadProtocol(simdjson::ondemand::object action) {
  ProtocolAction protocol;
  std::optional<int32_t> reader_version, writer_version;
  ForEachField(action, [&](std::string_view key, json::Value value) {
    if (key == "minReaderVersion") {
      reader_version = Integer(value);
    } else if (key == "minWriterVersion") {
      writer_version = Integer(value);
    } else if (key == "readerFeatures") {
      protocol.has_reader_features = true;
      ReadStrings(value, *protocol.message.mutable_reader_features());
    } else if (key == "writerFeatures") {
      protocol.has_writer_features = true;
      ReadStrings(value, *protocol.message.mutable_writer_features());
    } else {
      json::Skip(value);
    }
  });
  context_.Require(reader_version.has_value(), "minReaderVersion");
  context_.Require(writer_version.has_value(), "minWriterVersion");
  protocol.message.set_min_reader_version(reader_version.value_or(0));
  protocol.message.set_min_writer_version(writer_version.value_or(0));
  if (context_.actions.protocol) RefuseRepeat("protocol", "in the commit");
  context_.actions.protocol = std::move(protocol);
}

void TableActionReader::ReadMetadata(simdjson::ondemand::object action) {
  v1::Metadata metadata;
  bool has_partition_columns = false, has_configuration = false;
  ForEachField(action, [&](std::string_view key, json::Value value) {
    if (key == "id") {
      metadata.set_id(json::String(value));
    } else if (key == "name") {
      metadata.set_name(json::String(value));
    } else if (key == "description") {
      metadata.set_description(json::String(value));
    } else if (key == "schemaString") {
      metadata.set_schema_string(json::String(value));
    } else if (key == "createdTime") {
      metadata.set_created_time(value.get_int64().value());
    } else if (key == "format") {
      ReadFormat(value, *metadata.mutable_format());
    } else if (key == "partitionColumns") {
      has_partition_columns = true;
      ReadStrings(value, *metadata.mutable_partition_columns());
    } else if (key == "configuration") {
      has_configuration = true;
      ReadStringMap(value, *metadata.mutable_configuration());
    } else {
      json::Skip(value);
    }
  });
  context_.Require(!metadata.id().empty(), "id");
  context_.Require(metadata.has_format(), "format");
  context_.Require(has_partition_columns, "partitionColumns");
  context_.Require(has_configuration, "configuration");
  if (context_.actions.metadata) RefuseRepeat("metaData", "in the commit");
  context_.actions.metadata = std::move(metadata);
}

void TableActionReader::ReadFormat(json::Value value, v1::Metadata::Format& format) {
  json::ForEachPresentField(value.get_object(), [&](std::string_view key, json::Value field) {
    if (key == "provider") {
      format.set_provider(json::String(field));
    } else if (key == "options") {
      ReadStringMap(field, *format.mutable_options());
    } else {
      json::Skip(field);
    }
  });
}

void TableActionReader::ReadStringMap(json::Value value,
                                      google::protobuf::Map<std::string, std::string>& map) {
  map.clear();
  json::ForEachField(value.get_object(), [&](std::string_view key, json::Value text) {
    if (!json::IsNull(text)) {
      map[key] = json::String(text);
      return;
    }
    map.erase(key);
    context_.findings.Warn(
        Code::NULL_PROPERTY_DROPPED, key,
        absl::StrCat("Line ", context_.line, ": this value is null, and is left out."),
        "Write a string, or leave the key out.");
  });
}

void TableActionReader::ReadTransaction(simdjson::ondemand::object action) {
  std::optional<std::string_view> application;
  std::optional<int64_t> version;
  ForEachField(action, [&](std::string_view key, json::Value value) {
    if (key == "appId") {
      application = json::String(value);
    } else if (key == "version") {
      version = value.get_int64().value();
    } else {
      json::Skip(value);
    }
  });
  context_.Require(application.has_value(), "appId");
  context_.Require(version.has_value(), "version");
  if (application && !applications_.emplace(*application).second)
    RefuseRepeat(*application, "for its appId");
}

void TableActionReader::ReadDomain(simdjson::ondemand::object action) {
  std::optional<std::string_view> domain, configuration;
  bool removed = false;
  ForEachField(action, [&](std::string_view key, json::Value value) {
    if (key == "domain" || key == "configuration") {
      (key == "domain" ? domain : configuration) = json::String(value);
    } else if (key == "removed") {
      removed = value.get_bool().value();
    } else {
      json::Skip(value);
    }
  });
  context_.Require(domain.has_value(), "domain");
  context_.Require(removed || configuration, "configuration");
  if (domain && !domains_.emplace(*domain).second) RefuseRepeat(*domain, "for its domain");
  CommitActions& actions = context_.actions;
  (removed ? actions.removed_domain : actions.live_domain).Saw(context_.line);
  if (domain == "delta.clustering" && !removed) {
    actions.clustering_domain.Saw(context_.line);
    actions.has_clustering_columns = HasClusteringColumns(configuration.value_or(""));
  }
}

}  // namespace deltapolicy
