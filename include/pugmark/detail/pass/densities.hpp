#pragma once

#include <pugmark/detail/pass/coordinates.hpp>
#include <pugmark/detail/pass/effects_pass.hpp>
#include <pugmark/detail/simd/recursion.hpp>

#include <array>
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

  void fill_logs(Range rows, PackTable& table) {
    table.fill(rows.size, -0.0);  // 0 would become a memset, which the next reads must wait for
    for (const auto& stream : streams_) stream->add_log_densities(rows, table.pack(0));
    if (!known_->empty()) rule_out(rows, table);
    clear_tail(table, rows.size);
  }

  /// Fills `table` with each row's densities relative to its largest. Returns partial sums of the
  /// logs of those largest.
  Pack fill(Range rows, Arithmetic arithmetic, PackTable& table) {
    fill_logs(rows, table);
    using Logs = Recursion<Semiring<Arithmetic::log, Pack>, dynamic_states>;
    Pack* const first = table.pack(0);
    Pack* const end = table.pack(lanes_.packs(rows.size));
    const int n = model_->states();
    Pack removed{};
    for (Pack* row = first; row < end; row += n) removed += Logs::measure_from_largest(n, row);
    for (Pack* one = first; one < end && arithmetic == Arithmetic::scaled; ++one)
      *one = exp_without_overflow(*one);
    return removed;
  }

  void clear_sums(Information information) {
    for (const auto& stream : streams_) stream->clear_sums(information);
  }

  void add_statistics(Range rows, PackTable& weights) {
    clear_tail(weights, rows.size);
    for (const auto& stream : streams_) stream->add_statistics(rows, weights.pack(0));
  }

  void finish() {
    for (const auto& stream : streams_) stream->finish();
  }

  /// Adds one set's gradient and information, after finish().
  void add_score(const Coordinates& coordinates, int set, Evaluation& result) {
    for (Index s = 0; const auto& stream : streams_) {
      for (int j = 0; j < model_->states(); ++j)
        coordinates.add_score(s, j, stream->score(j), set, result);
      ++s;
    }
  }

  /// Writes one set's Expectations::statistics, after finish().
  void copy_statistics(int set, std::vector<Matrix>& statistics) const {
    for (std::size_t s = 0; s < streams_.size(); ++s) {
      for (Index k = 0; k < statistics[s].size(); ++k) statistics[s](k) = streams_[s]->sums[k][set];
    }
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
    if (lanes_.many() || rows % pack_width == 0) return;
    static constexpr std::array<double, 8> places{0, 1, 2, 3, 4, 5, 6, 7};
    const auto inside = load_pack(places.data()) < static_cast<double>(rows % pack_width);
    Pack* const last = table.pack(rows / pack_width);
    for (int j = 0; j < model_->states(); ++j) last[j] = inside ? last[j] : Pack{};
  }

  const Model* model_;
  const Numbers* known_;
  Lanes lanes_;
  std::vector<std::unique_ptr<StreamPass>> streams_;
};

}  // namespace pugmark::detail
