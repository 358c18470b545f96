#ifndef LIB_COMMIT_FILE_PATH_H_
#define LIB_COMMIT_FILE_PATH_H_

#include <cstddef>
#include <string_view>

// The paths of file actions. Spark parses them with java.net.URI, which follows RFC 2396 and takes
// most characters beyond ASCII as they are, so a library for RFC 3986 would check them otherwise.
namespace deltapolicy {

// Why Spark cannot find a file by this path, such as "has a space". Empty if it can.
std::string_view FaultOfPath(std::string_view path);

bool HasScheme(std::string_view path);

// Equal, within one process, for the spellings that Spark takes for one file.
size_t PathId(std::string_view path);

// DROP FEATURE writes a `remove` for each such file, so that VACUUM keeps it.
bool IsDeletionVectorFile(std::string_view path);

}  // namespace deltapolicy

#endif  // LIB_COMMIT_FILE_PATH_H_
