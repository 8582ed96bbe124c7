#pragma once

#include <pugmark/detail/chain/transition_table.hpp>

#include <memory>
#include <string>
#include <utility>

namespace pugmark::detail {

/// The part of a chain policy that turns linear predictors into probabilities, with its type
/// erased. Coefficients come as in Parameters::logits: a column for each move, from * states + to.
class Rule {
 public:
  struct Description {
    std::string name = "logit";
    std::string predictor = "logit";  ///< what tables call one
    bool memoryless = false;          ///< every state has the first one's row
    bool symmetric = true;            ///< it treats all states alike, so they may be sorted
    bool softmax = true;              ///< its predictors are log odds
    bool rates = false;               ///< they are log rates, in continuous time

    /// Whether it is the default, which goes without saying.
    [[nodiscard]] bool is_logit() const { return softmax && !memoryless; }
  };

  explicit Rule(Description description) : about(std::move(description)) {}
  Rule(const Rule&) = delete;
  Rule& operator=(const Rule&) = delete;
  virtual ~Rule() = default;

  const Description about;

  /// Makes a table for a pass, which needs the matrices of blocks of rows and their gradient.
  [[nodiscard]] virtual std::unique_ptr<TransitionTable> table(const TableShape& shape) const = 0;
  /// The same in single precision, if it has one. Without, a search scouts in double.
  [[nodiscard]] virtual std::unique_ptr<TransitionTableOf<FloatPack>> float_table(
      const TableShape& /*shape*/) const {
    return nullptr;
  }

  /// For one row: replaces each origin's column of predictors by its probabilities.
  virtual void to_probabilities(Matrix& moves, double wait) const = 0;

  /// The predictor of one destination that gives an origin these probabilities.
  [[nodiscard]] virtual double predictor_of(const Numbers& /*probabilities*/, Index /*from*/,
                                            Index /*to*/) const {
    throw InputError("the ", about.name,
                     " chain takes no probabilities; give set_logits() its predictors");
  }

  /// Whether a move to another state has a predictor at all.
  [[nodiscard]] virtual bool has_predictor(Index /*from*/, Index /*to*/, Index /*states*/) const {
    return true;
  }

  /// The destination whose predictor is held at 0, as the others are measured from it.
  [[nodiscard]] virtual Index reference(const Matrix& /*coefficients*/, Index /*states*/,
                                        Index from) const {
    return from;
  }

  /// Makes the coefficients that are no parameters 0, and leaves the probabilities as they were.
  virtual void standardise(Matrix& coefficients, Index states, Index /*intercepts*/) const {
    for (Index move = 0; move < coefficients.cols(); ++move) {
      if (!has_predictor(move / states, move % states, states))
        set_all(column_of(coefficients, move), 0);
    }
  }

  /// Throws unless an origin's row is a distribution, in which `forbidden`, if any, can be 0.
  virtual void check(Index /*states*/, Index /*from*/, Index /*forbidden*/) const {}
};

/// A rule under which each origin's probabilities depend on its own predictors alone.
class RowRule : public Rule {
 public:
  using Rule::Rule;

  /// Replaces an origin's predictors by its log probabilities.
  virtual void log_row(Index from, Vector& row) const = 0;

  void to_probabilities(Matrix& moves, double /*wait*/) const final {
    Vector row(moves.rows());
    for (Index from = 0; from < moves.cols(); ++from) {
      assign(row, column_of(moves, from));
      log_row(about.memoryless ? 0 : from, row);
      for (Index to = 0; to < row.size(); ++to) moves(to, from) = std::exp(row[to]);
    }
  }
};

/// Makes one destination's logits 0 for an origin, which leaves a softmax as it was.
inline void rebase(Matrix& logits, Index states, Index from, Index reference) {
  const Vector base = to_vector(column_of(logits, from * states + reference));
  for (Index to = 0; to < states; ++to) add_scaled(column_of(logits, from * states + to), -1, base);
}

}  // namespace pugmark::detail
