#pragma once

#include <pugmark/numeric/lanes.hpp>

#include <algorithm>
#include <vector>

namespace pugmark::detail {

inline constexpr Index longest_block = 256;

/// Rows per block: enough to hide a virtual call, few enough to stay in the first-level cache.
inline Index block_rows(Lanes lanes) { return lanes.many() ? 64 : longest_block; }

template <class Visit>
void each_block(Range rows, Lanes lanes, Visit visit) {
  const Index size = block_rows(lanes);
  for (Index first = rows.first; first < rows.end(); first += size)
    visit(Range{first, std::min(size, rows.end() - first)});
}

template <class Visit>
void each_block_backward(Range rows, Lanes lanes, Visit visit) {
  const Index size = block_rows(lanes);
  for (Index first = rows.first + (rows.size - 1) / size * size; first >= rows.first; first -= size)
    visit(Range{first, std::min(size, rows.end() - first)});
}

/// The sum of `term(pack)` over some packs, in two chains, which a processor overlaps.
template <class Term>
Pack sum_over(Index packs, Term term) {
  Pack even{};
  Pack odd = packs % 2 == 1 ? term(packs - 1) : Pack{};
  for (Index p = 1; p < packs; p += 2) {
    even += term(p - 1);
    odd += term(p);
  }
  return even + odd;
}

/// A few entries for each of many rows, stored pack by pack: [pack][entry][element].
class PackTable {
 public:
  PackTable() = default;
  PackTable(Lanes lanes, Index rows, Index entries)
      : lanes_(lanes), entries_(entries), packs_(lanes.packs(rows) * entries) {}

  [[nodiscard]] Index entries() const { return entries_; }
  Pack* pack(Index index) { return packs_.data() + index * entries_; }
  [[nodiscard]] const Pack* pack(Index index) const { return packs_.data() + index * entries_; }

  double& at(Index row, Index entry, int set) { return numbers()[offset(row, entry, set)]; }
  [[nodiscard]] double at(Index row, Index entry, int set) const {
    return numbers()[offset(row, entry, set)];
  }
  void fill(Index rows, double value) {
    std::fill_n(packs_.data(), lanes_.packs(rows) * entries_, broadcast(value));
  }

  void swap_numbers(PackTable& other) { packs_.swap(other.packs_); }

  // Vector types may alias their element type.
  double* numbers() { return reinterpret_cast<double*>(packs_.data()); }
  [[nodiscard]] const double* numbers() const {
    return reinterpret_cast<const double*>(packs_.data());
  }

  /// Where a row's first entry is among the numbers; its others follow `pack_width` apart.
  static std::size_t row_offset(bool many, std::size_t row, std::size_t entries) {
    return many ? row * entries * pack_width
                : row / pack_width * entries * pack_width + row % pack_width;
  }

 private:
  [[nodiscard]] std::size_t offset(Index row, Index entry, int set) const {
    return row_offset(lanes_.many(), row, entries_) + entry * pack_width + set;
  }

  Lanes lanes_ = Lanes::one_set();
  Index entries_ = 0;
  std::vector<Pack> packs_;
};

}  // namespace pugmark::detail
