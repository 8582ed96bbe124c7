#pragma once

#include <pugmark/io/message.hpp>
#include <pugmark/numeric/matrix.hpp>

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>

// From a file's bytes to UTF-8 text.

namespace pugmark::io::detail {

class WrongEncoding : public OptionError {
 public:
  using OptionError::OptionError;
};

/// Converts the pieces of one file from any encoding that iconv knows.
class Decoder {
 public:
  Decoder(const std::string& encoding, std::string source)
      : encoding_(encoding), source_(std::move(source)), converter_(open(encoding), iconv_close) {}

  /// The text of the next bytes, valid until the next call. No bytes mark the end.
  std::string_view operator()(std::string_view bytes) {
    if (is_ascii(bytes) && unread_.empty()) return counted(bytes);
    unread_ += bytes;
    text_.resize(4 * unread_.size());
    char* in = unread_.data();
    char* out = text_.data();
    std::size_t left = unread_.size();
    std::size_t room = text_.size();
    iconv(converter_.get(), &in, &left, &out, &room);
    const bool whole = left == 0 || (errno == EINVAL && !bytes.empty());  // a character is cut
    unread_.erase(0, unread_.size() - left);
    const std::string_view all{text_.data(), out};
    const std::string_view text = counted(all.substr(0, all.find('\0')));
    if (whole && text.size() == all.size()) return text;
    throw WrongEncoding(source_, ", line ", line_, ": this is not ", encoding_,
                        " text; save it as CSV in UTF-8, or name its encoding, as in ",
                        option::encoding("WINDOWS-1252"), " or ", option::encoding("UTF-16"));
  }

 private:
  /// Most files are, and checking that is many times faster than converting them.
  [[nodiscard]] bool is_ascii(std::string_view bytes) const {
    std::uint64_t bits = 0;
    for (std::size_t at = 0; at < bytes.size(); at += sizeof bits) {
      std::uint64_t word = 0;
      if (at + sizeof word <= bytes.size()) {
        std::memcpy(&word, &bytes[at], sizeof word);
      } else {
        std::memcpy(&word, &bytes[at], bytes.size() - at);
      }
      bits |= word;
    }
    return encoding_ == "UTF-8" && (bits & 0x8080'8080'8080'8080U) == 0 &&
           bytes.find('\0') == bytes.npos;
  }

  std::string_view counted(std::string_view text) {
    for (std::size_t at = text.find('\n'); at != text.npos; at = text.find('\n', at + 1)) ++line_;
    return text;
  }

  static iconv_t open(const std::string& encoding) {
    iconv_t opened = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(opened) == -1)
      throw InputError("there is no encoding '", encoding, "'; `iconv -l` lists them");
    return opened;
  }

  std::string encoding_;
  std::string source_;
  std::unique_ptr<std::remove_pointer_t<iconv_t>, decltype(&iconv_close)> converter_;
  std::string unread_;
  std::string text_;
  Index line_ = 1;
};

}  // namespace pugmark::io::detail
