#pragma once

#include <pugmark/detail/pass/effects_pass.hpp>
#include <pugmark/detail/simd/semiring.hpp>

#include <memory>
#include <vector>

namespace pugmark::detail {

/// The emission side of a pass, over all streams.
class Densities {
 public:
  Densities(const Model& model, const Observations& observations, Lanes lanes)
      : model_(&model), known_(&observations.known), lanes_(lanes) {
    for (std::size_t s = 0; s < model.streams().size(); ++s) {
      if (model.layout().has_effects(s)) {
        streams_.push_back(std::make_unique<EffectsPass>(model, s, observations, lanes));
      } else if (!observations.repeats[s].codes.empty()) {
        streams_.push_back(std::make_unique<RepeatsPass>(model, s, observations.repeats[s], lanes));
      } else {
        streams_.push_back(std::make_unique<StreamPass>(model, s, observations.features[s], lanes));
      }
    }
  }

  StreamPass& stream(std::size_t s) { return *streams_[s]; }

  /// Takes one set's parameters from a matrix like Parameters::emission.
  void load(int set, const Matrix& emission) {
    for (Index s = 0; const auto& stream : streams_) {
      const Range part = model_->layout().part(s++);
      auto value = stream->values.begin();
      for (Index state = 0; state < emission.cols(); ++state) {
        for (Index row = part.first; row < part.end(); ++row)
          lanes_.assign(*value++, set, emission(row, state));
      }
    }
  }

  void begin() {
    for (const auto& stream : streams_) stream->begin();
  }

  /// Fills `table` with each row's densities relative to its largest, which no outlier can make
  /// underflow. Returns partial sums of the logs of those largest.
  Pack fill(Range rows, Arithmetic arithmetic, PackTable& table) {
    table.fill(rows.size, 0);
    for (const auto& stream : streams_) stream->add_log_densities(rows, table.pack(0));
    if (!known_->empty()) rule_out(rows, table);
    clear_tail(table, rows.size);
    const int n = model_->states();
    const Index packs = lanes_.packs(rows.size);
    Pack* const densities = table.pack(0);
    Pack removed{};
    for (Pack* row = densities; row < densities + packs * n; row += n) {
      Pack top = broadcast(-1e308);
      for (int j = 0; j < n; ++j) top = larger(top, row[j]);
      for (int j = 0; j < n; ++j)
        row[j] =
            arithmetic == Arithmetic::scaled ? exp_without_overflow(row[j] - top) : row[j] - top;
      removed += top;
    }
    return removed;
  }

  void clear_sums() {
    for (const auto& stream : streams_) stream->clear_sums();
  }

  void add_statistics(Range rows, PackTable& weights) {
    clear_tail(weights, rows.size);
    for (const auto& stream : streams_) stream->add_statistics(rows, weights.pack(0));
  }

  void finish() {
    for (const auto& stream : streams_) stream->finish();
  }

 private:
  /// A known state is one more observation, which every other state gives probability 0.
  void rule_out(Range rows, PackTable& table) const {
    for (Index pack = 0; pack < lanes_.packs(rows.size); ++pack) {
      const Pack known = lanes_.read(&(*known_)[rows.first], pack);
      Pack* const row = table.pack(pack);
      for (int j = 0; j < model_->states(); ++j)
        row[j] = abs(known - j) > 0 ? broadcast(-infinity) : row[j];
    }
  }

  /// The last pack of rows may reach into the next sequence.
  void clear_tail(PackTable& table, Index rows) const {
    for (Index row = rows; lanes_.packs(row + 1) == lanes_.packs(rows); ++row) {
      for (int j = 0; j < model_->states(); ++j) table.at(row, j, 0) = 0;
    }
  }

  const Model* model_;
  const Numbers* known_;
  Lanes lanes_;
  std::vector<std::unique_ptr<StreamPass>> streams_;
};

}  // namespace pugmark::detail
