#pragma once

#include <pugmark/detail/pass/chain_pass.hpp>
#include <pugmark/detail/pass/row_parameters.hpp>
#include <pugmark/inference/problem.hpp>
#include <pugmark/model/hmm.hpp>

#include <cstdint>
#include <utility>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

namespace detail {

struct Hidden {
  std::vector<int> states;  ///< per row
  std::vector<int> groups;  ///< per individual
};

}  // namespace detail

struct Simulation : detail::Hidden {
  Tracks tracks;
};

namespace detail {

inline Hidden draw_states(const Problem& problem, const Tracks& layout, Random& random) {
  const Model& model = problem.model;
  std::vector<ChainPass> chains;
  for (int group = 0; group < model.groups(); ++group) {
    chains.emplace_back(problem, group, Lanes::one_set()).load(0, problem.point());
    chains.back().begin(Arithmetic::scaled);
  }
  Hidden hidden{std::vector<int>(layout.rows()), std::vector<int>(layout.individuals().size())};
  Vector next(model.states());
  const Phases& phases = problem.phases;
  Index age = 0;
  bool first_bout = true;
  const auto goes_on = [&](const ChainPass& chain, int state) {
    const auto table = first_bout ? Phases::first_goes_on : Phases::goes_on;
    return phases.ages > 0 &&
           random.uniform() <
               chain.dwells.tables()[phases.entry(state, table, std::min(age++, phases.ages))];
  };
  for (int s = 0, state = 0; const Range sequence : problem.sequences) {
    int group = 0;
    if (model.groups() > 1)
      hidden.groups[s++] = group = random.choose(model.parameters().group_weights);
    each_block(sequence, Lanes::one_set(), [&](Range block) {
      chains[group].enter(block);
      for (Index row = block.first; row < block.end(); ++row) {
        const bool start = problem.design.moves[row] < 0;
        if (start || !goes_on(chains[group], state)) {
          for (Index to = 0; to < next.size(); ++to)
            next[to] = chains[group].probability(row, state, to);
          state = random.choose(next);
          age = 0;
          first_bout = start;
        }
        hidden.states[layout.order()[row]] = state;
      }
    });
  }
  return hidden;
}

/// A column for each of a stream's margins.
inline std::vector<Numbers> draw_stream(const Model& model, std::size_t s,
                                        const RowParameters& parameters, const Tracks& layout,
                                        const std::vector<int>& states, Random& random) {
  const Stream& stream = *model.streams()[s];
  Numbers drawn(std::max<std::size_t>(stream.about.margins.size(), 1));
  std::vector<Numbers> columns(drawn.size(), Numbers(states.size(), missing));
  for (const auto row : layout.order()) {
    if (parameters.undefined(s, row)) continue;
    stream.draw(random, parameters.of(s, row, states[row]), drawn.data());
    for (std::size_t k = 0; k < drawn.size(); ++k) columns[k][row] = drawn[k];
  }
  return columns;
}

/// States, and a column for each margin.
struct Draws : Hidden {
  std::vector<Numbers> columns{};
};

inline Draws draw_rows(const Model& model, const Tracks& layout, Random& random) {
  Draws draws{draw_states(Problem{model, layout, {.observed = false}}, layout, random)};
  const RowParameters parameters{model, layout};
  for (std::size_t s = 0; s < model.streams().size(); ++s) {
    for (Numbers& values : draw_stream(model, s, parameters, layout, draws.states, random))
      draws.columns.push_back(std::move(values));
  }
  return draws;
}

/// draw_rows() for individuals that draw their random intercepts. It takes a few individuals at a
/// time, as the cost of a row grows with the levels of its model.
inline Draws draw_newcomers(const Model& model, const Tracks& layout, std::uint64_t seed,
                            Random& random) {
  constexpr int batch = 16;
  Draws all{{std::vector<int>(layout.rows()), {}},
            {model.layout().margins().size(), Numbers(layout.rows())}};
  for (auto track = layout.tracks().begin(); track != layout.tracks().end();) {
    RowList rows;
    for (const int end = track->individual + batch;
         track != layout.tracks().end() && track->individual < end; ++track)
      rows.insert(rows.end(), layout.rows(*track).begin(), layout.rows(*track).end());
    const Tracks some{layout.table().take(rows), layout.keys()};
    const Draws own = draw_rows(with_drawn_levels(model, some, seed), some, random);
    all.groups.insert(all.groups.end(), own.groups.begin(), own.groups.end());
    for (std::size_t t = 0; t < rows.size(); ++t) {
      all.states[rows[t]] = own.states[t];
      for (std::size_t k = 0; k < own.columns.size(); ++k)
        all.columns[k][rows[t]] = own.columns[k][t];
    }
  }
  return all;
}

inline Column as_column(const Stream& margin, Numbers values) {
  const auto& about = margin.about;
  if (about.levels.empty()) return {about.column, std::move(values)};
  return {about.column, Labels{about.levels, RowList(values.begin(), values.end())}};
}

}  // namespace detail

/// Simulated tracks with the rows, keys and covariates of `layout`, and a value in every stream.
/// Where the layout has known states, they become the simulated ones. Individuals that the model
/// has not seen draw their random intercepts.
template <AnyModel M>
Simulation simulate(const M& model, const Tracks& layout, std::uint64_t seed) {
  if constexpr (requires { typename M::Emission; }) {
    static_assert(detail::can_sample<typename M::Emission>,
                  "to simulate, every emission family needs `sample(random, parameters)`");
  }
  Random random{seed};
  detail::Draws draws = detail::unseen_levels(model, layout).empty()
                            ? detail::draw_rows(model, layout, random)
                            : detail::draw_newcomers(model, layout, seed, random);
  Simulation result{{std::move(draws.states), std::move(draws.groups)}, layout};
  for (auto values = draws.columns.begin(); const detail::Margin& margin : model.layout().margins())
    result.tracks.set(detail::as_column(*margin.stream, std::move(*values++)));
  if (!model.known_states.empty() && layout.table().has(model.known_states)) {
    Numbers known = layout.table().numbers(model.known_states);
    for (std::size_t row = 0; row < known.size(); ++row)
      known[row] = is_missing(known[row]) ? missing : result.states[row] + 1;
    result.tracks.set({model.known_states, std::move(known)});
  }
  return result;
}

/// Makes the streams of simulated tracks missing wherever they are in the real ones.
inline Tracks with_gaps_of(const Tracks& real, const Model& model, Tracks simulated) {
  for (const std::string& name : model.layout().columns())
    simulated.erase(
        name, [&column = real.table().column(name)](Index row) { return !column.has_value(row); });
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

}  // namespace pugmark::inline PUGMARK_ISA
