#include "lib/commit/log_schema.h"

#include <algorithm>

namespace deltapolicy {
namespace {
// Its enumerators have the names of the types of columns.
namespace log_schema {

using enum LogType;
using enum Need;
using enum TextForm;

// Fields are in the order in which Spark writes them, which makes the search for each short.
// clang-format off
constexpr LogField kVectorFields[] = {
    {.name = "storageType", .type = kText, .read_as = Slot::kVectorStorage},
    {.name = "pathOrInlineDv", .type = kText, .read_as = Slot::kVectorLocation},
    {.name = "offset", .type = kInteger, .read_as = Slot::kVectorOffset},
    {.name = "sizeInBytes", .type = kInteger, .read_as = Slot::kVectorSize},
    {.name = "cardinality", .type = kLong, .read_as = Slot::kVectorCardinality},
    {.name = "maxRowIndex", .type = kLong},
};

constexpr LogField kBackReferenceFields[] = {
    {.name = "manifest", .type = kText},
    {.name = "pos", .type = kLong},
};

constexpr LogField kPassthroughFields[] = {
    {.name = "spec_id", .type = kInteger},
};

constexpr LogField kPath = {.name = "path", .type = kText, .read_as = Slot::kPath, .need = kRequired};
constexpr LogField kDataChange = {.name = "dataChange", .type = kBoolean, .read_as = Slot::kDataChange, .need = kRequired};
constexpr LogField kStats = {.name = "stats", .type = kText, .read_as = Slot::kStats};
constexpr LogField kTags = {.name = "tags", .type = kTextMap, .form = kScalar};
constexpr LogField kVector = {.name = "deletionVector", .type = kStruct, .read_as = Slot::kDeletionVector, .fields = kVectorFields};
constexpr LogField kBaseRowId = {.name = "baseRowId", .type = kLong, .read_as = Slot::kBaseRowId, .may_be_negative = false};
constexpr LogField kRowCommitVersion = {.name = "defaultRowCommitVersion", .type = kLong, .read_as = Slot::kRowCommitVersion, .may_be_negative = false};
constexpr LogField kBackReference = {.name = "backReference", .type = kStruct, .fields = kBackReferenceFields};

constexpr LogField kAddFields[] = {
    kPath,
    {.name = "partitionValues", .type = kTextMap, .read_as = Slot::kPartitionValues, .need = kRequired, .form = kScalar},
    {.name = "size", .type = kLong, .read_as = Slot::kSize, .need = kRequired, .may_be_negative = false},
    {.name = "modificationTime", .type = kLong, .need = kRequired},
    kDataChange,
    kStats,
    kTags,
    kVector,
    kBaseRowId,
    kRowCommitVersion,
    {.name = "clusteringProvider", .type = kText, .form = kScalar},
    kBackReference,
    {.name = "amtPassthrough", .type = kStruct, .fields = kPassthroughFields},
};

constexpr LogField kRemoveFields[] = {
    kPath,
    {.name = "deletionTimestamp", .type = kLong},
    kDataChange,
    {.name = "extendedFileMetadata", .type = kBoolean, .read_as = Slot::kExtended},
    {.name = "partitionValues", .type = kTextMap, .read_as = Slot::kPartitionValues, .form = kScalar},
    {.name = "size", .type = kLong, .read_as = Slot::kSize, .may_be_negative = false},
    kTags,
    kVector,
    kBaseRowId,
    kRowCommitVersion,
    kStats,
    kBackReference,
};

constexpr LogField kChangeDataFields[] = {
    kPath,
    {.name = "partitionValues", .type = kTextMap, .need = kExpected, .form = kScalar},
    {.name = "size", .type = kLong, .need = kExpected, .may_be_negative = false},
    {.name = "dataChange", .type = kBoolean, .read_as = Slot::kDataChange},
    kTags,
    kStats,
};

constexpr LogField kJobFields[] = {
    {.name = "jobId", .type = kText, .form = kFreeForm},
    {.name = "jobName", .type = kText, .form = kFreeForm},
    {.name = "jobRunId", .type = kText, .form = kFreeForm},
    {.name = "runId", .type = kText, .form = kFreeForm},
    {.name = "jobOwnerId", .type = kText, .form = kFreeForm},
    {.name = "triggerType", .type = kText, .form = kFreeForm},
};

constexpr LogField kNotebookFields[] = {
    {.name = "notebookId", .type = kText, .form = kFreeForm},
};

constexpr LogField kLastManifestFields[] = {
    {.name = "version", .type = kLong},
    {.name = "contentRootVersion", .type = kLong},
};

constexpr LogField kCommitInfoFields[] = {
    {.name = "version", .type = kLong},
    {.name = "inCommitTimestamp", .type = kLong, .read_as = Slot::kInCommitTimestamp},
    {.name = "timestamp", .type = kTimestamp},
    {.name = "userId", .type = kText, .form = kFreeForm},
    {.name = "userName", .type = kText, .form = kFreeForm},
    {.name = "operation", .type = kText, .read_as = Slot::kOperation, .form = kFreeForm},
    {.name = "operationParameters", .type = kTextMap, .read_as = Slot::kOperationParameters, .form = kFreeForm},
    {.name = "job", .type = kStruct, .fields = kJobFields},
    {.name = "notebook", .type = kStruct, .fields = kNotebookFields},
    {.name = "clusterId", .type = kText, .form = kFreeForm},
    {.name = "readVersion", .type = kLong},
    {.name = "isolationLevel", .type = kText, .form = kFreeForm},
    {.name = "isBlindAppend", .type = kBoolean, .read_as = Slot::kIsBlindAppend},
    {.name = "operationMetrics", .type = kTextMap, .form = kFreeForm},
    {.name = "userMetadata", .type = kText, .form = kFreeForm},
    {.name = "tags", .type = kTextMap, .form = kFreeForm},
    {.name = "engineInfo", .type = kText, .form = kFreeForm},
    {.name = "txnId", .type = kText, .read_as = Slot::kTransactionId, .form = kFreeForm},
    {.name = "lastManifestCommit", .type = kStruct, .fields = kLastManifestFields},
};

constexpr LogField kProtocolFields[] = {
    {.name = "minReaderVersion", .type = kInteger, .read_as = Slot::kReaderVersion, .need = kRequired},
    {.name = "minWriterVersion", .type = kInteger, .read_as = Slot::kWriterVersion, .need = kRequired},
    {.name = "readerFeatures", .type = kTextList, .read_as = Slot::kReaderFeatures},
    {.name = "writerFeatures", .type = kTextList, .read_as = Slot::kWriterFeatures},
};

constexpr LogField kFormatFields[] = {
    {.name = "provider", .type = kText, .read_as = Slot::kProvider, .need = kRequired},
    {.name = "options", .type = kTextMap, .read_as = Slot::kFormatOptions, .need = kRequired},
};

constexpr LogField kMetadataFields[] = {
    {.name = "id", .type = kText, .read_as = Slot::kId, .need = kRequired},
    {.name = "name", .type = kText, .read_as = Slot::kName},
    {.name = "description", .type = kText, .read_as = Slot::kDescription},
    {.name = "format", .type = kStruct, .read_as = Slot::kFormat, .need = kRequired, .fields = kFormatFields},
    {.name = "schemaString", .type = kText, .read_as = Slot::kSchemaString},
    {.name = "partitionColumns", .type = kTextList, .read_as = Slot::kPartitionColumns, .need = kRequired},
    {.name = "configuration", .type = kTextMap, .read_as = Slot::kConfiguration, .need = kRequired},
    {.name = "createdTime", .type = kLong, .read_as = Slot::kCreatedTime},
};

constexpr LogField kTransactionFields[] = {
    {.name = "appId", .type = kText, .read_as = Slot::kApplication, .need = kRequired},
    {.name = "version", .type = kLong, .need = kRequired},
    {.name = "lastUpdated", .type = kLong},
};

constexpr LogField kDomainFields[] = {
    {.name = "domain", .type = kText, .read_as = Slot::kDomain, .need = kRequired},
    {.name = "configuration", .type = kText, .read_as = Slot::kDomainConfiguration},
    {.name = "removed", .type = kBoolean, .read_as = Slot::kRemoved, .need = kExpected},
};

constexpr LogField kSidecarFields[] = {
    {.name = "path", .type = kText, .read_as = Slot::kPath},
    {.name = "sizeInBytes", .type = kLong},
    {.name = "modificationTime", .type = kLong},
    kTags,
    {.name = "type", .type = kText},
};

constexpr LogField kCheckpointMetadataFields[] = {
    {.name = "version", .type = kLong},
    kTags,
};

constexpr LogField kContentRootFields[] = {
    {.name = "path", .type = kText, .need = kRequired},
    {.name = "sizeInBytes", .type = kLong, .need = kRequired},
    kTags,
};

constexpr LogField kManifestCheckpointFields[] = {
    {.name = "version", .type = kLong, .need = kRequired},
    {.name = "contentRoot", .type = kStruct, .need = kRequired, .fields = kContentRootFields},
    {.name = "protocol", .type = kStruct, .need = kRequired, .fields = kProtocolFields},
    {.name = "metaData", .type = kStruct, .need = kRequired, .fields = kMetadataFields},
    {.name = "domainMetadata", .type = kStructList, .need = kRequired, .fields = kDomainFields},
    {.name = "txns", .type = kStructList, .need = kRequired, .fields = kTransactionFields},
    {.name = "sidecars", .type = kStructList, .need = kRequired, .fields = kSidecarFields},
};

// clang-format on

constexpr LogAction kActions[] = {
    {"add", ActionKind::kAdd, kAddFields},
    {"remove", ActionKind::kRemove, kRemoveFields},
    {"cdc", ActionKind::kChangeData, kChangeDataFields},
    {"commitInfo", ActionKind::kCommitInfo, kCommitInfoFields},
    {"protocol", ActionKind::kProtocol, kProtocolFields},
    {"metaData", ActionKind::kMetadata, kMetadataFields},
    {"txn", ActionKind::kTransaction, kTransactionFields},
    {"domainMetadata", ActionKind::kDomain, kDomainFields},
    {"checkpoint", ActionKind::kManifestCheckpoint, kManifestCheckpointFields},
    {"checkpointMetadata", ActionKind::kCheckpointMetadata, kCheckpointMetadataFields},
    {"sidecar", ActionKind::kSidecar, kSidecarFields},
};

constexpr bool Fits(std::span<const LogField> fields) {
  return fields.size() <= kMaxFieldsOfStruct &&
         std::ranges::all_of(fields, [](const LogField& field) { return Fits(field.fields); });
}
static_assert(std::ranges::all_of(kActions, Fits, &LogAction::fields));

}  // namespace log_schema
}  // namespace

const LogAction* FindAction(std::string_view name) {
  using log_schema::kActions;
  const LogAction* found = std::ranges::find(kActions, name, &LogAction::name);
  return found != std::end(kActions) ? found : nullptr;
}

}  // namespace deltapolicy
