#pragma once

#include <pugmark/io/cells.hpp>

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <string>

namespace pugmark::io::detail {

/// One spelling for labels that look the same: composed accents, and ordinary spaces.
inline std::string normal_form(std::string label) {
  if (std::ranges::all_of(label, [](unsigned char c) { return c < 128; })) return label;
  for (const std::string_view space : {"\u00a0", "\u202f", "\u2007"}) {
    for (std::size_t at = 0; (at = label.find(space, at)) != std::string::npos;)
      label.replace(at, space.size(), " ");
  }
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> composed{
      utf8proc_NFC(reinterpret_cast<const utf8proc_uint8_t*>(label.c_str())), std::free};
  return std::string{
      trimmed(composed ? reinterpret_cast<const char*>(composed.get()) : label.c_str())};
}

/// Renames each level as `name(level)`, and merges those that are then the same.
template <class Name>
void rename_levels(Labels& labels, Name name) {
  Labels renamed =
      Labels::encode(std::ssize(labels.levels), [&](Index k) { return name(labels.levels[k]); });
  if (renamed.levels.size() < labels.levels.size()) {
    for (auto& code : labels.codes) code = code < 0 ? code : renamed.codes[code];
  }
  labels.levels = std::move(renamed.levels);
}

}  // namespace pugmark::io::detail
