#pragma once

#include <pugmark/detail/pass/chain_pass.hpp>
#include <pugmark/detail/pass/densities.hpp>
#include <pugmark/detail/pass/row_reader.hpp>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

/// State probabilities as the rows arrive, one at a time. push() allocates nothing. As it cannot
/// go back over the rows should anything underflow, it works in logs while any state is improbable.
class Filter {
 public:
  /// A stationary start that depends on covariates needs `first`: the first row, as push() takes
  /// it.
  explicit Filter(const Model& model, std::span<const double> first = {})
      : model_(model),
        reader_(model_),
        observations_(model_),
        densities_(model_, observations_, copies),
        table_(copies, 1, model.states()),
        terms_(model.transition().basis_size()),
        logs_(model.states()),
        probabilities_(model.states()),
        plain_history_(3 * Index{model.states()}),
        groups_(model.groups()) {
    model.require_values();
    prepare(first);
    make_tables();
    for (int set = 0; set < copies.sets(); ++set)
      densities_.load(set, model_.parameters().emission);
    densities_.begin();
    reset();
  }
  Filter(const Filter&) = delete;  // its parts point into each other
  Filter& operator=(const Filter&) = delete;
  ~Filter() = default;

  /// What a row holds, in order: the streams, then any trials, covariates and known state. A label
  /// is given as the index of its level, unless some term reads its column as a number.
  [[nodiscard]] const Names& columns() const { return reader_.columns(); }

  /// Takes the next row, in which any stream may be missing, and returns the state probabilities
  /// given all the rows so far. A row that is refused changes nothing.
  const Vector& push(std::span<const double> row) {
    reader_.read(row, rows_, observations_, terms_);
    if (!plain_ || !advance_plainly()) advance_in_logs();
    ++rows_;
    return probabilities_;
  }
  const Vector& push(std::initializer_list<double> row) {
    return push(std::span{row.begin(), row.size()});
  }

  [[nodiscard]] const Vector& probabilities() const { return probabilities_; }
  [[nodiscard]] const Vector& group_probabilities() const { return groups_; }
  /// The log-likelihood of the rows so far.
  [[nodiscard]] double log_likelihood() const { return log_likelihood_ + std::log(unlogged_); }

  /// Forgets the rows, to start on another individual.
  void reset() {
    history_.setConstant(-infinity);
    history_.row(0).setZero();
    groups_ = model_.parameters().group_weights;
    probabilities_.setZero();
    for (Index g = 0; g < groups_.size(); ++g) {
      scales_(g, 0) = std::log(groups_[g]);
      for (Index j = 0; j < logs_.size(); ++j)
        probabilities_[j] += groups_[g] * std::exp(initials_[g].at(0, j, 0));
    }
    log_likelihood_ = 0;
    unlogged_ = 1;
    rows_ = 0;
    plain_ = false;
  }

 private:
  static constexpr Lanes lanes = Lanes::one_set();
  // A row's values are written singly, and a pack that is read across them would wait for the
  // memory. So each is broadcast to a vector of equal sets, whose first the recursion reads.
  static constexpr Lanes copies = Lanes::many_sets();
  static constexpr double improbable = 1e-150;
  using Logs = detail::Semiring<detail::Arithmetic::log, double>;

  /// Takes the initial distributions and dwell times from a chain over the first row alone.
  void prepare(std::span<const double> first) {
    // The range cannot grow with the rows, so it covers bouts far rarer than any in real data.
    phases_ = {model_.states(), std::max(detail::ages_needed(model_, 2 * detail::max_ages),
                                         detail::ages_needed(model_, detail::max_ages / 2, 1e-60))};
    const bool stationary = model_.initial_kind() == Initial::Kind::stationary;
    if (stationary && !model_.transition().inputs().empty() && first.size() != columns().size())
      throw InputError("this model's start depends on its first row; give the filter that row: ",
                       quoted_list(columns()));
    if (stationary && model_.transition().cycle() && is_missing(model_.time_step))
      throw InputError(
          "a periodically stationary start needs the model's time_step; set it, or fit the model");
    const detail::PreparedData problem{
        chain_alone(stationary),
        reader_.as_tracks(stationary ? first : std::span<const double>{}),
        {.observed = false, .ages = phases_.ages}};
    for (int g = 0; g < model_.groups(); ++g) {
      detail::ChainPass chain{problem, g, lanes};
      chain.load(0, problem.point());
      chain.begin(detail::Arithmetic::log);
      initials_.push_back(chain.initials.distributions);
      dwells_.assign(chain.dwells.tables(), chain.dwells.tables() + phases_.entries());
    }
    history_.resize(2 * phases_.size() + phases_.states, model_.groups());
    scales_.resize(model_.groups(), 3);
  }

  /// The model without the effects, and unless `moving`, without the transitions' covariates.
  [[nodiscard]] Model chain_alone(bool moving) const {
    Model bare{model_.states(), model_.recursions(), model_.streams(),
               moving ? model_.transition() : model_.transition().with_terms({}),
               moving ? Initial{StationaryInitial{}} : Initial{}};
    bare.time_step = model_.time_step;
    detail::Parameters& own = bare.parameters();
    for (Index k = 0; const detail::Layout::Row& row : bare.layout().rows())
      own.emission.row(k++) = model_.get(row.column, row.name).transpose();
    own.initial = model_.parameters().initial;
    if (moving) own.logits = model_.parameters().logits;
    return bare;
  }

  /// A table of one matrix for each group, which takes the terms as they are.
  void make_tables() {
    const Index n = model_.states();
    const Index origins = model_.parameters().origins();
    design_.terms.setZero(1 + detail::DesignTerms::padding,
                          std::ssize(model_.transition().terms()));
    if (model_.transition().is_continuous()) design_.waits.resize(design_.terms.rows());
    for (const Matrix& logits : model_.standardised(model_.parameters().logits)) {
      Numbers point;
      for (Index move = 0; move < origins * n; ++move) {
        const detail::ConstSlice own = detail::column_of(logits, move);
        if (move / n != move % n) point.insert(point.end(), own.begin(), own.end());
      }
      tables_.push_back(model_.transition().rule().table({&design_, n, origins, copies, 1, 0, 0}));
      for (int set = 0; set < copies.sets(); ++set)
        tables_.back()->load(set, detail::to_vector(point));
    }
    if (!model_.transition().inputs().empty()) return;
    tables_[0]->fill({0, 1}, detail::Arithmetic::scaled);
    forgives_ = true;
    for (Index k = 0; k < n * n; ++k)
      forgives_ = forgives_ && tables_[0]->matrices.at(0, k, 0) > 1e-100;
  }

  /// Whether what may have underflowed from a vector with a total near 1 could never matter.
  [[nodiscard]] bool is_safe(detail::ConstSlice vector) const {
    return forgives_ ? detail::sum(vector) > improbable
                     : std::ranges::all_of(vector, [](double own) { return own > improbable; });
  }

  /// Readies the row's densities and matrices. Returns the log of what the densities are relative
  /// to.
  double fill(detail::Arithmetic arithmetic) {
    if (std::exchange(filled_in_, arithmetic) != arithmetic ||
        !model_.transition().inputs().empty()) {
      for (Index k = 0; k < design_.terms.cols(); ++k) design_.terms(0, k) = terms_[k];
      if (!design_.waits.empty()) design_.waits[0] = terms_[design_.terms.cols()];
      for (const auto& table : tables_) table->fill({0, 1}, arithmetic);
    }
    return densities_.fill({0, 1}, arithmetic, table_)[0];
  }

  /// Takes one group's recursion over the row.
  detail::ForwardSums step(detail::Arithmetic arithmetic, int group, double* history) {
    const std::int32_t move = rows_ == 0 ? ~0 : 0;
    const detail::ChainBlock steps{.phases = phases_,
                                   .rows = 1,
                                   .moves = &move,
                                   .matrices = tables_[group]->matrices.numbers(),
                                   .initials = initials_[group].numbers(),
                                   .dwells = dwells_.data(),
                                   .history = history};
    detail::ForwardSums sums;
    double log_scale = 0;
    model_.recursions()
        .choose(arithmetic, lanes)
        .forward(steps, table_.numbers(), sums, &log_scale);
    return sums;
  }

  /// False if a state came near to underflow. The vector before the row is then ready in logs.
  bool advance_plainly() {
    const Index n = probabilities_.size();
    const double removed = fill(detail::Arithmetic::scaled);
    for (Index j = 0; j < n; ++j) plain_history_[j] = probabilities_[j];
    const detail::ForwardSums sums = step(detail::Arithmetic::scaled, 0, plain_history_.data());
    const double* const after = &plain_history_[2 * n];
    if (!is_safe({after, n})) {
      for (Index j = 0; j < n; ++j) history_(j, 0) = std::log(probabilities_[j]);
      scales_(0, 0) = 0;
      return false;
    }
    for (Index j = 0; j < n; ++j) probabilities_[j] = after[j] / sums.total[0];
    log_likelihood_ += removed + sums.log_scale[0];
    unlogged_ *= sums.total[0];
    if (unlogged_ < improbable || unlogged_ > 1 / improbable)
      log_likelihood_ += std::log(std::exchange(unlogged_, 1));
    return true;
  }

  void advance_in_logs() {
    const double removed = fill(detail::Arithmetic::log);
    for (int g = 0; g < model_.groups(); ++g) {
      const detail::ForwardSums sums = step(detail::Arithmetic::log, g, &history_(0, g));
      scales_(g, 1) = scales_(g, 0) + sums.log_scale[0];
      scales_(g, 2) = sums.total[0];
    }
    const Index after = phases_.size() + phases_.states;
    logs_.setConstant(-infinity);
    for (Index g = 0; g < groups_.size(); ++g) {
      for (Index j = 0; j < logs_.size(); ++j)
        logs_[j] = Logs::plus(logs_[j], scales_(g, 1) + history_(after + j, g));
    }
    const double total = detail::log_normalise(logs_);
    if (!std::isfinite(total))
      throw InputError("row ", rows_ + 1, " has probability 0 under this model; make it missing");
    for (Index g = 0; g < groups_.size(); ++g) {
      history_.col(g).head(phases_.size()) = history_.col(g).segment(after, phases_.size());
      groups_[g] = std::exp(scales_(g, 1) + scales_(g, 2) - total);
    }
    scales_.col(0) = scales_.col(1).array() - total;
    for (Index j = 0; j < logs_.size(); ++j) probabilities_[j] = std::exp(logs_[j]);
    log_likelihood_ += removed + total;
    plain_ = model_.groups() == 1 && phases_.ages == 0 && is_safe(probabilities_);
  }

  Model model_;
  detail::RowReader reader_;
  detail::Observations observations_;
  detail::Densities densities_;
  detail::PackTable table_;
  detail::DesignTerms design_;
  std::vector<std::unique_ptr<detail::TransitionTable>> tables_;
  std::optional<detail::Arithmetic> filled_in_;
  Vector terms_;
  Vector logs_;
  Vector probabilities_;
  Vector plain_history_;
  Vector groups_;
  detail::Phases phases_;
  std::vector<detail::PackTable> initials_;
  Numbers dwells_;
  Matrix history_;  // per group: the vector before a row, its densities, and the vector after
  Matrix scales_;   // per group, in logs: what the vector before and after stand for, and the
                    // latter's total
  double log_likelihood_ = 0;
  double unlogged_ = 1;  // a further factor of the likelihood
  Index rows_ = 0;
  bool forgives_ = false;  // every state can follow every other, in every row
  bool plain_ = false;     // whether the probabilities hold all that is known, and not the history
};

}  // namespace pugmark::inline PUGMARK_ISA
