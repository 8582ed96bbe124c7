#pragma once

#include <pugmark/detail/io/delimited.hpp>
#include <pugmark/detail/io/moment.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

// Finding the table among a text's records: its header, and the records that are data.

namespace pugmark::io::detail {

struct Layout {
  std::vector<std::string> names;
  RowList rows;     ///< the records that are data
  RowList empties;  ///< for each row of separators alone, the record after it
  bool has_header = true;
  std::vector<std::string> notes{};
  // Of several files:
  std::vector<std::pair<std::string, std::int32_t>> files{};  ///< as in RowNaming
  std::vector<std::string> lacking{};  ///< by column, a file that does not have it
};

class LayoutFinder {
 public:
  LayoutFinder(const Delimited& text, std::string source)
      : text_(&text), records_(&text.records), source_(std::move(source)) {
    for (Index record = 0; record < std::min<Index>(records_->size(), 100); ++record) {
      auto& kinds = opening_.emplace_back();
      for (Index k = 0; k < records_->width(record); ++k) kinds.push_back(kind_of(cell(record, k)));
    }
    const Index width = std::ssize(opening_.back());
    for (Index k = 0; k < width; ++k) {
      Index lead = 0;
      for (Index record = std::ssize(opening_) / 2; record < std::ssize(opening_); ++record)
        lead += is(record, k, Kind::value) ? 1 : (is(record, k, Kind::word) ? -1 : 0);
      if (lead > 0) value_columns_.push_back(k);
    }
  }

  Layout find() {
    Index data = 0;
    while (data < std::ssize(opening_) && !is_data(data)) ++data;
    const bool found = data < std::ssize(opening_);
    // A title has fewer words than the header.
    Index header = 0;
    for (Index record = 0; record < data; ++record) {
      if (words(record) > words(header)) header = record;
    }
    if (cell(0, 0) == "scorer" && data > 2 && cell(data - 1, 0) == "coords") {
      name_body_parts(data);
      take_rows(data - 1, data);
    } else if (found && (data == 0 || 2 * filled(header) < filled(data))) {
      number_columns(data);
      take_rows(-1, data);
    } else {
      for (Index k = 0; k < records_->width(header); ++k) layout_.names.push_back(cell(header, k));
      if (has_row_names(header)) layout_.names.insert(layout_.names.begin(), "row_name");
      take_rows(header, found ? skip_units(header, data) : header + 1);
    }
    for (const auto [before, width] : text_->empties) {
      if (width == std::ssize(layout_.names)) layout_.empties.push_back(before);
    }
    return std::move(layout_);
  }

 private:
  enum class Kind : std::uint8_t { blank, value, word };

  static Kind kind_of(std::string_view text) {
    if (spells_missing(text)) return Kind::blank;
    return spells_number(text) || clock_time(text) || Moment::parse(text) ? Kind::value
                                                                          : Kind::word;
  }

  [[nodiscard]] std::string cell(Index record, Index k) const { return records_->cell(record, k); }
  [[nodiscard]] bool is(Index record, Index k, Kind kind) const {
    return (k < std::ssize(opening_[record]) ? opening_[record][k] : Kind::blank) == kind;
  }
  [[nodiscard]] Index words(Index record) const {
    return std::ranges::count(opening_[record], Kind::word);
  }
  [[nodiscard]] Index filled(Index record) const {
    return words(record) + std::ranges::count(opening_[record], Kind::value);
  }
  [[nodiscard]] Index among_values(Index record, Kind kind) const {
    return std::ranges::count_if(value_columns_, [&](Index k) { return is(record, k, kind); });
  }

  /// Whether a record has numbers and times where the later ones do.
  [[nodiscard]] bool is_data(Index record) const {
    return among_values(record, Kind::word) == 0 && !value_columns_.empty() &&
           2 * among_values(record, Kind::value) >= std::ssize(value_columns_) &&
           2 * std::ssize(opening_[record]) > std::ssize(opening_.back());
  }

  /// DeepLabCut has a row each for the network, any individuals, the body parts and the axes.
  void name_body_parts(Index data) {
    layout_.names = {"frame"};
    for (Index k = 1; k < records_->width(data - 1); ++k) {
      std::string& name = layout_.names.emplace_back(cell(1, k));
      for (Index record = 2; record < data; ++record) name += "_" + cell(record, k);
    }
  }

  void number_columns(Index data) {
    Index width = 0;
    for (Index record = data; record < std::ssize(opening_); ++record)
      width = std::max(width, records_->width(record));
    for (Index k = 1; k <= width; ++k) layout_.names.push_back(concatenate("column_", k));
    layout_.has_header = false;
    layout_.notes.push_back(
        concatenate(source_, " has no header, so its columns are 1 to ", width, "."));
  }

  /// R's write.table quotes its names, and has none above the names of the rows.
  [[nodiscard]] bool has_row_names(Index header) const {
    const auto wider = [&](const auto& kinds) { return kinds.size() == layout_.names.size() + 1; };
    return header == 0 && text_->opens_with_quote && opening_.size() > 1 &&
           std::all_of(opening_.begin() + 1, opening_.end(), wider) &&
           !cell(1, records_->width(0)).empty();
  }

  /// The first record below the header that is not a row of units or of dashes.
  Index skip_units(Index header, Index data) {
    const auto repeats_label = [&](Index record) {
      for (Index k = 0; k < records_->width(record); ++k) {
        if (is(record, k, Kind::word) && cell(record, k) == cell(data, k)) return true;
      }
      return false;
    };
    Index record = header + 1;
    for (; record < data && filled(record) == words(record) &&
           among_values(record, Kind::word) > 0 && !repeats_label(record);
         ++record) {
      layout_.notes.push_back(concatenate("Took line ", records_->line(record), " of ", source_,
                                          " as part of its header, as it has no values."));
    }
    return record;
  }

  /// Files that were joined repeat their header, with any units below it.
  [[nodiscard]] bool repeats(Index record, Index original) const {
    const Index width = records_->width(original);
    // The first cell may have a byte-order mark, which also hides its quotes.
    std::array<std::string, 2> rooms;
    for (Index k = std::min<Index>(width - 1, 1); k < width; ++k) {
      if (records_->cell(record, k, rooms[0]) != records_->cell(original, k, rooms[1]))
        return false;
    }
    return cell(record, 0).find(cell(original, 0)) != std::string::npos;
  }

  void take_rows(Index header, Index first) {
    const Index width = std::ssize(layout_.names);
    RowList& rows = layout_.rows;
    rows.reserve(records_->size());
    for (Index record = first; record < records_->size(); ++record) {
      for (Index k = width; k < records_->width(record); ++k) {
        if (cell(record, k).empty()) continue;
        throw InputError(source_, ", line ", records_->line(record), " has ",
                         records_->width(record), " cells and the header ", width,
                         "; put quotes round a cell that holds the separator");
      }
      if (header < 0 || !repeats(record, header)) {
        rows.push_back(static_cast<std::int32_t>(record));
        continue;
      }
      for (Index k = header + 1; k < first && record + 1 < records_->size(); ++k)
        record += repeats(record + 1, k) ? 1 : 0;
    }
    if (rows.empty()) throw InputError(source_, " has no data: there are no rows below its header");
    const std::string last = cell(rows.back(), 0);
    if (rows.size() > 1 && last != cell(rows[rows.size() - 2], 0) &&
        is_one_of<6>(last, {"total", "totals", "grand total", "sum", "mean", "average"}))
      rows.pop_back();
  }

  const Delimited* text_;
  const Records* records_;
  std::string source_;
  std::vector<std::vector<Kind>> opening_;  // of each cell in the first records
  std::vector<Index> value_columns_;        // those of numbers or times
  Layout layout_;
};

}  // namespace pugmark::io::detail
