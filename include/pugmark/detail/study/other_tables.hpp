#pragma once

#include <pugmark/detail/io/key_names.hpp>
#include <pugmark/detail/study/filters.hpp>

#include <algorithm>
#include <optional>
#include <string>

// Recognising the sheets that hold no fixes, to say what can be done with them.

namespace pugmark::inline PUGMARK_ISA::study::detail {

/// Such as `Depth (m)` or `corrected_depth`.
inline std::optional<Index> find_depth(const io::Sheet& sheet) {
  for (const std::string_view key : {"depth", "depthm", "correcteddepth", "divedepth"}) {
    for (Index column = 0; const std::string& name : sheet.names()) {
      if (io::detail::ColumnName{name}.key == key && io::detail::has_values(sheet, column))
        return column;
      ++column;
    }
  }
  return std::nullopt;
}

/// Wildlife Computers' behaviour logs mix dives with spells at the surface and with summaries of
/// both. This is the condition that keeps the dives of such a log.
inline std::optional<Condition> dives_of_log(const io::Sheet& sheet) {
  for (Index column = 0; column < std::ssize(sheet.names()); ++column) {
    if (!io::same_letters(sheet.names()[column], "what")) continue;
    const Words kinds = io::detail::first_values(sheet, column);
    if (std::ranges::count(kinds, "Dive") > 0 && std::ranges::count(kinds, "Message") > 0)
      return Condition{sheet.names()[column] + "=Dive"};
  }
  return std::nullopt;
}

/// How to fit a sheet that has no steps, with its first column of measurements as the example.
inline io::Message how_to_name_streams(const io::Sheet& sheet) {
  if (find_depth(sheet))
    return io::Message{"if it is a time-depth record, find its dives first, with ", option::dives};
  std::string example = "COLUMN:FAMILY";
  for (Index column = std::ssize(sheet.names()) - 1; column >= 0; --column) {
    const Words values = io::detail::first_values(sheet, column);
    const auto measured = [](const std::string& cell) {
      return cell.find('.') != cell.npos && io::plain_number(cell);
    };
    if (io::detail::KeyName{sheet.names()[column]}.is_temporal() ||
        !io::detail::mostly(values, measured))
      continue;
    const bool negative =
        std::ranges::any_of(values, [](const std::string& cell) { return cell.starts_with('-'); });
    example = sheet.names()[column] + (negative ? ":normal" : ":gamma");
  }
  const auto dives = dives_of_log(sheet);
  return io::Message{"fit its own columns, as with ", option::streams(example),
                     dives ? io::Message{" ", option::where(dives->text())} : io::Message{}};
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
