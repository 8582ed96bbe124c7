#pragma once

#include <pugmark/io/message.hpp>
#include <pugmark/numeric/matrix.hpp>

#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>

// From a file's bytes to UTF-8 text.

namespace pugmark::io::detail {

/// The text of some bytes, as far as they are in an encoding that iconv knows, and hold no NUL.
struct Converted {
  std::string text;
  bool whole = false;
};

inline Converted convert(std::string& bytes, const std::string& encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1)
    throw InputError("there is no encoding '", encoding, "'; `iconv -l` lists them");
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, decltype(&iconv_close)> converter{
      opened, iconv_close};
  std::string text((encoding == "UTF-8" ? 1 : 4) * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter.get(), &in, &unread, &out, &room);
  text.resize(std::min(text.size() - room, text.find('\0')));
  const bool whole = unread == 0 && text.data() + text.size() == out;
  return {std::move(text), whole};
}

/// Bytes in `encoding` as UTF-8. If they are not in it, `fallback` is tried, unless that is empty.
inline std::string to_utf8(std::string bytes, const std::string& encoding,
                           const std::string& source, const std::string& fallback = {}) {
  const Eigen::Map<const Eigen::Array<signed char, Eigen::Dynamic, 1>> codes{
      reinterpret_cast<const signed char*>(bytes.data()), std::ssize(bytes)};
  if (encoding == "UTF-8" && (bytes.empty() || codes.minCoeff() > 0))
    return bytes;  // ASCII needs nothing
  Converted converted = convert(bytes, encoding);
  const bool again = !converted.whole && !fallback.empty() && fallback != encoding;
  if (again) converted = convert(bytes, fallback);
  if (converted.whole) return std::move(converted.text);
  throw OptionError(source, ", line ", std::ranges::count(converted.text, '\n') + 1,
                    ": this is not ", encoding, again ? " or " + fallback : "",
                    " text; save it as CSV in UTF-8, or name its encoding, as in ",
                    option::encoding("WINDOWS-1252"), " or ", option::encoding("UTF-16"));
}

}  // namespace pugmark::io::detail
