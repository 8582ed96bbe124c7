#pragma once

#include <pugmark/detail/io/spellings.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pugmark::io::detail {

/// Records of cells, in a third of the room of a tag's own text. Neighbouring cells of a column
/// mostly begin and end alike, so each block of records keeps those parts once.
class Records {
 public:
  void add_cell(std::string_view cell) {
    open_text_ += cell;
    open_ends_.push_back(static_cast<std::uint32_t>(open_text_.size()));
  }

  /// Of the record that is being added: its cells, each of them, and all their text.
  [[nodiscard]] Index open_width() const {
    return std::ssize(open_ends_) - 1 - open_firsts_.back();
  }
  [[nodiscard]] std::string_view open_cell(Index column) const {
    return waiting(open_firsts_.back() + column);
  }
  [[nodiscard]] std::string_view open_text() const {
    return std::string_view{open_text_}.substr(open_ends_[open_firsts_.back()]);
  }

  void end_record(std::int32_t line) {
    widths_.push_back(static_cast<std::uint16_t>(open_width()));
    lines_.push_back(line);
    open_firsts_.push_back(std::ssize(open_ends_) - 1);
    if (size() % block_size == 0) pack();
  }
  void drop_record() {
    open_ends_.resize(open_firsts_.back() + 1);
    open_text_.resize(open_ends_.back());
  }
  /// After the last record, and before any cell is read.
  void finish() {
    if (size() % block_size != 0) pack();
  }

  [[nodiscard]] Index size() const { return std::ssize(lines_); }
  [[nodiscard]] Index width(Index record) const { return widths_[record]; }
  [[nodiscard]] std::int32_t line(Index record) const { return lines_[record]; }

  /// All that stood between a cell's separators or quotes; empty beyond the record's last cell. It
  /// is put together in `room`, unless it is stored in one piece.
  [[nodiscard]] std::string_view verbatim(Index record, Index column, std::string& room) const {
    if (column >= width(record)) return {};
    const Block& block = blocks_[record / block_size];
    const Strip& strip = block.strips[column];
    const Index k = record % block_size;
    const auto edge = [&](Index place) -> std::size_t {
      return strip.first_end < 0 ? place * strip.length : block.ends[strip.first_end + place];
    };
    const char* const shared = block.text.data() + strip.start;
    const std::size_t length = edge(k + 1) - edge(k);
    const std::size_t ends = strip.prefix + strip.suffix;
    if (length == 0) return {shared, ends};
    if (ends == 0) return {shared + edge(k), length};
    if (room.size() < ends + length) room.resize(ends + length);
    char* out = std::copy_n(shared, strip.prefix, room.data());
    out = std::copy_n(shared + ends + edge(k), length, out);
    return {room.data(), std::copy_n(shared + strip.prefix, strip.suffix, out)};
  }

  /// Without its padding, or the apostrophe that keeps a spreadsheet from running it.
  [[nodiscard]] std::string_view cell(Index record, Index column, std::string& room) const {
    const std::string_view text = trimmed(verbatim(record, column, room));
    return text.starts_with('\'') && opens_formula(text.substr(1)) ? text.substr(1) : text;
  }
  [[nodiscard]] std::string cell(Index record, Index column) const {
    std::string room;
    return std::string{cell(record, column, room)};
  }

 private:
  static constexpr Index block_size = 64;

  /// One column of a block. Its text is the shared prefix, the shared suffix, then each middle.
  struct Strip {
    std::uint32_t start;
    std::uint16_t prefix;
    std::uint16_t suffix;
    std::uint32_t length;    // of every middle, if they are equal
    std::int32_t first_end;  // otherwise, where the block's `ends` has their edges
  };
  struct Block {
    std::string text;
    std::vector<Strip> strips;
    std::vector<std::uint32_t> ends;
  };

  [[nodiscard]] std::string_view waiting(Index k) const {
    return {open_text_.data() + open_ends_[k], open_ends_[k + 1] - open_ends_[k]};
  }

  void pack() {
    const Index count = std::ssize(open_firsts_) - 1;
    const Index columns = *std::max_element(widths_.end() - count, widths_.end());
    std::array<std::string_view, block_size> cells;
    for (Index column = 0; column < columns; ++column) {
      for (Index k = 0; k < count; ++k) {
        const Index place = open_firsts_[k] + column;
        cells[k] = place < open_firsts_[k + 1] ? waiting(place) : "";
      }
      add_strip(std::span{cells}.first(count));
    }
    blocks_.push_back(packing_);  // a copy has no spare room
    packing_.text.clear();
    packing_.strips.clear();
    packing_.ends.clear();
    open_text_.clear();
    open_ends_.resize(1);
    open_firsts_.resize(1);
  }

  void add_strip(std::span<const std::string_view> cells) {
    const std::string_view first = cells.front();
    std::string_view prefix = first.substr(0, UINT16_MAX);
    bool equal = true;
    for (const std::string_view cell : cells) {
      equal = equal && cell.size() == first.size();
      if (!cell.starts_with(prefix))
        prefix = {prefix.begin(), std::ranges::mismatch(prefix, cell).in1};
    }
    std::string_view suffix = first.size() > UINT16_MAX ? "" : first.substr(prefix.size());
    for (const std::string_view cell : cells) {
      while (!suffix.empty() && !cell.substr(prefix.size()).ends_with(suffix))
        suffix.remove_prefix(1);
    }
    const std::size_t shared = prefix.size() + suffix.size();
    packing_.strips.push_back({static_cast<std::uint32_t>(packing_.text.size()),
                               static_cast<std::uint16_t>(prefix.size()),
                               static_cast<std::uint16_t>(suffix.size()),
                               static_cast<std::uint32_t>(first.size() - shared),
                               equal ? -1 : static_cast<std::int32_t>(packing_.ends.size())});
    packing_.text.append(prefix).append(suffix);
    if (equal && first.size() == shared) return;
    const std::size_t middles = packing_.text.size();
    if (!equal) packing_.ends.push_back(0);
    for (const std::string_view cell : cells) {
      packing_.text += cell.substr(prefix.size(), cell.size() - shared);
      if (!equal) packing_.ends.push_back(packing_.text.size() - middles);
    }
  }

  std::vector<Block> blocks_;
  std::vector<std::uint16_t> widths_;
  RowList lines_;

  // The records that wait for their block to fill.
  std::string open_text_;
  std::vector<std::uint32_t> open_ends_{0};  // of each cell
  std::vector<Index> open_firsts_{0};        // each record's first cell
  Block packing_;
};

}  // namespace pugmark::io::detail
