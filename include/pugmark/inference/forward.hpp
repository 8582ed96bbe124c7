#pragma once

#include <pugmark/inference/chain.hpp>
#include <pugmark/inference/densities.hpp>

#include <algorithm>
#include <vector>

namespace pugmark {

/// The forward recursion over a Problem's sequences, for every group and parameter set.
/// All its memory is allocated on construction.
class Forward {
 public:
  /// Whether the forward vectors of a whole sequence are kept, or none beyond the current block.
  enum class Memory : std::uint8_t { block, sequence };

  Forward(const Problem& problem, Lanes lanes, Memory memory)
      : densities(problem, lanes),
        problem_(&problem),
        lanes_(lanes),
        memory_(memory),
        width_(Index{problem.model.states()} * lanes.sets()),
        table_(lanes, block_rows(lanes), problem.model.states()),
        log_weights_(lanes.sets(), Vector(problem.model.groups())),
        outcomes_(lanes.sets(),
                  {0, true, Vector(problem.model.groups()), Vector(problem.model.groups())}) {
    Index rows = block_rows(lanes);
    if (memory == Memory::sequence)
      rows = std::ranges::max(problem.sequences, {}, &Range::size).size;
    const auto packs = [](Index numbers) { return std::vector<Pack>(numbers / pack_width + 1); };
    for (int group = 0; group < problem.model.groups(); ++group) {
      chains.emplace_back(problem, group, lanes);
      groups_.push_back(
          {packs((2 * rows + 1) * width_), packs((rescaling(rows) + 1) * lanes.sets()), {}});
    }
  }

  /// What one sequence came to under one parameter set.
  struct Outcome {
    double log_likelihood;
    bool exact;  ///< if not, something underflowed that may matter: use Arithmetic::log
    Vector log_group_probabilities;
    Vector log_totals;  ///< of each group's last forward vector
  };

  Densities densities;
  std::vector<Chain> chains;

  void load(int set, const Vector& point) {
    densities.load(set, point);
    for (Chain& chain : chains) chain.load(set, point);
    log_weights_[set] = problem_->coordinates.part(point, problem_->coordinates.group_block());
    log_normalise(log_weights_[set]);
  }

  void begin(Arithmetic arithmetic) {
    arithmetic_ = arithmetic;
    for (Chain& chain : chains) chain.begin(arithmetic);
  }

  void run(Range sequence) {
    sequence_ = sequence;
    for (Group& group : groups_) {
      group.sums = {};
      double* first = numbers(group.history);
      std::fill_n(first, width_, zero_in(arithmetic_));
      std::fill_n(first, lanes_.sets(), one_in(arithmetic_));
    }
    Pack removed{};
    each_block(sequence, lanes_, [&](Range block) {
      removed += densities.fill(block, arithmetic_, table_);
      for (std::size_t g = 0; g < groups_.size(); ++g) advance(g, block);
    });
    for (int set = 0; set < lanes_.sets(); ++set) conclude(set, lanes_.total(removed, set));
  }

  /// Runs each sequence for one parameter set, again in logs if need be, and visits it.
  template <class Visit>
  void run_all(Arithmetic preferred, Visit visit) {
    begin(preferred);
    for (const Range sequence : problem_->sequences) {
      if (arithmetic_ != preferred) begin(preferred);
      run(sequence);
      if (!outcomes_[0].exact) {
        begin(Arithmetic::log);
        run(sequence);
      }
      visit(sequence);
    }
  }

  [[nodiscard]] Arithmetic arithmetic() const { return arithmetic_; }
  [[nodiscard]] const Outcome& outcome(int set) const { return outcomes_[set]; }
  [[nodiscard]] const Vector& log_group_weights(int set) const { return log_weights_[set]; }
  [[nodiscard]] Recursions::Pair recursion() const {
    return problem_->model.recursions().choose(arithmetic_, lanes_);
  }

  /// A block of the last sequence, with its history.
  Steps enter(std::size_t group, Range block) {
    Steps steps = chains[group].enter(block);
    steps.history = numbers(groups_[group].history) + 2 * kept(block.first) * width_;
    return steps;
  }

  /// The forward vector of a row of the last sequence, up to a factor.
  [[nodiscard]] const double* vector(std::size_t group, Index row) const {
    return reinterpret_cast<const double*>(groups_[group].history.data()) +
           2 * kept(row + 1) * width_;
  }

  /// The probability of each state (down) and group (across) in such a row, given the rows so far.
  void filter(Index row, Matrix& result) const {
    const Index mark = rescaling(kept(row));
    const auto log_scale = [&](Index g) {
      return log_weights_[0][g] + groups_[g].log_scales[mark / pack_width][mark % pack_width];
    };
    const bool scaled = arithmetic_ == Arithmetic::scaled;
    double top = -infinity;
    for (Index g = 0; g < result.cols(); ++g) {
      result.col(g) = Eigen::Map<const Vector>(vector(g, row), result.rows());
      top = std::max(top, log_scale(g) + (scaled ? 0 : result.col(g).maxCoeff()));
    }
    for (Index g = 0; g < result.cols(); ++g) {
      const double shift = log_scale(g) - top;
      if (scaled && shift < 0) result.col(g) *= std::exp(shift);
      if (!scaled)
        for (double& entry : result.col(g)) entry = std::exp(entry + shift);
    }
    result /= result.sum();
  }

 private:
  struct Group {
    std::vector<Pack> history;
    std::vector<Pack> log_scales;
    ForwardSums sums;
  };

  static double* numbers(std::vector<Pack>& packs) {
    return reinterpret_cast<double*>(packs.data());
  }
  [[nodiscard]] Index kept(Index row) const {
    return memory_ == Memory::sequence ? row - sequence_.first : 0;
  }

  /// The number of the last rescaling up to a row. Each block opens with one.
  [[nodiscard]] Index rescaling(Index row) const {
    const Index block = block_rows(lanes_);
    return row / block * (block / rescale_interval + 1) + row % block / rescale_interval;
  }

  void advance(std::size_t g, Range block) {
    const Steps steps = enter(g, block);
    double* log_scales =
        numbers(groups_[g].log_scales) + rescaling(kept(block.first)) * lanes_.sets();
    recursion().forward(steps, table_.numbers(), groups_[g].sums, log_scales);
    if (memory_ == Memory::block)
      std::copy_n(steps.history + 2 * block.size * width_, width_, steps.history);
  }

  /// Groups are combined in log space, as a long track can favour one by any margin.
  void conclude(int set, double removed) {
    Outcome& outcome = outcomes_[set];
    outcome.exact = true;
    for (Index g = 0; g < std::ssize(groups_); ++g) {
      const ForwardSums& sums = groups_[g].sums;
      outcome.exact = outcome.exact && (arithmetic_ != Arithmetic::scaled || sums.exact(set));
      outcome.log_totals[g] = log_of(sums.total[set], arithmetic_);
      outcome.log_group_probabilities[g] =
          log_weights_[set][g] + sums.log_scale[set] + outcome.log_totals[g];
    }
    outcome.log_likelihood = removed + log_normalise(outcome.log_group_probabilities);
  }

  const Problem* problem_;
  Lanes lanes_;
  Memory memory_;
  Index width_;  // numbers in one forward vector
  Arithmetic arithmetic_ = Arithmetic::scaled;
  Range sequence_;
  PackTable table_;
  std::vector<Group> groups_;
  std::vector<Vector> log_weights_;
  std::vector<Outcome> outcomes_;
};

}  // namespace pugmark
