#pragma once

#include <pugmark/numeric/matrix.hpp>
#include <pugmark/numeric/pack.hpp>

#include <vector>

namespace pugmark::inline PUGMARK_ISA {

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
    return many_ ? broadcast(column[pack]) : detail::load_pack(column + pack * pack_width);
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
    return many_ ? partial[set] : detail::sum(partial);
  }

  /// Turns sums over packs into each set's total, in that set's element.
  void complete(std::vector<Pack>& partial) const {
    for (Pack& pack : partial) pack = many_ ? pack : broadcast(detail::sum(pack));
  }

 private:
  explicit constexpr Lanes(bool many) : many_(many) {}
  bool many_;
};

}  // namespace pugmark::inline PUGMARK_ISA
