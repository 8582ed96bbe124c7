#pragma once

#include <pugmark/detail/pass/densities.hpp>

#include <array>

namespace pugmark::detail {

/// Densities for a FloatPack of parameter sets. The families still work in double, on half of the
/// sets at a time: their kernels cancel, and a float could not hold a large value's last digits.
class FloatDensities {
 public:
  FloatDensities(const Model& model, const Observations& observations, Lanes /*lanes*/)
      : halves_{{{model, observations, lanes}, {model, observations, lanes}}},
        tables_{{{lanes, block_rows(lanes), model.states()},
                 {lanes, block_rows(lanes), model.states()}}} {}

  void load(int set, const Matrix& emission) {
    halves_[set / pack_width].load(set % pack_width, emission);
  }

  void begin() {
    for (Densities& half : halves_) half.begin();
  }

  void fill_logs(Range rows, PackTableOf<FloatPack>& table) {
    for (const int half : {0, 1}) halves_[half].fill_logs(rows, tables_[half]);
    const Pack* low = tables_[0].pack(0);
    const Pack* high = tables_[1].pack(0);
    for (FloatPack *both = table.pack(0), *end = table.pack(rows.size); both < end; ++both)
      *both = narrow(*low++, *high++);
  }

  void clear_sums(Information information) {
    for (Densities& half : halves_) half.clear_sums(information);
  }

  void add_statistics(Range rows, const PackTableOf<FloatPack>& weights) {
    Pack* low = tables_[0].pack(0);
    Pack* high = tables_[1].pack(0);
    for (const FloatPack *both = weights.pack(0), *end = weights.pack(rows.size); both < end;
         ++both) {
      *low++ = widen<0>(*both);
      *high++ = widen<1>(*both);
    }
    for (const int half : {0, 1}) halves_[half].add_statistics(rows, tables_[half]);
  }

  void finish() {
    for (Densities& half : halves_) half.finish();
  }

  void add_score(const Coordinates& coordinates, int set, Evaluation& result) {
    halves_[set / pack_width].add_score(coordinates, set % pack_width, result);
  }

 private:
  static constexpr Lanes lanes = Lanes::many_sets();

  std::array<Densities, 2> halves_;
  std::array<PackTable, 2> tables_;
};

}  // namespace pugmark::detail
