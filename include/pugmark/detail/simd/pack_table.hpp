#pragma once

#include <pugmark/numeric/lanes.hpp>

#include <algorithm>
#include <memory>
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
template <class P>
class PackTableOf {
 public:
  using Element = ElementOf<P>;

  PackTableOf() = default;
  PackTableOf(Lanes lanes, Index rows, Index entries)
      : lanes_(lanes), entries_(entries), packs_(lanes.packs(rows) * entries) {}

  [[nodiscard]] Lanes lanes() const { return lanes_; }
  [[nodiscard]] Index entries() const { return entries_; }
  P* pack(Index index) { return packs_.data() + index * entries_; }
  [[nodiscard]] const P* pack(Index index) const { return packs_.data() + index * entries_; }

  Element& at(Index row, Index entry, int set) { return numbers()[offset(row, entry, set)]; }
  [[nodiscard]] double at(Index row, Index entry, int set) const {
    return numbers()[offset(row, entry, set)];
  }
  void fill(Index rows, double value) {
    std::fill_n(packs_.data(), lanes_.packs(rows) * entries_, broadcast<P>(value));
  }

  // Vector types may alias their element type.
  Element* numbers() { return reinterpret_cast<Element*>(packs_.data()); }
  [[nodiscard]] const Element* numbers() const {
    return reinterpret_cast<const Element*>(packs_.data());
  }

  /// Where a row's first entry is among the numbers; its others follow a pack apart.
  static std::size_t row_offset(bool many, std::size_t row, std::size_t entries) {
    constexpr std::size_t width = width_of<P>;
    return many ? row * entries * width : row / width * entries * width + row % width;
  }

 private:
  [[nodiscard]] std::size_t offset(Index row, Index entry, int set) const {
    return row_offset(lanes_.many(), row, entries_) + entry * width_of<P> + set;
  }

  Lanes lanes_ = Lanes::one_set();
  Index entries_ = 0;
  std::vector<P> packs_;
};

using PackTable = PackTableOf<Pack>;

/// Room for packs that are written before they are read, so that what is never used costs nothing.
template <class P>
class PackRoom {
 public:
  explicit PackRoom(Index packs)
      : packs_(std::make_unique_for_overwrite<P[]>(packs)) {}  // NOLINT(*-c-arrays)

  [[nodiscard]] P* packs() const { return packs_.get(); }
  [[nodiscard]] ElementOf<P>* numbers() const { return reinterpret_cast<ElementOf<P>*>(packs()); }

 private:
  std::unique_ptr<P[]> packs_;  // NOLINT(*-c-arrays)
};

}  // namespace pugmark::detail
