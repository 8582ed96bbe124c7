#pragma once

#include <pugmark/inference/chain.hpp>
#include <pugmark/model/hmm.hpp>

#include <cstdint>
#include <utility>
#include <vector>

namespace pugmark {

struct Hidden {
  std::vector<int> states;  ///< per row
  std::vector<int> groups;  ///< per individual
};

struct Simulation : Hidden {
  Tracks tracks;
};

namespace detail {

inline Hidden draw_states(const Problem& problem, const Tracks& layout, Random& random) {
  const Model& model = problem.model;
  std::vector<Chain> chains;
  for (int group = 0; group < model.groups(); ++group) {
    chains.emplace_back(problem, group, Lanes::one_set()).load(0, problem.point());
    chains.back().begin(Arithmetic::scaled);
  }
  Hidden hidden{std::vector<int>(layout.rows()), std::vector<int>(layout.individuals().size())};
  Vector next(model.states());
  for (int s = 0, state = 0; const Range sequence : problem.sequences) {
    int group = 0;
    if (model.groups() > 1)
      hidden.groups[s++] = group = random.choose(model.parameters().group_weights);
    each_block(sequence, Lanes::one_set(), [&](Range block) {
      chains[group].enter(block);
      for (Index row = block.first; row < block.end(); ++row) {
        for (Index to = 0; to < next.size(); ++to)
          next[to] = chains[group].probability(row, state, to);
        hidden.states[layout.order()[row]] = state = random.choose(next);
      }
    });
  }
  return hidden;
}

inline Numbers draw_stream(const Model& model, std::size_t stream, const Tracks& layout,
                           const std::vector<int>& states, Random& random) {
  Numbers values(states.size());
  for (const auto row : layout.order())
    values[row] = model.streams()[stream]->sample(random, model.values(stream, states[row]));
  return values;
}

}  // namespace detail

/// Simulated tracks with the rows, keys and covariates of `layout`, and a value in every stream.
template <AnyModel M>
Simulation simulate(const M& model, const Tracks& layout, std::uint64_t seed) {
  if constexpr (requires { typename M::Emission; }) {
    static_assert(can_sample<typename M::Emission>,
                  "to simulate, every emission family needs `sample(random, parameters)`");
  }
  Random random{seed};
  Simulation result{detail::draw_states(Problem{model, layout, false}, layout, random), layout};
  for (std::size_t s = 0; s < model.streams().size(); ++s) {
    result.tracks.set({model.streams()[s]->about.column,
                       detail::draw_stream(model, s, layout, result.states, random)});
  }
  return result;
}

/// Makes the streams of simulated tracks missing wherever they are in the real ones.
inline Tracks with_gaps_of(const Tracks& real, const Model& model, Tracks simulated) {
  for (const auto& stream : model.streams()) {
    const std::string& column = stream->about.column;
    Numbers values = simulated.table().numbers(column);
    std::ranges::transform(
        values, real.table().numbers(column), values.begin(),
        [](double drawn, double seen) { return is_missing(seen) ? missing : drawn; });
    simulated.set({column, std::move(values)});
  }
  return simulated;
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
