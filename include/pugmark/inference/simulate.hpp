#pragma once

#include <pugmark/inference/chain.hpp>
#include <pugmark/model/hmm.hpp>

#include <cstdint>
#include <utility>
#include <vector>

namespace pugmark {

struct Simulation {
  Tracks tracks;
  std::vector<int> states;  ///< per row
  std::vector<int> groups;  ///< per individual
};

namespace detail {

inline void draw_observations(const Model& model, const std::vector<int>& path, Random& random,
                              Tracks& tracks) {
  for (std::size_t s = 0; const auto& stream : model.streams()) {
    Numbers values(path.size());
    for (const auto row : tracks.order())
      values[row] = stream->sample(random, model.values(s, path[row]));
    tracks.set({stream->about.column, std::move(values)});
    ++s;
  }
}

inline Simulation simulate(const Model& model, const Tracks& layout, std::uint64_t seed) {
  const Problem problem{model, layout, false};
  const Vector point = problem.point();
  std::vector<Chain> chains;
  for (int group = 0; group < model.groups(); ++group) {
    chains.emplace_back(problem, group, Lanes::one_set()).load(0, point);
    chains.back().begin(Arithmetic::scaled);
  }
  Random random{seed};
  Simulation result{layout, std::vector<int>(layout.rows()),
                    std::vector<int>(layout.individuals().size())};
  Vector next(model.states());
  for (int s = 0, state = 0; const Range sequence : problem.sequences) {
    const int group = model.groups() == 1
                          ? 0
                          : result.groups[s++] = random.choose(model.parameters().group_weights);
    each_block(sequence, Lanes::one_set(), [&](Range block) {
      chains[group].enter(block);
      for (Index row = block.first; row < block.end(); ++row) {
        for (Index to = 0; to < next.size(); ++to)
          next[to] = chains[group].probability(row, state, to);
        result.states[layout.order()[row]] = state = random.choose(next);
      }
    });
  }
  draw_observations(model, result.states, random, result.tracks);
  return result;
}

}  // namespace detail

/// Simulated tracks with the rows, keys and covariates of `layout`, and a value in every stream.
template <AnyModel M>
Simulation simulate(const M& model, const Tracks& layout, std::uint64_t seed) {
  if constexpr (requires { typename M::Emission; }) {
    static_assert(can_sample<typename M::Emission>,
                  "to simulate, every emission family needs `sample(random, parameters)`");
  }
  return detail::simulate(model, layout, seed);
}

/// A layout for simulation: tracks of these lengths, with the columns `id` (from 1) and `hour`
/// (0 to 23 and round again).
inline Tracks hourly_tracks(const std::vector<Index>& lengths) {
  Numbers id;
  Numbers hour;
  for (double track = 1; const Index length : lengths) {
    for (Index row = 0; row < length; ++row) {
      id.push_back(track);
      hour.push_back(static_cast<double>(row % 24));
    }
    ++track;
  }
  return Tracks{Table{{"id", std::move(id)}, {"hour", std::move(hour)}}, {.id = "id"}};
}

}  // namespace pugmark
