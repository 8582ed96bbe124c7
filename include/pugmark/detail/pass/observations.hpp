#pragma once

#include <pugmark/detail/pass/effect_design.hpp>
#include <pugmark/detail/threads.hpp>
#include <pugmark/model/model.hpp>

#include <algorithm>
#include <vector>

namespace pugmark::detail {

/// An observed column in the table's order, with labels as the indices of their levels.
inline Numbers read_margin(const Stream& margin, const Table& table) {
  const auto& about = margin.about;
  return about.levels.empty() ? table.numbers(about.column)
                              : read_levels(table, about.column, about.levels, "stream");
}

/// Throws unless a value is missing or possible. `place()` names its row.
template <class Place>
void require_value(const Stream& margin, double y, double trials, Place place) {
  const auto& about = margin.about;
  if (is_missing(y)) return;
  if (!about.trials_column.empty() && !objection(Support::count, trials).empty()) {
    throw InputError("column '", about.trials_column, "', ", place(), ": ", trials,
                     " is not a number of trials; correct it, or make '", about.column,
                     "' missing there");
  }
  if (const auto reason = about.objection(y, trials); !reason.empty())
    throw InputError("stream '", about.column, "' (", about.family, "), ", place(), ": ", y, " ",
                     reason);
}

/// The index of a state that is given as a number from 1; missing if it is not known.
inline double known_state(const Model& model, double number, Place place) {
  if (is_missing(number) ||
      (number >= 1 && number <= model.states() && number == std::floor(number)))
    return number - 1;
  throw InputError("column '", model.known_states, "', ", place(), ": ", number,
                   " is not a state from 1 to ", model.states(),
                   "; leave it empty where the state is unknown, or fit more states");
}

/// The values of a costly stream, each once, and which of them each row has.
struct Repeats {
  Matrix features;
  RowList codes;  ///< -1 where missing; empty if too few values repeat

  Repeats() = default;
  Repeats(const Stream& stream, const Numbers& values) {
    const double unit = stream.about.unit > 0 ? stream.about.unit : 1;
    const auto [low, high] = ends_of(values);
    if (!(low <= high && (high - low) / unit < 1e6)) return;
    RowList known(std::lround((high - low) / unit) + 1, -1);
    Numbers distinct;
    codes.assign(values.size(), -1);
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (is_missing(values[row])) continue;
      std::int32_t& code = known[std::lround((values[row] - low) / unit)];
      if (code < 0) code = static_cast<std::int32_t>(distinct.size());
      if (code == std::ssize(distinct)) distinct.push_back(values[row]);
      codes[row] = code;
    }
    if (2 * distinct.size() > values.size() || distinct.size() > 20000) codes.clear();
    if (!codes.empty()) features = stream.features(distinct);
  }
};

/// What the emission densities need of tracks, checked, track by track.
struct Observations {
  std::vector<Matrix> features;       ///< per stream
  std::vector<Repeats> repeats;       ///< per stream
  std::vector<EffectDesign> effects;  ///< per effect
  Numbers known;  ///< the state of each row, and padding; empty if none is known

  /// Room for a single row, which the online filter writes anew for each one that arrives.
  explicit Observations(const Model& model) : repeats(model.streams().size()) {
    for (const auto& stream : model.streams()) features.push_back(unobserved(*stream, 1));
    for (const Effect& effect : model.layout().effects()) effects.emplace_back(effect);
    if (!model.known_states.empty()) known.assign(pack_width, missing);
  }

  /// Unless `observed`, the streams need no columns and count as missing throughout.
  Observations(const Model& model, const Tracks& tracks, bool observed, int threads = 1)
      : features(model.streams().size()), repeats(features.size()) {
    constexpr Index many_rows = 20000;  // worth starting a thread for
    parallel_for(std::ssize(features), tracks.rows() < many_rows ? 1 : threads,
                 [&](Index s, int /*worker*/) {
                   features[s] = observed ? read_stream(model, s, tracks)
                                          : unobserved(*model.streams()[s], tracks.rows());
                 });
    for (const Effect& effect : model.layout().effects()) effects.emplace_back(effect, tracks);
    if (!observed || model.known_states.empty() || !tracks.table().has(model.known_states)) return;
    const Numbers& numbers = tracks.table().numbers(model.known_states);
    for (const auto row : tracks.order())
      known.push_back(known_state(model, numbers[row], [&] { return tracks.table().place(row); }));
    known.resize(known.size() + pack_width, missing);
  }

  /// Some rows of others, in any order. A row of -1 has nothing observed.
  Observations(const Observations& all, const RowList& rows) {
    const auto take = [&](const auto* values, auto* taken, auto none) {
      for (const auto row : rows) *taken++ = row < 0 ? none : values[row];
      std::fill_n(taken, pack_width, none);
    };
    const Index size = std::ssize(rows) + pack_width;
    for (const Matrix& given : all.features) {
      Matrix& own = features.emplace_back(size, given.cols());
      for (Index k = 0; k < own.cols(); ++k) take(&given(0, k), &own(0, k), missing);
    }
    for (const Repeats& given : all.repeats) {
      Repeats& own = repeats.emplace_back();
      own.features = given.features;
      own.codes.resize(given.codes.empty() ? 0 : size);
      if (!own.codes.empty()) take(given.codes.data(), own.codes.data(), -1);
    }
    for (const EffectDesign& given : all.effects) effects.emplace_back(given, rows);
    known.resize(all.known.empty() ? 0 : size);
    if (!known.empty()) take(all.known.data(), known.data(), missing);
  }

  [[nodiscard]] Index observed_rows() const {
    const Index rows = features.front().rows() - pack_width;
    Pack count{};
    for (Index first = 0; first < rows; first += pack_width) {
      Pack seen{};
      for (const Matrix& own : features)
        seen = load_pack(&own(first, 0)) >= -infinity ? broadcast(1) : seen;
      count += seen;
    }
    return std::lround(sum(count));
  }

  [[nodiscard]] bool has_value(Index row) const {
    return std::ranges::any_of(features,
                               [row](const Matrix& own) { return !is_missing(own(row, 0)); });
  }

 private:
  static Matrix unobserved(const Stream& stream, Index rows) {
    return Matrix::Constant(rows + pack_width, stream.about.features, missing);
  }

  Matrix read_stream(const Model& model, std::size_t s, const Tracks& tracks) {
    const Stream& stream = *model.streams()[s];
    const std::string& trials_column = stream.about.trials_column;
    const Numbers trials =
        trials_column.empty() ? Numbers{} : tracks.by_track(tracks.table().numbers(trials_column));
    std::vector<Numbers> columns;
    std::vector<const double*> inputs;
    for (const Margin& margin : model.layout().margins()) {
      if (margin.owner != s) continue;
      const Numbers& values =
          columns.emplace_back(tracks.by_track(read_margin(*margin.stream, tracks.table())));
      const auto& about = margin.stream->about;
      // In a continuous support, the ends speak for all the values between.
      const auto [low, high] = ends_of(values);
      const bool sound = !about.discrete() && about.objection(low, missing).empty() &&
                         about.objection(high, missing).empty();
      for (Index t = 0; t < std::ssize(values) && !sound; ++t) {
        require_value(*margin.stream, values[t], trials.empty() ? stream.about.trials : trials[t],
                      [&] { return tracks.table().place(tracks.order()[t]); });
      }
      inputs.push_back(values.data());
    }
    inputs.push_back(trials.data());
    if (stream.about.costly && !model.layout().has_effects(s))
      repeats[s] = {stream, columns.front()};
    return stream.features(inputs.data(), tracks.rows());
  }
};

}  // namespace pugmark::detail
