#ifndef LIB_COMMIT_LOG_SCHEMA_H_
#define LIB_COMMIT_LOG_SCHEMA_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

// Every field that Delta Spark reads from a commit file. It reads them strictly, so one value of
// the wrong type makes the whole table unreadable, whether or not anything uses the field.
namespace deltapolicy {

// The values that some rule reads.
enum class Slot : uint8_t {
  kUnread,
  // File actions
  kPath,
  kPartitionValues,
  kSize,
  kDataChange,
  kExtended,
  kStats,
  kBaseRowId,
  kRowCommitVersion,
  kDeletionVector,
  kVectorStorage,
  kVectorLocation,
  kVectorOffset,
  kVectorSize,
  kVectorCardinality,
  // commitInfo
  kOperation,
  kOperationParameters,
  kIsBlindAppend,
  kInCommitTimestamp,
  kTransactionId,
  // protocol
  kReaderVersion,
  kWriterVersion,
  kReaderFeatures,
  kWriterFeatures,
  // metaData
  kId,
  kName,
  kDescription,
  kFormat,
  kProvider,
  kFormatOptions,
  kSchemaString,
  kPartitionColumns,
  kConfiguration,
  kCreatedTime,
  // txn and domainMetadata
  kApplication,
  kDomain,
  kDomainConfiguration,
  kRemoved,
  kCount,
};

enum class LogType : uint8_t {
  kText,
  kTextList,
  kTextMap,
  kInteger,
  kLong,
  kBoolean,
  kTimestamp,
  kStruct,
  kStructList,
};

// What may stand for text. Spark's snapshot takes any JSON there, and its other readers do not.
enum class TextForm : uint8_t {
  kString,
  // A number or a boolean too, which other engines refuse.
  kScalar,
  // The protocol allows anything, and an object or an array breaks Spark's history.
  kFreeForm,
};

enum class Need : uint8_t {
  kOptional,
  // Spark does without it, and other engines do not.
  kExpected,
  kRequired,
};

struct LogField {
  std::string_view name;
  LogType type;
  Slot read_as = Slot::kUnread;
  Need need = Need::kOptional;
  TextForm form = TextForm::kString;
  bool may_be_negative = true;
  // Of a struct, or of each struct in a list.
  std::span<const LogField> fields = {};
};

inline constexpr size_t kMaxFieldsOfStruct = 20;

enum class ActionKind : uint8_t {
  kAdd,
  kRemove,
  kChangeData,
  kCommitInfo,
  kProtocol,
  kMetadata,
  kTransaction,
  kDomain,
  kManifestCheckpoint,
  kCheckpointMetadata,
  kSidecar,
};

struct LogAction {
  std::string_view name;
  ActionKind kind;
  std::span<const LogField> fields;
};

// Null for an action that Delta does not know.
const LogAction* FindAction(std::string_view name);

}  // namespace deltapolicy

#endif  // LIB_COMMIT_LOG_SCHEMA_H_
