#include "client/log/parquet_actions.h"

#include <array>
#include <span>
#include <utility>
#include "absl/strings/str_cat.h"
#include "client/log/parquet_rows.h"
#include "lib/commit/file_path.h"
#include "lib/status_macros.h"
#include "lib/text/text.h"

namespace deltapolicy::delta_log {
namespace {

// Positions in kColumns. A map has its keys and then its values, and a vector five columns.
enum Column : uint8_t {
  kReaderVersion,
  kWriterVersion,
  kReaderFeatures,
  kWriterFeatures,
  kId,
  kName,
  kDescription,
  kSchema,
  kCreatedTime,
  kPartitionColumns,
  kConfiguration,
  kProvider = kConfiguration + 2,
  kOptions,
  kDomain = kOptions + 2,
  kDomainConfiguration,
  kDomainRemoved,
  kColumnsOfTable,
  kApplication = kColumnsOfTable,
  kApplicationVersion,
  kSidecarPath,
  kSidecarSize,
  kCheckpointVersion,
  kAddPath,
  kSize,
  kModified,
  kDataChange,
  kBaseRowId,
  kStatistics,
  kParsedRows,
  kPartitionValues,
  kAddVector = kPartitionValues + 2,
  kRemovePath = kAddVector + 5,
  kRemoveVector,
  kColumnCount = kRemoveVector + 5,
};

constexpr std::array<std::string_view, kColumnCount> kColumns = {
    "protocol.minReaderVersion",
    "protocol.minWriterVersion",
    "protocol.readerFeatures",
    "protocol.writerFeatures",
    "metaData.id",
    "metaData.name",
    "metaData.description",
    "metaData.schemaString",
    "metaData.createdTime",
    "metaData.partitionColumns",
    "metaData.configuration.key",
    "metaData.configuration.value",
    "metaData.format.provider",
    "metaData.format.options.key",
    "metaData.format.options.value",
    "domainMetadata.domain",
    "domainMetadata.configuration",
    "domainMetadata.removed",
    "txn.appId",
    "txn.version",
    "sidecar.path",
    "sidecar.sizeInBytes",
    "checkpointMetadata.version",
    "add.path",
    "add.size",
    "add.modificationTime",
    "add.dataChange",
    "add.baseRowId",
    "add.stats",
    "add.stats_parsed.numRecords",
    "add.partitionValues.key",
    "add.partitionValues.value",
    "add.deletionVector.storageType",
    "add.deletionVector.pathOrInlineDv",
    "add.deletionVector.offset",
    "add.deletionVector.sizeInBytes",
    "add.deletionVector.cardinality",
    "remove.path",
    "remove.deletionVector.storageType",
    "remove.deletionVector.pathOrInlineDv",
    "remove.deletionVector.offset",
    "remove.deletionVector.sizeInBytes",
    "remove.deletionVector.cardinality"};
static_assert(kColumns[kRemovePath] == "remove.path" && !kColumns.back().empty());

using Row = std::span<const Cell>;

absl::Status BadRow(std::string_view what) { return absl::InvalidArgumentError(what); }

std::string_view TextOf(const Cell& cell) { return cell.text.value_or(""); }

void ReadList(const Cell& cell, google::protobuf::RepeatedPtrField<std::string>& list) {
  for (const std::optional<std::string>& item : cell.items) {
    if (item) *list.Add() = *item;
  }
}

// Leaves out null values, as the reader of commits does.
template <typename Take>
absl::Status ReadMap(Row row, Column keys, Take take) {
  const auto &names = row[keys].items, &values = row[keys + 1].items;
  if (names.size() != values.size())
    return BadRow(absl::StrCat("the keys and values of ", kColumns[keys], " do not pair"));
  for (size_t at = 0; at < names.size(); ++at) {
    if (const std::optional<std::string>& value = values[at]) take(names[at].value_or(""), *value);
  }
  return absl::OkStatus();
}

absl::Status ReadProtocol(Row row, OtherActions& actions) {
  if (actions.protocol) return BadRow("it holds two protocols");
  const std::optional<int64_t> reader = row[kReaderVersion].number,
                               writer = row[kWriterVersion].number;
  if (!reader || !writer) return BadRow("its protocol lacks a reader or a writer version");
  v1::Protocol& protocol = actions.protocol.emplace();
  protocol.set_min_reader_version(static_cast<int32_t>(*reader));
  protocol.set_min_writer_version(static_cast<int32_t>(*writer));
  ReadList(row[kReaderFeatures], *protocol.mutable_reader_features());
  ReadList(row[kWriterFeatures], *protocol.mutable_writer_features());
  return absl::OkStatus();
}

absl::Status ReadMetadata(Row row, OtherActions& actions) {
  if (actions.metadata) return BadRow("it holds two metaData actions");
  v1::Metadata& metadata = actions.metadata.emplace();
  metadata.set_id(TextOf(row[kId]));
  metadata.set_name(TextOf(row[kName]));
  metadata.set_description(TextOf(row[kDescription]));
  metadata.set_schema_string(TextOf(row[kSchema]));
  if (const std::optional<int64_t> time = row[kCreatedTime].number)
    metadata.set_created_time(*time);
  ReadList(row[kPartitionColumns], *metadata.mutable_partition_columns());
  RETURN_IF_ERROR(ReadMap(row, kConfiguration, [&](const auto& key, const auto& value) {
    (*metadata.mutable_configuration())[key] = value;
  }));
  if (!row[kProvider].text) return absl::OkStatus();
  metadata.mutable_format()->set_provider(TextOf(row[kProvider]));
  return ReadMap(row, kOptions, [&](const auto& key, const auto& value) {
    (*metadata.mutable_format()->mutable_options())[key] = value;
  });
}

std::optional<DeletionVector> VectorOf(Row row, Column first) {
  if (!row[first].text && !row[first + 1].text) return std::nullopt;
  return DeletionVector{TextOf(row[first]), TextOf(row[first + 1]), row[first + 2].number,
                        row[first + 3].number.value_or(-1), row[first + 4].number.value_or(-1)};
}

std::string FaultOfAdd(Row row, const FileEntry& file) {
  for (const Column column : {kSize, kModified, kDataChange}) {
    if (!row[column].number) return absl::StrCat("lacks ", kColumns[column]);
  }
  if (const std::string_view fault = FaultOfPath(file.path); !fault.empty())
    return absl::StrCat("has a path that ", fault);
  if (file.size < 0 || (file.size == 0 && file.rows > 0)) return "has no size above 0";
  if (!file.vector) return {};
  const std::string_view fault =
      file.vector->IsComplete() ? file.vector->Fault() : "is not complete";
  return fault.empty() ? "" : absl::StrCat("has a deletion vector that ", fault);
}

absl::Status ReadAdd(Row row, Reading reading, const OnFile& add) {
  FileEntry file{.path = TextOf(row[kAddPath]),
                 .vector = VectorOf(row, kAddVector),
                 .size = row[kSize].number.value_or(0),
                 .base_row_id = row[kBaseRowId].number,
                 .rows = row[kStatistics].text
                             ? RowsIn(TextOf(row[kStatistics]))
                             : row[kParsedRows].number.value_or(FileEntry::kNoCount)};
  RETURN_IF_ERROR(ReadMap(row, kPartitionValues, [&](const auto& key, const auto& value) {
    file.partition_values += HashPartitionValue(key, value);
  }));
  if (reading == Reading::kEverything) {
    if (const std::string fault = FaultOfAdd(row, file); !fault.empty())
      return BadRow(absl::StrCat("the file ", Quote(file.path), " ", fault));
  }
  if (add) add(file);
  return absl::OkStatus();
}

absl::Status ReadRow(Row row, Reading reading, const FileSink& files, OtherActions& actions) {
  if (row[kReaderVersion].number || row[kWriterVersion].number)
    RETURN_IF_ERROR(ReadProtocol(row, actions));
  if (row[kId].text || row[kSchema].text) RETURN_IF_ERROR(ReadMetadata(row, actions));
  if (row[kDomain].text) {
    actions.domains[std::string(TextOf(row[kDomain]))] =
        row[kDomainRemoved].number == 1
            ? std::nullopt
            : std::optional(std::string(TextOf(row[kDomainConfiguration])));
  }
  if (reading == Reading::kTable) return absl::OkStatus();
  if (row[kApplication].text)
    actions.transactions[std::string(TextOf(row[kApplication]))] =
        row[kApplicationVersion].number.value_or(-1);
  if (row[kSidecarPath].text)
    actions.sidecars.push_back(
        SidecarAt(TextOf(row[kSidecarPath]), row[kSidecarSize].number.value_or(0)));
  if (const std::optional<int64_t> version = row[kCheckpointVersion].number)
    actions.checkpoint_versions.push_back(*version);
  if (row[kRemovePath].text && files.remove)
    files.remove({TextOf(row[kRemovePath]), VectorOf(row, kRemoveVector)});
  return row[kAddPath].text || row[kSize].number ? ReadAdd(row, reading, files.add)
                                                 : absl::OkStatus();
}

}  // namespace

absl::StatusOr<OtherActions> ReadParquetActions(const Storage& storage, const std::string& path,
                                                Reading reading, const FileSink& files) {
  OtherActions actions;
  RETURN_IF_ERROR(ForEachRow(
      storage, path,
      std::span(kColumns).first(reading == Reading::kTable ? kColumnsOfTable : kColumnCount),
      reading == Reading::kEverything ? Decode::kWholeFile : Decode::kNamedColumns,
      [&](Row row) { return ReadRow(row, reading, files, actions); }));
  return actions;
}

}  // namespace deltapolicy::delta_log
