#pragma once

#include <pugmark/detail/pass/chain_pass.hpp>
#include <pugmark/detail/pass/float_densities.hpp>
#include <pugmark/detail/pass/prepared_data.hpp>

#include <algorithm>
#include <array>
#include <type_traits>
#include <vector>

namespace pugmark::detail {

/// The forward recursion over a Problem's sequences, for every group and parameter set.
/// All its memory is allocated on construction.
template <class P>
class ForwardOf {
  using Element = ElementOf<P>;

 public:
  /// Whether a sequence's forward vectors are wanted afterwards, or none beyond the current block.
  enum class Memory : std::uint8_t { block, sequence };

  ForwardOf(const PreparedData& problem, Lanes lanes, Memory memory)
      : densities(problem.model, problem.observations, lanes),
        problem_(&problem),
        lanes_(lanes),
        memory_(memory),
        width_(problem.phases.size() * lanes.sets()),
        stride_(width_ + problem.phases.states * lanes.sets()),
        emission_(problem.model.parameters().emission),
        table_(lanes, block_rows(lanes), problem.model.states()),
        log_weights_(lanes.sets(), Vector(problem.model.groups())),
        outcomes_(lanes.sets(),
                  {0, true, Vector(problem.model.groups()), Vector(problem.model.groups())}) {
    const Index longest =
        memory == Memory::block ? 0 : std::ranges::max(problem.sequences, {}, &Range::size).size;
    room_ = std::max(block_rows(lanes),
                     std::min(longest, most_numbers / (stride_ * problem.model.groups())));
    const Index marks = longest > room_ ? longest / block_rows(lanes) + 1 : 0;

    chains.reserve(problem.model.groups());
    for (int group = 0; group < problem.model.groups(); ++group) {
      chains.emplace_back(problem, group, lanes);
      groups_.push_back({PackRoom<P>{(room_ * stride_ + width_) / width_of<P> + 1},
                         Vector(lanes.many() ? 0 : rescaling(room_) + 1),
                         Matrix(width_ + lanes.sets(), marks)});
    }
  }

  /// What one sequence came to under one parameter set.
  struct Outcome {
    double log_likelihood;
    bool exact;  ///< if not, something underflowed that may matter: use Arithmetic::log
    Vector log_group_probabilities;
    Vector log_totals;  ///< of each group's last forward vector
  };

  std::conditional_t<single_precision<P>, FloatDensities, Densities> densities;
  std::vector<ChainPassOf<P>> chains;

  void load(int set, const Vector& point) {
    problem_->coordinates.emission(point, emission_);
    densities.load(set, emission_);
    for (auto& chain : chains) chain.load(set, point);
    assign(log_weights_[set],
           problem_->coordinates.part(point, problem_->coordinates.group_block()));
    log_normalise(log_weights_[set]);
  }

  void begin(Arithmetic arithmetic) {
    arithmetic_ = arithmetic;
    densities.begin();
    for (auto& chain : chains) chain.begin(arithmetic);
  }

  void run(Range sequence) {
    sequence_ = sequence;
    whole_ = memory_ == Memory::sequence && sequence.size <= room_;
    first_kept_ = sequence.first;
    for (Group& group : groups_) {
      group.sums = {};
      group.removed = group.log_scale = {};
      std::fill_n(group.history.numbers(), width_, zero_in(arithmetic_));
      std::fill_n(group.history.numbers(), lanes_.sets(), one_in(arithmetic_));
    }
    each_block(sequence, lanes_, [&](Range block) {
      const double removed = fill(block);
      for (std::size_t g = 0; g < groups_.size(); ++g) {
        Group& group = groups_[g];
        if (!whole_) pass_on(group, block);
        advance(g, block, group.sums);
        group.removed[0] += removed;
        if (single_precision<P>) bank(group);
      }
    });
    for (Group& group : groups_) bank(group);
    for (int set = 0; set < lanes_.sets(); ++set) combine_groups(set);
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
  [[nodiscard]] Recursions::Pair<P> recursion() const {
    return problem_->model.recursions().template choose<P>(arithmetic_, lanes_);
  }

  /// A block of the last sequence, with its history: kept, or if the sequence is too long for that,
  /// worked out again from the block's first vector. Not inlined, as a caller is flattened.
  [[gnu::noinline]] ChainBlockOf<P> enter(std::size_t g, Range block) {
    if (whole_) return steps(g, block);
    Group& group = groups_[g];
    const double* mark = &group.marks(0, (block.first - sequence_.first) / block_rows(lanes_));
    ForwardSumsOf<P> sums;
    std::copy_n(mark, width_, group.history.numbers());
    for (int set = 0; set < lanes_.sets(); ++set)
      sums.log_scale[set] = static_cast<Element>(mark[width_ + set]);
    first_kept_ = block.first;
    fill(block);
    return advance(g, block, sums);
  }

  /// For a row of a block that every group has entered: the probability of each state (down) and
  /// group (across) given the rows so far, and below those, of leaving the state at the next row.
  void filter(Index row, Matrix& result) const {
    const Phases& phases = problem_->phases;
    const Index mark = rescaling(row - first_kept_);
    const auto log_scale = [&](Index g) {
      return log_weights_[0][g] + groups_[g].log_scales[mark];
    };
    const bool scaled = arithmetic_ == Arithmetic::scaled;
    double top = -infinity;
    for (Index g = 0; g < result.cols(); ++g) {
      const double* vector = groups_[g].history.numbers() + (row + 1 - first_kept_) * stride_;
      std::copy_n(vector + phases.leaving(0), phases.states,
                  std::copy_n(vector, phases.states, &result(0, g)));
      top = std::max(top, log_scale(g) + (scaled ? 0 : largest(column_of(result, g))));
    }
    for (Index g = 0; g < result.cols(); ++g) {
      const double shift = log_scale(g) - top;
      if (scaled && shift < 0) scale(column_of(result, g), std::exp(shift));
      if (!scaled)
        for (double& entry : column_of(result, g)) entry = std::exp(entry + shift);
    }
    double total = 0;
    for (Index g = 0; g < result.cols(); ++g) total += sum({&result(0, g), phases.states});
    scale(result, 1 / total);
  }

 private:
  // Of history; more than 16 MB would not stay in any cache.
  static constexpr Index most_numbers = (16 << 20) / sizeof(Element);

  struct Group {
    PackRoom<P> history;
    Vector log_scales;  // at each rescaling, under one parameter set
    Matrix marks;       // of a sequence that is not kept whole: each block's first vector and scale
    ForwardSumsOf<P> sums{};
    std::array<double, width_of<P>> removed{};  // what bank() has taken from the sums
    std::array<double, width_of<P>> log_scale{};
  };

  /// Moves the running logs to doubles. Floats would lose digits after more than a block.
  void bank(Group& group) const {
    for (int set = 0; set < lanes_.sets(); ++set) {
      group.removed[set] += group.sums.removed[set];
      group.log_scale[set] += group.sums.log_scale[set];
    }
    group.sums.removed = group.sums.log_scale = P{};
  }

  /// Gives the table a block's densities as the recursion takes them, and returns the log of what
  /// was removed from them.
  double fill(Range block) {
    if constexpr (!single_precision<P>) {
      if (!lanes_.many()) return sum(densities.fill(block, arithmetic_, table_));
    }
    densities.fill_logs(block, table_);
    return 0;
  }

  /// The number of the last rescaling up to a row. Each block opens with one.
  [[nodiscard]] Index rescaling(Index row) const {
    const Index block = block_rows(lanes_);
    return row / block * (block / rescale_interval + 1) + row % block / rescale_interval;
  }

  ChainBlockOf<P> steps(std::size_t g, Range block) {
    ChainBlockOf<P> result = chains[g].enter(block);
    result.history = groups_[g].history.numbers() + (block.first - first_kept_) * stride_;
    return result;
  }

  ChainBlockOf<P> advance(std::size_t g, Range block, ForwardSumsOf<P>& sums) {
    const ChainBlockOf<P> input = steps(g, block);
    double* const log_scales =
        lanes_.many() ? nullptr : &groups_[g].log_scales[rescaling(block.first - first_kept_)];
    recursion().forward(input, table_.numbers(), sums, log_scales);
    return input;
  }

  /// Starts a block's history with the end of the block before.
  void pass_on(Group& group, Range block) {
    Element* const history = group.history.numbers();
    if (block.first > sequence_.first)
      std::copy_n(history + block_rows(lanes_) * stride_, width_, history);
    first_kept_ = block.first;
    if (memory_ == Memory::block) return;
    double* const mark = &group.marks(0, (block.first - sequence_.first) / block_rows(lanes_));
    std::copy_n(history, width_, mark);
    for (int set = 0; set < lanes_.sets(); ++set) mark[width_ + set] = group.sums.log_scale[set];
  }

  /// Groups are combined in log space, as a long track can favour one by any margin.
  void combine_groups(int set) {
    Outcome& outcome = outcomes_[set];
    outcome.exact = true;
    for (Index g = 0; g < std::ssize(groups_); ++g) {
      const ForwardSumsOf<P>& sums = groups_[g].sums;
      outcome.exact = outcome.exact && (arithmetic_ != Arithmetic::scaled || sums.exact(set));
      outcome.log_totals[g] = log_of(sums.total[set], arithmetic_);
      outcome.log_group_probabilities[g] =
          log_weights_[set][g] + groups_[g].log_scale[set] + outcome.log_totals[g];
    }
    outcome.log_likelihood =
        groups_[0].removed[set] + log_normalise(outcome.log_group_probabilities);
  }

  const PreparedData* problem_;
  Lanes lanes_;
  Memory memory_;
  Index width_;     // numbers in one forward vector
  Index stride_;    // and in a row of the history
  Index room_ = 0;  // rows of history
  Index first_kept_ = 0;
  bool whole_ = false;
  Matrix emission_;
  Arithmetic arithmetic_ = Arithmetic::scaled;
  Range sequence_;
  PackTableOf<P> table_;
  std::vector<Group> groups_;
  std::vector<Vector> log_weights_;
  std::vector<Outcome> outcomes_;
};

using Forward = ForwardOf<Pack>;

}  // namespace pugmark::detail
