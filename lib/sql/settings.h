#ifndef LIB_SQL_SETTINGS_H_
#define LIB_SQL_SETTINGS_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "deltapolicy/v1/table.pb.h"
#include "lib/findings/findings.h"
#include "lib/releases/dialect.h"
#include "lib/sql/cursor.h"
#include "lib/sql/script.h"
#include "lib/table/table_proto.h"

namespace deltapolicy::sql {

// The few of Spark's own settings that change what a script means.
std::vector<std::string_view> SettingsOfScripts();

// Whether scripts run on the vendor's own Spark. The other vendors only add keys and features.
bool HasOwnSpark(const Dialect& dialect);

// A session as SET and RESET leave it. Every setting is also a variable.
class Settings {
 public:
  Settings(const StringMap& initial, const StringMap& variables, Dialect dialect,
           const Limits& limits);

  // Reports a value that Spark refuses, or that would make it read text in another way.
  void Check(std::string_view key, std::string_view value, Findings& findings) const;
  void Set(std::string_view key, const std::string& value);
  // With no key, resets them all.
  void Reset(const std::string& key);
  // Gives a variable of DECLARE its value, or forgets it. With no name, forgets them all.
  void Declare(const std::string& name, const std::optional<std::string>& value);

  const StringMap& delta_settings() const { return delta_settings_; }
  const Variables& variables() const { return variables_; }
  // Upper bounds, of all the values together and of any one.
  size_t bytes() const { return bytes_; }
  size_t longest_value() const { return longest_value_; }
  Syntax syntax() const;
  bool WritesChangeSchemas() const;
  // Empty for Spark's own.
  std::string_view default_catalog() const;

 private:
  void Store(const std::string& key, const std::optional<std::string>& value);
  void Count(std::string_view value);
  bool Is(std::string_view key, std::string_view value) const;

  Dialect dialect_;
  int max_depth_;
  size_t bytes_ = 0, longest_value_ = 0;
  StringMap delta_settings_;
  Variables variables_, declared_;
  // What RESET brings back, for each key that SET has changed.
  absl::flat_hash_map<std::string, std::optional<std::string>> originals_;
};

}  // namespace deltapolicy::sql

#endif  // LIB_SQL_SETTINGS_H_
