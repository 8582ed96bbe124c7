#pragma once

#include <pugmark/inference/problem.hpp>
#include <pugmark/numeric/lanes.hpp>
#include <pugmark/numeric/semiring.hpp>

#include <vector>

namespace pugmark {

/// The emission side of a pass: densities on the way forward, weighted statistics on the way back.
class Densities {
 public:
  Densities(const Problem& problem, Lanes lanes) : problem_(&problem), lanes_(lanes) {
    const Index states = problem.model.states();
    for (const auto& stream : problem.model.streams()) {
      const auto& about = stream->about;
      streams_.push_back({.stream = stream.get(),
                          .values = Matrix(stream->size(), states * lanes.sets()),
                          .coefficients = std::vector<Pack>(states * about.coefficients),
                          .sums = std::vector<Pack>(states * about.statistics),
                          .scratch = Vector(std::max(about.coefficients, about.statistics))});
    }
  }

  void load(int set, const Vector& point) {
    each_state([&](Part& part, int state, Index block) {
      const Range range = problem_->coordinates.range(block);
      auto values = part.values.col(set * states() + state);
      for (Index k = 0; k < range.size; ++k) {
        values[k] = problem_->coordinates.emission(point, range.first + k);
      }
      part.stream->coefficients(values.data(), part.scratch.data());
      const int count = part.stream->about.coefficients;
      for (int k = 0; k < count; ++k) {
        lanes_.assign(part.coefficients[state * count + k], set, part.scratch[k]);
      }
    });
  }

  /// Fills `table` with each row's densities relative to its largest, which no outlier can make
  /// underflow. Returns partial sums of the logs of those largest.
  Pack fill(Range rows, Arithmetic arithmetic, PackTable& table) const {
    table.fill(rows.size, 0);
    for (std::size_t s = 0; s < streams_.size(); ++s) {
      streams_[s].stream->add_log_densities(block(s, rows), table.pack(0));
    }
    clear_tail(table, rows.size);
    const int n = states();
    const Index packs = lanes_.packs(rows.size);
    Pack* const densities = table.pack(0);
    Pack removed{};
    for (Pack* row = densities; row < densities + packs * n; row += n) {
      Pack top = broadcast(-1e308);
      for (int j = 0; j < n; ++j) top = larger(top, row[j]);
      for (int j = 0; j < n; ++j) {
        row[j] =
            arithmetic == Arithmetic::scaled ? exp_without_overflow(row[j] - top) : row[j] - top;
      }
      removed += top;
    }
    return removed;
  }

  void clear_sums() {
    for (Part& part : streams_) std::ranges::fill(part.sums, Pack{});
  }

  void add_statistics(Range rows, PackTable& weights) {
    clear_tail(weights, rows.size);
    for (std::size_t s = 0; s < streams_.size(); ++s) {
      streams_[s].stream->add_statistics(block(s, rows), weights.pack(0), streams_[s].sums.data());
    }
  }

  void add_score(int set, Evaluation& result) {
    each_state([&](Part& part, int state, Index block) {
      part.stream->add_score(
          part.values.col(set * states() + state).data(), totals(part, set, state),
          &result.gradient[problem_->coordinates.range(block).first], result.information[block]);
    });
  }

  /// One state's sums for a stream, until the next call.
  const double* sums(std::size_t stream, int set, int state) {
    return totals(streams_[stream], set, state);
  }

 private:
  struct Part {
    const Stream* stream;
    Matrix values;
    std::vector<Pack> coefficients;
    std::vector<Pack> sums;
    Vector scratch;
  };

  [[nodiscard]] int states() const { return problem_->model.states(); }

  template <class Visit>
  void each_state(Visit visit) {
    for (Index s = 0; s < std::ssize(streams_); ++s) {
      for (int state = 0; state < states(); ++state) {
        visit(streams_[s], state, problem_->coordinates.emission_block(s, state));
      }
    }
  }

  [[nodiscard]] StreamBlock block(std::size_t stream, Range rows) const {
    return {lanes_, &problem_->features[stream], rows, states(),
            streams_[stream].coefficients.data()};
  }

  /// The last pack of rows may reach into the next sequence.
  void clear_tail(PackTable& table, Index rows) const {
    for (Index row = rows; lanes_.packs(row + 1) == lanes_.packs(rows); ++row) {
      for (int j = 0; j < states(); ++j) table.at(row, j, 0) = 0;
    }
  }

  const double* totals(Part& part, int set, int state) const {
    const int count = part.stream->about.statistics;
    for (int k = 0; k < count; ++k)
      part.scratch[k] = lanes_.total(part.sums[state * count + k], set);
    return part.scratch.data();
  }

  const Problem* problem_;
  Lanes lanes_;
  std::vector<Part> streams_;
};

}  // namespace pugmark
