#pragma once

#include <pugmark/detail/io/moment.hpp>

#include <date/date.h>

#include <chrono>
#include <locale>
#include <sstream>
#include <string>

namespace pugmark::io::detail {

/// Reads times in a format of the user's, with the conversions of strptime.
class TimeFormat {
 public:
  explicit TimeFormat(std::string format) : format_(std::move(format)) {
    // Here %S reads a fraction too, where Python and R have conversions of their own.
    for (const std::string_view seconds : {"%S.%f", "%OS"}) {
      if (const std::size_t at = format_.find(seconds); at != std::string::npos)
        format_.replace(at, seconds.size(), "%S");
    }
    stream_.imbue(std::locale::classic());
  }

  /// If not, the times are seconds from midnight.
  [[nodiscard]] bool has_date() const {
    for (std::size_t at = format_.find('%'); at < format_.size() - 1;
         at = format_.find('%', at + 2)) {
      if (std::string_view{"YyFDGcxdejmbB"}.find(format_[at + 1]) != std::string::npos) return true;
    }
    return false;
  }

  /// In seconds since 1970, or missing unless all of the text is read.
  double operator()(const std::string& text, ZoneMark& zone) {
    constexpr auto unset = std::chrono::minutes::min();
    date::fields<std::chrono::nanoseconds> fields;
    std::string letters;
    auto offset = unset;
    stream_.clear();
    stream_.str(text);
    date::from_stream(stream_, format_.c_str(), fields, &letters, &offset);
    if (stream_.fail() ||
        (!stream_.eof() && stream_.peek() != std::istringstream::traits_type::eof()) ||
        (has_date() ? !fields.ymd.ok() : !fields.has_tod) ||
        (fields.has_tod && !fields.tod.in_conventional_range()))
      return missing;
    letters.copy(zone.data(), zone.size());
    if (offset != unset || letters == "Z" || letters == "GMT") zone = known_offset;
    using Seconds = std::chrono::duration<double>;
    Seconds time = has_date() ? date::sys_days{fields.ymd}.time_since_epoch() : date::days{};
    if (fields.has_tod) time += fields.tod.to_duration();
    if (offset != unset) time -= offset;
    return time.count();
  }

 private:
  std::string format_;
  std::istringstream stream_;
};

}  // namespace pugmark::io::detail
