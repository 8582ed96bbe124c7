#pragma once

#include <pugmark/data/tracks.hpp>
#include <pugmark/detail/model/relabel.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>

// The levels of a model's random intercepts.

namespace pugmark::detail {

/// One level, such as an individual.
struct Level {
  std::string column;
  std::string label;
};

/// By column, the labels that have intercepts in some formula.
inline Levels random_levels(const std::vector<const Formula*>& formulas) {
  Levels all;
  for (const Formula* terms : formulas) {
    for (const Smooth& smooth : terms->smooths()) {
      if (smooth.levels_of.empty()) continue;
      locate_names(terms->random_levels(smooth.levels_of), all[smooth.levels_of]);
    }
  }
  return all;
}

inline Levels random_levels(const Model& model) { return random_levels(model.formulas()); }

/// By column, the labels in these tracks that have no intercepts yet.
inline Levels unseen_levels(const Model& model, const Tracks& tracks) {
  Levels unseen;
  for (const auto& [column, known] : random_levels(model)) {
    const NameIndex index{known};
    for (const std::string& label : tracks.table().labels(column).levels) {
      if (!label.empty() && index.find(label) < 0) unseen[column].push_back(label);
    }
  }
  return unseen;
}

/// Of the columns with random intercepts in which no track changes its level, the one with most
/// levels; empty if there is none. Given the other parameters, its levels are independent.
inline std::string independent_levels(const Model& model, const Tracks& tracks) {
  std::string best;
  std::size_t most = 0;
  for (const auto& [column, known] : model.groups() > 1 ? Levels{} : random_levels(model)) {
    const RowList codes = tracks.table().labels(column).codes;
    const auto keeps_level = [&](const Tracks::Track& track) {
      const auto rows = tracks.rows(track);
      return std::ranges::all_of(rows, [&](auto row) { return codes[row] == codes[rows[0]]; });
    };
    if (known.size() <= most || !std::ranges::all_of(tracks.tracks(), keeps_level)) continue;
    best = column;
    most = known.size();
  }
  return best;
}

/// Two states whose means in the first stream a level's intercepts put in the opposite order to the
/// population's, if there are any. The states then mean something else for that level.
inline std::optional<std::array<int, 2>> swapped_states(const Model& model,
                                                        const Parameters& parameters,
                                                        const Level& level) {
  const Layout& layout = model.layout();
  Parameters own = parameters;
  for (const Effect& effect : layout.effects()) {
    const Index base = layout.base_row(effect);
    const auto& [column, name, link] = static_cast<const Stream::Value&>(layout.rows()[base]);
    const Index row =
        layout.find(column, concatenate(name, ":", level_term(level.column, level.label)));
    for (Index state = 0; row >= 0 && state < own.states(); ++state) {
      double& value = own.emission(base, state);
      value = from_link_scale(link, to_link_scale(link, value) + own.emission(row, state));
    }
  }
  for (int a = 0; a < model.states(); ++a) {
    for (int b = a + 1; b < model.states(); ++b) {
      const auto gap = [&](const Parameters& some) {
        return leading_mean(model, some, b) - leading_mean(model, some, a);
      };
      if (gap(own) * gap(parameters) < 0) return std::array{a, b};
    }
  }
  return std::nullopt;
}

}  // namespace pugmark::detail
