#pragma once

#include <pugmark/data/fill.hpp>
#include <pugmark/detail/study/provenance.hpp>
#include <pugmark/detail/terms/design.hpp>
#include <pugmark/io/formula.hpp>

#include <algorithm>
#include <string>
#include <vector>

// Loading what models read besides their streams: covariates, trials, pulls and known states.

namespace pugmark::inline PUGMARK_ISA::study::detail {

/// Whether a column that a formula names without a function is a factor.
inline bool holds_labels(const Rows& rows, const std::string& column) {
  if (rows.is_derived(column)) return column == "id";
  const io::Sheet& sheet = rows.sheet;
  const Index own = sheet.index(column);
  return io::detail::has_values(sheet, own) && !io::detail::holds_numbers(sheet, own) &&
         !io::detail::holds_dates_or_clock_times(sheet, own);
}

/// A column's levels in order. If it is loaded `as_numbers`, they are named as the library will
/// name those numbers, so the cells 07 and 7:00 are both the level 7.
inline Names levels_of(const Rows& rows, const std::string& column, bool as_numbers = false) {
  Table table;
  table.set(rows.read(column, !as_numbers));
  Names names = table.labels(column).levels;
  std::ranges::sort(names, {}, [](const std::string& name) {
    return std::pair{io::plain_number(name).value_or(infinity), std::string_view{name}};
  });
  const bool is_id = column == "id" || column == rows.record.recipe.id;
  if (const auto pair = is_id ? std::nullopt : alike_labels(names))
    throw InputError("column '", column, "' has both '", pair->front(), "' and '", pair->back(),
                     "'; spell them alike, or if they are two levels, less alike");
  return names;
}

/// Loads observations, which inserted rows lack, and returns the number of zeros among them.
inline Index load_observations(Rows& rows, const std::string& name, bool as_labels = false,
                               const Names& known = {}) {
  Column column = rows.read(name, as_labels);
  // What prepare() filled in was not observed. Interpolated steps were asked for.
  if (as_labels || (name != "step" && name != "angle"))
    column.erase([&](Index row) { return rows.inserted[row]; });
  refuse_sentinel(rows, column);
  if (as_labels) spell_as(known, std::get<Labels>(column.values));
  const Index zeros = as_labels ? 0 : std::ranges::count(std::get<Numbers>(column.values), 0.0);
  rows.tracks.set(std::move(column));
  return zeros;
}

/// Loads states that are given by their numbers or their names.
inline void load_known_states(Rows& rows, const std::string& column) {
  load_observations(rows, column, true);
  const Labels labels = rows.tracks.table().labels(column);
  const Words& names = rows.record.recipe.state_names;
  Numbers numbers;
  for (const std::string& level : labels.levels) {
    const auto name = std::ranges::find_if(
        names, [&](const std::string& own) { return io::same_letters(own, level); });
    numbers.push_back(name != names.end() ? static_cast<double>(name - names.begin() + 1)
                                          : io::plain_number(level).value_or(missing));
  }
  Numbers known;
  for (const auto code : labels.codes) {
    known.push_back(code == Labels::missing_code ? missing : numbers[code]);
    if (code == Labels::missing_code || !is_missing(known.back())) continue;
    throw io::OptionError("column '", column, "', ",
                          rows.tracks.table().place(std::ssize(known) - 1), ": '",
                          labels.levels[code],
                          "' is not a state; give its number, or name every state in order with ",
                          option::state_names);
  }
  rows.tracks.set({column, std::move(known)});
}

/// Loads one covariate of a formula, and fills it in the rows without a fix, or in all if the
/// recipe says so.
inline void load_covariate(Rows& rows, const pugmark::detail::Formula& formula,
                           const std::string& name, bool as_numbers, Notebook& notebook) {
  const io::Sheet& sheet = rows.sheet;
  const bool has_fixes = rows.record.prepared || (sheet.find("inserted") && sheet.find("x"));
  const Numbers& x = rows.setting.x;
  const bool fill = rows.record.recipe.fill.value_or(false);
  Column read = rows.read(name, !as_numbers);
  if (const auto known = formula.levels().find(name);
      !as_numbers && known != formula.levels().end())
    spell_as(known->second, std::get<Labels>(read.values));
  refuse_sentinel(rows, read);
  rows.tracks.set(std::move(read));
  const auto column = rows.is_derived(name) ? std::nullopt : sheet.find(name);
  double hours_per_row = 0;
  if (column && as_numbers &&
      (io::detail::holds_dates_or_clock_times(sheet, *column) ||
       follows_clock(sheet, *column, rows.source, rows.inserted, rows.setting.interval))) {
    hours_per_row = is_missing(rows.setting.interval)
                        ? pugmark::detail::infer_time_step(formula, rows.tracks)
                        : rows.setting.interval / 3600;
  }
  const Index filled = fill_covariate(
      rows.tracks, name,
      [&](Index row) {
        return fill || rows.inserted[row] || (has_fixes && !x.empty() && is_missing(x[row]));
      },
      hours_per_row);
  if (filled > 0)
    notebook.fact(Note::Kind::covariates, "Filled '", name, "' in ", counted(filled, "row"),
                  " from the row before.");
  try {
    pugmark::detail::read_covariate(formula, rows.tracks, name);
  } catch (const pugmark::detail::MissingCovariate& error) {
    throw io::OptionError(error.what(),
                          fill ? io::Message{} : io::Message{", or add ", option::fill});
  }
}

/// The columns that any term of any of the models reads as numbers. A term that wants levels can
/// make them from numbers, but not the reverse.
inline Names numeric_columns(const std::vector<Model>& models) {
  Names columns;
  for (const Model& model : models) {
    for (const auto* formula : model.formulas()) {
      for (const std::string& name : formula->covariates()) {
        if (!formula->levels().contains(name)) pugmark::detail::locate_names({name}, columns);
      }
    }
  }
  return columns;
}

/// Loads each column once, however many of the models read it.
inline void load_covariates(Rows& rows, const std::vector<Model>& models, const Names& numeric,
                            const DataRecord& saved, Notebook& notebook) {
  Names read;
  for (const Model& model : models) {
    pugmark::detail::locate_names(model.covariates(), read);
    pugmark::detail::locate_names(model.layout().columns(), read);
  }
  for (const std::string& name : read) tell_provenance(rows, name, saved, notebook);
  Names loaded{rows.tracks.keys().id, rows.tracks.keys().track};
  Names observed;
  for (const Model& model : models) {
    for (const auto* formula : model.formulas()) {
      for (const std::string& name : formula->covariates()) {
        if (std::ranges::count(loaded, name) > 0) continue;
        loaded.push_back(name);
        load_covariate(rows, *formula, name, std::ranges::count(numeric, name) > 0, notebook);
      }
    }
    for (const auto& effect : model.layout().effects()) {
      if (std::ranges::count(effect.pulls, "goal") > 0 && !rows.has_column("goal"))
        throw io::OptionError("toward(goal) needs ", option::goal,
                              ": a place, or a compass bearing");
      pugmark::detail::locate_names(effect.pulls, observed);
    }
    for (const auto& stream : model.streams()) {
      if (!stream->about.trials_column.empty())
        pugmark::detail::locate_names({stream->about.trials_column}, observed);
    }
  }
  for (const std::string& name : observed) load_observations(rows, name);
  const std::string& known = models.front().known_states;
  if (!known.empty() && rows.has_column(known)) load_known_states(rows, known);
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
