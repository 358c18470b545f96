#ifndef CLIENT_CLI_PROPERTIES_PROPERTY_FILE_H_
#define CLIENT_CLI_PROPERTIES_PROPERTY_FILE_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace deltapolicy::cli {

enum class PropertyFormat : uint8_t {
  kAuto,
  // One flat object.
  kJson,
  // As java.util.Properties reads it, in UTF-8.
  kProperties,
  // spark-defaults.conf: as kProperties, with values trimmed.
  kConf,
  // SHOW TBLPROPERTIES, as Spark's show() and Beeline draw it.
  kBoxed,
  kCsv,
  kTsv,
};

struct PropertyFile {
  // Keys and values are valid UTF-8.
  std::map<std::string, std::string> properties;
  // Readings that may surprise, each as "line <n>: <message>".
  std::vector<std::string> warnings;
};

// Reads the bytes of a file of properties or Spark settings. Anything ambiguous or cut off is
// INVALID_ARGUMENT, as "line <n>: <message>". Messages quote no values, which may be secrets.
absl::StatusOr<PropertyFile> ParsePropertyFile(std::string_view bytes,
                                               PropertyFormat format = PropertyFormat::kAuto);

}  // namespace deltapolicy::cli

#endif  // CLIENT_CLI_PROPERTIES_PROPERTY_FILE_H_
