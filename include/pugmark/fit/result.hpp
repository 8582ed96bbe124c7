#pragma once

#include <pugmark/model/hmm.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

enum class Status : std::uint8_t {
  converged,
  iteration_limit,
  cancelled,
  as_smaller_model,  ///< in a selection: every better fit collapsed, so a nested one stands in
  collapsed,         ///< a state shrank onto one value, where the likelihood has no bound
  unvisited_state,   ///< no row visits a state, so its parameters mean nothing
  failed,            ///< the likelihood or its gradient is not finite
};

using pugmark::to_text;

inline std::string_view to_text(Status status) {
  switch (status) {
    case Status::converged:
      return "converged";
    case Status::iteration_limit:
      return "iteration limit";
    case Status::cancelled:
      return "cancelled";
    case Status::as_smaller_model:
      return "as a smaller model";
    case Status::collapsed:
      return "collapsed";
    case Status::unvisited_state:
      return "unvisited state";
    case Status::failed:
      break;
  }
  return "failed";
}

struct Maximum {
  double log_likelihood = -infinity;
  int fits = 0;  ///< how many ended there
};

/// What a search saw. Fits that are not counted otherwise were dropped early, as hopeless.
struct Evidence {
  int fits = 0;
  int reached_best = 0;
  int collapsed = 0;
  std::vector<Maximum> other_maxima;  ///< from the best
};

/// A smooth in one state or transition.
struct FittedSmooth {
  std::string label;
  double penalty = missing;
  double effective_parameters = missing;

  /// The standard deviation of its coefficients; for a random intercept, between individuals on the
  /// link scale.
  [[nodiscard]] double sd() const { return 1 / std::sqrt(penalty); }
};

/// Of a model that is the mean of fits to imputed tracks.
struct Pooling {
  int draws = 0;  ///< 0 for any other model
  int fits = 0;   ///< those of the draws' fits that converged
  double first_log_likelihood =
      missing;  ///< the model's on the first draw, which identifies the data
};

/// How a fit went.
struct FitSummary {
  double log_likelihood = -infinity;
  double free_parameters = 0;  ///< in which a smooth counts for its effective parameters
  Index observed_rows = 0;     ///< rows with a value in at least one stream: the n of BIC
  int iterations = 0;
  Status status = Status::failed;
  std::string message;  ///< unless it converged, what happened and what to try
  Evidence evidence;
  std::vector<FittedSmooth> smooths{};
  /// The transitions (from, to) whose logits run to infinity at this maximum. The likelihood has
  /// reached its limit, but those coefficients are only where the fit stopped.
  std::vector<std::array<int, 2>> runaway_logits{};
  Pooling pooling{};  ///< under which the log-likelihood is the fits' mean

  [[nodiscard]] bool converged() const { return status == Status::converged; }
  /// Whether its likelihood is that of a sound model, converged or not.
  [[nodiscard]] bool usable() const {
    return status != Status::collapsed && status != Status::failed;
  }
  [[nodiscard]] double aic() const { return 2 * free_parameters - 2 * log_likelihood; }
  [[nodiscard]] double bic() const {
    return std::log(static_cast<double>(observed_rows)) * free_parameters - 2 * log_likelihood;
  }
};

template <AnyModel M = Model>
struct Fitted : FitSummary {
  M model;  ///< states that no constraint names are in order of the first stream's mean
};

namespace detail {

/// The algorithms work on Model; this gives their result the caller's type again.
template <AnyModel M>
Fitted<M> as_type_of(M model, Fitted<> fitted) {
  static_cast<Model&>(model) = std::move(fitted.model);
  return {std::move(static_cast<FitSummary&>(fitted)), std::move(model)};
}

}  // namespace detail

}  // namespace pugmark::inline PUGMARK_ISA
