#pragma once

#include <pugmark/detail/search/refit.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

// Zero masses that never rise with a state's mean. At such a maximum, neighbouring states either
// are in order or have one mass, so violators are pooled as in isotonic regression.

namespace pugmark::detail {

/// The zero mass of one stream.
struct ZeroMass {
  std::size_t stream;
  Index row;
  std::string column;

  static constexpr std::string_view name = "zero_mass";

  /// The states, from the lowest mean of this stream to the highest.
  [[nodiscard]] std::vector<int> states_by_mean(const Model& model) const {
    Numbers means;
    for (int state = 0; state < model.states(); ++state)
      means.push_back(model.streams()[stream]->mean(model.values(stream, state)));
    return sort_order(means);
  }

  /// Two neighbours of which the faster has more zeros, by over a hundredth of a row.
  [[nodiscard]] std::optional<std::array<int, 2>> violators(const Fitted<>& fitted) const {
    const std::vector<int> order = states_by_mean(fitted.model);
    const Matrix& values = fitted.model.parameters().emission;
    for (std::size_t k = 1; k < order.size(); ++k) {
      if ((values(row, order[k]) - values(row, order[k - 1])) *
              static_cast<double>(fitted.observed_rows) >
          0.01)
        return std::array{order[k - 1], order[k]};
    }
    return std::nullopt;
  }
};

/// The zero masses that the model leaves free in every state and row.
inline std::vector<ZeroMass> free_zero_masses(const Model& model) {
  const Layout& layout = model.layout();
  std::vector<ZeroMass> masses;
  for (std::size_t s = 0; s < model.streams().size(); ++s) {
    const auto& about = model.streams()[s]->about;
    const Index row = layout.find(about.column, ZeroMass::name);
    const auto acts_on_it = [&](const Effect& effect) { return layout.base_row(effect) == row; };
    if (row >= 0 && about.support == Support::positive_or_zero && !model.is_constrained(row) &&
        std::ranges::none_of(layout.effects(), acts_on_it))
      masses.push_back({s, row, about.column});
  }
  return masses;
}

inline Fitted<> pool_violators(Fitted<> fitted, const std::vector<ZeroMass>& masses,
                               const Tracks& tracks, const LocalOptions& options) {
  for (auto mass = masses.begin(); mass != masses.end() && fitted.usable();) {
    const auto pair = mass->violators(fitted);
    if (!pair) {
      ++mass;
      continue;
    }
    Model start = fitted.model;
    Matrix& values = start.parameters().emission;
    const double middle = (values(mass->row, (*pair)[0]) + values(mass->row, (*pair)[1])) / 2;
    start.share(mass->column, ZeroMass::name, {(*pair)[0], (*pair)[1]});
    for (int state = 0; state < start.states(); ++state) {
      if (start.leader(mass->row, state) == start.leader(mass->row, (*pair)[0]))
        values(mass->row, state) = middle;
    }
    fitted = climb_after(fitted, start, tracks, options);
    mass = masses.begin();
  }
  return fitted;
}

/// Frees the masses of a fit in which all states share them, and climbs to where the slower have
/// more.
inline Fitted<> release_masses(const Fitted<>& shared, const std::vector<ZeroMass>& masses,
                               const Tracks& tracks, const LocalOptions& options) {
  Model start = shared.model;
  for (const ZeroMass& mass : masses) {
    start.release(mass.column, ZeroMass::name);
    for (double share = 1; const int state : mass.states_by_mean(start))
      start.parameters().emission(mass.row, state) *= std::exchange(share, 0.1);
  }
  return pool_violators(climb_after(shared, start, tracks, options), masses, tracks, options);
}

/// `search(model)`, with ordered zero masses if the options ask for them.
inline Fitted<> with_ordered_zeros(const Model& model, const Tracks& tracks,
                                   const FitOptions& options,
                                   FunctionRef<Fitted<>(const Model&)> search) {
  Fitted<> free = search(model);
  if (!options.ordered_zeros || !free.usable() || free.status == Status::cancelled) return free;
  const std::vector<ZeroMass> masses = free_zero_masses(model);
  Fitted<> best = pool_violators(free, masses, tracks, local_options(options));
  // No ordered maximum is higher than the free one, so little can be gained after a small loss.
  if (best.status == Status::cancelled ||
      (best.usable() && best.log_likelihood > free.log_likelihood - 2))
    return best;

  // The zeros have shaped the states, so these are searched for again without their pull.
  Model neutral = model;
  for (const ZeroMass& mass : masses) neutral.share(mass.column, ZeroMass::name);
  const auto offer = [&](Fitted<> other) {
    if (!best.usable() || (other.usable() && other.log_likelihood > best.log_likelihood + 1e-6))
      best = std::move(other);
  };
  const Fitted<> shared = search(neutral);
  offer(shared);
  if (shared.converged()) offer(release_masses(shared, masses, tracks, local_options(options)));
  return best;
}

}  // namespace pugmark::detail
