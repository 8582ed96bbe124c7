#pragma once

#include <pugmark/detail/search/search.hpp>

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

// Starts are drawn from a sample of the rows, so a rare behaviour may be in none of them. It shows
// as a stretch of rows that a state of its own would explain far better than any that was found.

namespace pugmark::detail {

/// Fits one state to stretches of a fixed length.
class StretchFit {
 public:
  StretchFit(const Problem& problem, const Matrix& emission, Index length)
      : problem_(&problem),
        emission_(&emission),
        densities_(problem.model, problem.observations, lanes),
        table_(lanes, length, problem.model.states()),
        weights_(length, 1) {
    densities_.load(0, emission);
    densities_.begin();
    features_.reserve(problem.observations.features.size());  // the fits point to them
    for (std::size_t s = 0; const Matrix& all : problem.observations.features) {
      features_.emplace_back().setConstant(length + pack_width, all.cols(), missing);
      fits_.emplace_back(problem.model, s++, features_.back());
    }
  }

  Vector state;  ///< as a column of Parameters::emission

  /// Fits `state` to the stretch from this row. Returns its gain in log density on giving each row
  /// whichever of the model's states suits it best.
  double operator()(Index first) {
    state = to_vector(column_of(*emission_, 0));
    double gain = -sum(densities_.fill({first, std::ssize(weights_)}, Arithmetic::log, table_));
    for (std::size_t s = 0; s < fits_.size(); ++s) {
      for (Index k = 0; k < features_[s].cols(); ++k)
        std::copy_n(&problem_->observations.features[s](first, k), weights_.size(),
                    &features_[s](0, k));
      double* const own = &state[problem_->model.offset(s)];
      fits_[s].maximise(weights_.data(), own, 1);
      gain += fits_[s].log_likelihood(own);
    }
    return std::isfinite(gain) ? gain : -infinity;
  }

 private:
  static constexpr Lanes lanes = Lanes::one_set();

  const Problem* problem_;
  const Matrix* emission_;
  Densities densities_;
  PackTable table_;
  Numbers weights_;
  std::vector<Matrix> features_;
  std::vector<WeightedFit> fits_;
};

/// A state for each of the stretches of this length that the model explains worst, if that is
/// worse than chance allows.
inline std::vector<Vector> missed_states(const Problem& problem, const Matrix& emission,
                                         Index length, int threads) {
  constexpr std::size_t most = 2;
  constexpr Index batch = 512;
  Numbers gains(problem.rows() / length);
  parallel_for((std::ssize(gains) + batch - 1) / batch, threads, [&](Index item, int /*worker*/) {
    StretchFit fit{problem, emission, length};
    for (Index k = item * batch; k < std::min(std::ssize(gains), (item + 1) * batch); ++k)
      gains[k] = fit(k * length);
  });
  double by_chance = 5 + std::log(std::ssize(gains) + 1);
  for (const auto& stream : problem.model.streams()) by_chance += stream->size();
  std::vector<Vector> states;
  StretchFit fit{problem, emission, length};
  while (states.size() < std::min(most, gains.size())) {
    const auto worst = std::ranges::max_element(gains);
    if (std::exchange(*worst, -infinity) < by_chance) break;
    fit((worst - gains.begin()) * length);
    states.push_back(fit.state);
  }
  return states;
}

/// `best` with one of its states replaced by a rare one that lasts about `length` rows.
inline GivenStart with_rare_state(const Problem& problem, Parameters best, int replaced,
                                  const Vector& state, Index length) {
  const Model& model = problem.model;
  const Index n = model.states();
  lift_constraints(best, problem.design.baseline);
  set_all(column_of(best.emission, replaced), 0);  // its effects
  for (std::size_t s = 0; s < model.streams().size(); ++s)
    std::copy_n(&state[model.offset(s)], model.streams()[s]->size(),
                &best.emission(model.offset(s), replaced));
  Starts::set_dwell(model, best, replaced, static_cast<double>(length));
  for (Matrix& logits : best.logits) {
    for (Index move = 0; move < logits.cols(); ++move) {
      const bool enters = move % n == replaced;
      if (enters == (move / n == replaced)) continue;
      set_all(column_of(logits, move), 0);
      std::fill_n(&logits(0, move), model.transition().intercepts(),
                  problem.design.baseline - std::log(enters ? problem.rows() : length));
    }
  }
  open_boundaries(model, best);
  impose_constraints(model, best);
  return {std::move(best)};
}

/// Goes on from the rows that the best maximum explains worst, for as long as that finds a better.
inline Findings search_rare_states(const Problem& problem, const CollapseRule& rule,
                                   const Tracks& tracks, const FitOptions& options,
                                   Findings found) {
  const int states = problem.model.states();
  for (int round = 1; round < states && found.maxima.size() > 0 && !found.cancelled; ++round) {
    const double before = found.maxima.value(0);
    const Parameters best = problem.coordinates.parameters(found.maxima.entries().front().point);
    std::vector<GivenStart> given_starts;
    for (const Index length : {longest_block, longest_block / 8}) {
      for (const Vector& state : missed_states(problem, best.emission, length, options.threads)) {
        for (int replaced = 0; replaced < states; ++replaced)
          given_starts.push_back(with_rare_state(problem, best, replaced, state, length));
      }
    }
    if (given_starts.empty()) break;
    found =
        Search{problem, rule, tracks, options}.resume(std::move(found), std::move(given_starts));
    if (found.maxima.value(0) < before + 1) break;
  }
  return found;
}

}  // namespace pugmark::detail
