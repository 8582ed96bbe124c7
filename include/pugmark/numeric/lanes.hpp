#pragma once

#include <pugmark/numeric/matrix.hpp>
#include <pugmark/numeric/pack.hpp>

#include <vector>

namespace pugmark {

/// What the elements of a Pack stand for: consecutive rows under one parameter set, or one row
/// under a full vector of parameter sets. Code that is written over Packs serves both.
class Lanes {
 public:
  static constexpr Lanes one_set() { return Lanes{false}; }
  static constexpr Lanes many_sets() { return Lanes{true}; }

  [[nodiscard]] bool many() const { return many_; }
  [[nodiscard]] int sets() const { return many_ ? pack_width : 1; }
  [[nodiscard]] Index packs(Index rows) const {
    return many_ ? rows : (rows + pack_width - 1) / pack_width;
  }

  /// The data that one pack sees. Columns are padded so that the last pack can read past the end.
  [[nodiscard]] Pack read(const double* column, Index pack) const {
    return many_ ? broadcast(column[pack]) : load_pack(column + pack * pack_width);
  }
  void assign(Pack& parameter, int set, double value) const {
    if (many_) {
      parameter[set] = value;
    } else {
      parameter = broadcast(value);
    }
  }
  /// One set's share of a sum over packs.
  [[nodiscard]] double total(Pack partial, int set) const {
    return many_ ? partial[set] : sum(partial);
  }

  /// Turns sums over packs into each set's total, in that set's element.
  void complete(std::vector<Pack>& partial) const {
    for (Pack& pack : partial) pack = many_ ? pack : broadcast(sum(pack));
  }

 private:
  explicit constexpr Lanes(bool many) : many_(many) {}
  bool many_;
};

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

/// In two chains, which a processor overlaps.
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

}  // namespace pugmark
