#ifndef LIB_PROPERTIES_INTERVAL_H_
#define LIB_PROPERTIES_INTERVAL_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace deltapolicy {

// Spark's CalendarInterval.
struct Interval {
  int32_t months = 0;
  int32_t days = 0;
  int64_t microseconds = 0;

  // Without the months. It wraps around on overflow, as Spark's arithmetic does.
  int64_t TotalMicroseconds() const;
};

// Parses what Delta Spark does, such as "interval 1 week 2 days", "1.5 SECONDS" or "- 3 hours".
std::optional<Interval> ParseInterval(std::string_view text);

// The spelling that every engine reads, "interval", one whole number and one unit.
std::string PortableInterval(int64_t microseconds);

}  // namespace deltapolicy

#endif  // LIB_PROPERTIES_INTERVAL_H_
