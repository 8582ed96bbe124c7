#pragma once

#include <pugmark/numeric/matrix.hpp>
#include <pugmark/numeric/pack.hpp>

#include <vector>

namespace pugmark::inline PUGMARK_ISA {

/// What the elements of a Pack stand for: consecutive rows under one parameter set, or one row
/// under a full vector of parameter sets. Code that is written over Packs serves both.
class Lanes {
 public:
  static constexpr Lanes one_set() { return Lanes{1}; }
  template <class P = Pack>
  static constexpr Lanes many_sets() {
    return Lanes{detail::width_of<P>};
  }

  [[nodiscard]] bool many() const { return sets_ > 1; }
  [[nodiscard]] int sets() const { return sets_; }
  [[nodiscard]] Index packs(Index rows) const {
    return many() ? rows : (rows + pack_width - 1) / pack_width;
  }

  /// The data that one pack sees. Columns are padded so that the last pack can read past the end.
  template <class P = Pack>
  [[nodiscard]] P read(const double* column, Index pack) const {
    if constexpr (!detail::single_precision<P>) {
      if (!many()) return detail::load_pack(column + pack * pack_width);
    }
    return broadcast<P>(column[pack]);
  }
  template <class P>
  void assign(P& parameter, int set, double value) const {
    if (many()) {
      parameter[set] = static_cast<detail::ElementOf<P>>(value);
    } else {
      parameter = broadcast<P>(value);
    }
  }
  /// One set's share of a sum over packs.
  template <class P>
  [[nodiscard]] double total(const P& partial, int set) const {
    if constexpr (!detail::single_precision<P>) {
      if (!many()) return detail::sum(partial);
    }
    return partial[set];
  }

  /// Turns sums over packs into each set's total, in that set's element.
  void complete(std::vector<Pack>& partial) const {
    for (Pack& pack : partial) pack = many() ? pack : broadcast(detail::sum(pack));
  }

 private:
  explicit constexpr Lanes(int sets) : sets_(sets) {}
  int sets_;
};

}  // namespace pugmark::inline PUGMARK_ISA
