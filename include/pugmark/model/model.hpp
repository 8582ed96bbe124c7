#pragma once

#include <pugmark/emission/stream.hpp>
#include <pugmark/model/parameters.hpp>
#include <pugmark/numeric/recursion.hpp>
#include <pugmark/transition/initial.hpp>
#include <pugmark/transition/transition.hpp>

#include <algorithm>
#include <numeric>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pugmark {

inline constexpr int max_groups = 64;

/// A hidden Markov model as the algorithms see it: its policies behind their block interfaces, and
/// its parameters. Hmm builds one from policy types.
class Model {
 public:
  Model(int states, const Recursions& recursions, Streams streams, Transition transition,
        const Initial& initial)
      : recursions_(&recursions),
        streams_(std::move(streams)),
        transition_(std::move(transition)),
        initial_(initial.kind) {
    if (states < 1 || states > max_states) {
      throw InputError("a model cannot have ", states, " states; choose 1 to ", max_states);
    }
    index_streams();
    // A mixture's first row follows its own weights.
    if (transition_.memoryless() && initial_ == Initial::Kind::estimated) {
      initial_ = Initial::Kind::stationary;
    }
    const Index origins = transition_.memoryless() ? 1 : states;
    parameters_ = {Matrix::Constant(offsets_.back(), states, not_a_number),
                   {Matrix::Zero(std::ssize(transition_.terms()), origins * states)},
                   Vector::Constant(states, 1.0 / states),
                   Vector::Ones(1)};
    fixed_.resize(offsets_.back());
    if (initial_ == Initial::Kind::fixed) set_initial(initial.probabilities);
  }

  [[nodiscard]] int states() const { return static_cast<int>(parameters_.states()); }
  [[nodiscard]] int groups() const { return static_cast<int>(parameters_.logits.size()); }
  [[nodiscard]] const Streams& streams() const { return streams_; }
  [[nodiscard]] const Transition& transition() const { return transition_; }
  [[nodiscard]] Initial::Kind initial_kind() const { return initial_; }
  [[nodiscard]] const Recursions& recursions() const { return *recursions_; }
  [[nodiscard]] const Parameters& parameters() const { return parameters_; }
  /// Unchecked access, for algorithms.
  Parameters& parameters() { return parameters_; }

  /// How far a periodic policy's time advances per row. Fitting records it; until then it is
  /// missing, and taken from the tracks at hand.
  double time_step = missing;

  /// Sets an emission parameter: one value for each state, or one for all.
  void set(std::string_view column, std::string_view parameter, const std::vector<double>& values) {
    const auto [row, link] = locate(column, parameter);
    if (values.size() != 1) expect_size(concatenate("'", parameter, "'"), values, states());
    for (int state = 0; state < states(); ++state) {
      const double value = values[values.size() == 1 ? 0 : state];
      if (const auto range = violated_range(link, value); !range.empty()) {
        throw InputError("stream '", column, "', state ", state + 1, ": ", parameter, " is ", value,
                         " and must be ", range);
      }
      parameters_.emission(row, state) = link == Link::angle ? wrap_angle(value) : value;
    }
  }

  /// Sets an emission parameter, and keeps it out of fitting and of the count of free parameters.
  void fix(std::string_view column, std::string_view parameter, const std::vector<double>& values) {
    set(column, parameter, values);
    fixed_[locate(column, parameter).first] = true;
  }

  [[nodiscard]] Vector get(std::string_view column, std::string_view parameter) const {
    return parameters_.emission.row(locate(column, parameter).first).transpose();
  }

  /// Sets the coefficients of transition().terms() for one transition. An intercept of minus
  /// infinity makes it impossible.
  void set_logits(int from, int to, const std::vector<double>& coefficients, int group = 0) {
    const Index column = logit_column(from, to, group);
    const std::string what = concatenate("the transition from state ", from + 1, " to ", to + 1);
    expect_size(what, coefficients, std::ssize(transition_.terms()));
    for (Index k = 0; const double value : coefficients) {
      const bool forbids = value == -infinity && k < transition_.intercepts();
      if (from == to ? value != 0 : !std::isfinite(value) && !forbids) {
        throw InputError(
            what, ": the logit of '", transition_.terms()[k], "' is ", value,
            from == to ? ", but the diagonal is the reference, 0" : " and must be finite");
      }
      parameters_.logits[group](k++, column) = std::max(value, impossible_logit);
    }
  }

  [[nodiscard]] Vector logits(int from, int to, int group = 0) const {
    const Index column = logit_column(from, to, group);
    return parameters_.logits[group].col(column).unaryExpr(
        [](double logit) { return is_impossible(logit) ? -infinity : logit; });
  }

  /// Sets transitions that no covariate changes, from their probabilities row by row.
  void set_transition_matrix(const std::vector<std::vector<double>>& rows, int group = 0) {
    expect_size("the transition matrix", rows, parameters_.origins());
    for (int from = 0; from < std::ssize(rows); ++from) {
      expect_distribution(concatenate("row ", from + 1, " of the transition matrix"), rows[from],
                          states());
      const double stay = std::max(rows[from][from], std::numeric_limits<double>::min());
      for (int to = 0; to < states(); ++to) {
        std::vector<double> coefficients(transition_.terms().size());
        const double logit = to == from ? 0 : std::log(rows[from][to] / stay);
        std::fill_n(coefficients.begin(), transition_.intercepts(), logit);
        set_logits(from, to, coefficients, group);
      }
    }
  }

  /// The transition matrix into a row with these values of transition().covariates().
  [[nodiscard]] Matrix transition_matrix(const std::vector<double>& covariates = {},
                                         int group = 0) const {
    expect_size(concatenate("the covariates ", quoted_list(transition_.covariates())), covariates,
                std::ssize(transition_.covariates()));
    const Vector terms = transition_.basis(to_vector(covariates), [](Index) { return "as given"; });
    Matrix matrix(states(), states());
    Vector row(states());
    for (int from = 0; from < states(); ++from) {
      for (int to = 0; to < states(); ++to) {
        const Index column = logit_column(transition_.memoryless() ? 0 : from, to, group);
        row[to] = parameters_.logits[group].col(column).dot(terms);
      }
      matrix.row(from) = softmax(row).transpose();
    }
    return matrix;
  }

  void set_initial(const std::vector<double>& probabilities) {
    if (initial_ == Initial::Kind::stationary) {
      throw InputError("this model's initial distribution is stationary; choose FixedInitial");
    }
    expect_distribution("the initial distribution", probabilities, states());
    parameters_.initial = to_vector(probabilities);
  }

  /// Lets individuals fall into hidden groups, each with its own transitions: discrete random
  /// effects. They start with equal weights and the first group's transitions.
  void set_groups(int count) {
    if (count < 1 || count > max_groups)
      throw InputError("a model cannot have ", count, " groups; choose 1 to ", max_groups);
    parameters_.logits.assign(count, Matrix{parameters_.logits.front()});
    parameters_.group_weights = Vector::Constant(count, 1.0 / count);
  }

  void set_group_weights(const std::vector<double>& weights) {
    expect_distribution("the weights of the groups", weights, groups());
    parameters_.group_weights = to_vector(weights);
  }

  /// A stream's first row in parameters().emission.
  [[nodiscard]] Index offset(std::size_t stream) const { return offsets_[stream]; }
  /// One state's parameters for a stream, as Stream's functions take them.
  [[nodiscard]] const double* values(std::size_t stream, int state) const {
    return &parameters_.emission(offsets_[stream], state);
  }
  [[nodiscard]] bool is_fixed(Index row) const { return fixed_[row]; }
  [[nodiscard]] bool has_values() const { return !parameters_.emission.hasNaN(); }

  /// Unsets the emission parameters that are not fixed, so that a fit starts from the data alone.
  void forget_values() {
    for (Index row = 0; row < parameters_.emission.rows(); ++row) {
      if (!fixed_[row]) parameters_.emission.row(row).setConstant(not_a_number);
    }
  }

  /// Throws unless every emission parameter has a value.
  void require_values() const {
    for (std::size_t s = 0; s < streams_.size(); ++s) {
      for (Index row = offsets_[s]; const Parameter& parameter : streams_[s]->about.parameters) {
        if (!parameters_.emission.row(row++).hasNaN()) continue;
        throw InputError("stream '", streams_[s]->about.column, "' has no value for '",
                         parameter.name, "'; set it, or fit the model first");
      }
    }
  }

  [[nodiscard]] std::size_t stream_index(std::string_view column) const {
    Names columns;
    for (const auto& stream : streams_) {
      if (stream->about.column == column) return columns.size();
      columns.push_back(stream->about.column);
    }
    throw InputError("the model has no stream '", column, "'; it has ", quoted_list(columns));
  }

 private:
  void index_streams() {
    if (streams_.empty()) throw InputError("a model needs at least one stream");
    for (std::size_t s = 0; s < streams_.size(); ++s) {
      if (const auto& column = streams_[s]->about.column; stream_index(column) != s) {
        throw InputError("column '", column, "' is in two streams; give it one family");
      }
      offsets_.push_back(offsets_.back() + streams_[s]->size());
    }
  }

  [[nodiscard]] std::pair<Index, Link> locate(std::string_view column,
                                              std::string_view name) const {
    const std::size_t stream = stream_index(column);
    Names names;
    for (const Parameter& parameter : streams_[stream]->about.parameters) {
      if (parameter.name == name) return {offsets_[stream] + std::ssize(names), parameter.link};
      names.emplace_back(parameter.name);
    }
    throw InputError("stream '", column, "' has no parameter '", name, "'; it has ",
                     quoted_list(names));
  }

  [[nodiscard]] Index logit_column(int from, int to, int group) const {
    const auto expect = [](std::string_view what, int index, Index count) {
      if (index >= 0 && index < count) return;
      throw InputError("the index `", what, "` is ", index, "; in this model it runs from 0 to ",
                       count - 1);
    };
    expect("from", from, parameters_.origins());
    expect("to", to, states());
    expect("group", group, groups());
    return Index{from} * states() + to;
  }

  template <class T>
  static void expect_size(const std::string& what, const std::vector<T>& values, Index size) {
    if (std::ssize(values) == size) return;
    throw InputError(what, ": ", values.size(), " values were given where ", size, " are needed");
  }

  static void expect_distribution(const std::string& what, const std::vector<double>& values,
                                  Index size) {
    expect_size(what, values, size);
    const Vector given = to_vector(values);
    if (given.minCoeff() >= 0 && std::abs(given.sum() - 1) < 1e-6) return;
    throw InputError(what, " sums to ", given.sum(), " and its least value is ", given.minCoeff(),
                     "; give probabilities that sum to 1");
  }

  const Recursions* recursions_;
  Streams streams_;
  Transition transition_;
  Initial::Kind initial_;
  std::vector<Index> offsets_{0};
  std::vector<bool> fixed_;
  Parameters parameters_;
};

}  // namespace pugmark
