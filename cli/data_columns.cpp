// Loading the columns that a model needs onto a data set's rows.

#include "data_set.hpp"
#include "terminal.hpp"

#include <pugmark/data/fill.hpp>
#include <pugmark/data/schedule.hpp>
#include <pugmark/detail/terms/design.hpp>
#include <pugmark/io/roles.hpp>

#include <nlohmann/json.hpp>

#include <numeric>

namespace cli {

namespace {

/// Levels that differ only in letter case or a last full stop may be one or two.
void refuse_alike(const std::string& column, const Names& levels) {
  const auto bare = [](std::string_view label) {
    return label.substr(0, label.find_last_not_of('.') + 1);
  };
  for (const std::string& a : levels) {
    for (const std::string& b : levels) {
      if (a != b && io::same_letters(bare(a), bare(b)))
        throw InputError("column '", column, "' has both '", a, "' and '", b,
                         "'; spell them alike, or if they are two levels, less alike");
    }
  }
}

}  // namespace

Names DataSet::levels(const std::string& column, bool forced) const {
  if (is_derived(column) && column != "id" && !forced) return {};
  if (!is_derived(column) && !forced && (column != "id" || has_column(column))) {
    const Index own = sheet_.index(column);
    const bool numeric = io::mostly_numbers(sheet_, own) || io::holds_dates(sheet_, own) ||
                         io::holds_clock_times(sheet_, own);
    if (numeric || !io::has_values(sheet_, own)) return {};
  }
  Names names = std::get<Labels>(read_column(column, true).values).levels;
  std::ranges::sort(names, {}, [](const std::string& name) {
    return std::pair{io::plain_number(name).value_or(infinity), std::string_view{name}};
  });
  if (column != id_ && column != "id" && names.size() <= Factor::max_levels)
    refuse_alike(column, names);
  return names;
}

/// A column on the rows of the tracks. It is missing in the rows that preparation inserts.
Column DataSet::read_column(const std::string& name, bool as_labels) const {
  if (fixes_ && is_derived(name)) {
    const Table& table = fixes_->tracks.table();
    if (as_labels) return {name, table.labels(name)};
    return {name, table.numbers(name == "time" ? "hour" : name)};
  }
  const Index column =
      sheet_.index(name == "id" && !sheet_.find(name) && !id_.empty() ? id_ : name);
  if (!fixes_)
    return as_labels ? Column{name, sheet_.labels(column)}
                     : Column{name, io::numbers_or_hours(sheet_, column)};
  if (!as_labels && !fixes_->time.empty() && fixes_->time.size() <= 2 &&
      column == fixes_->time.back())
    return {name, fixes_->tracks.table().numbers("hour")};
  Table whole;
  whole.set(as_labels ? Column{name, sheet_.labels(column)}
                      : Column{name, io::numbers_or_hours(sheet_, column)});
  Column taken = whole.take(fixes_->source).column(name);
  for (std::size_t row = 0; row < inserted_.size(); ++row) {
    if (inserted_[row] == 0) continue;
    if (as_labels) std::get<Labels>(taken.values).codes[row] = Labels::missing_code;
    if (!as_labels) std::get<Numbers>(taken.values)[row] = missing;
  }
  return taken;
}

Index DataSet::load_stream(const std::string& column, bool as_labels) {
  if (as_labels) {
    tracks_.set(read_column(column, true));
    tracks_.erase(column, [&](Index row) { return inserted_[row] == 1; });
    return 0;
  }
  Numbers values = std::get<Numbers>(read_column(column, false).values);
  // What `prepare` filled in was not observed. Interpolated steps were asked for.
  for (std::size_t row = 0; row < values.size() && column != "step" && column != "angle"; ++row) {
    if (inserted_[row] == 1) values[row] = missing;
  }
  const Index zeros = std::ranges::count(values, 0.0);
  tracks_.set({column, std::move(values)});
  return zeros;
}

void DataSet::make_zeros_missing(const std::string& column) {
  Numbers values = tracks_.table().numbers(column);
  note(concatenate("Took as missing the ", counted(std::ranges::count(values, 0.0), "zero"),
                   " of '", column, "'."));
  std::ranges::replace(values, 0.0, missing);
  tracks_.set({column, std::move(values)});
}

Index DataSet::check_for_stalls(const std::string& column, bool leave_out, Index least_steps) {
  const std::vector<MotionlessRun> runs = motionless_runs(tracks_, column, least_steps);
  if (!runs.empty() && !is_derived(column)) {  // preparation has reported its own steps
    const Numbers times = setting(Transition{}).time;
    const auto when = [&](Index row) {
      return times.empty() ? tracks_.table().place(row) : timestamp_text(times[row]);
    };
    for (const std::string& line : describe_motionless(runs, tracks_, when))
      note("Warning: " + line);
  }
  Index zeros = 0;
  for (const MotionlessRun& run : runs) {
    if (!leave_out || !run.stalled) continue;
    zeros += run.steps;
    for (Index t = run.span.first; t < run.span.end(); ++t) stalled_[tracks_.order()[t]] = true;
  }
  if (zeros == 0) return 0;
  tracks_.erase(column, [&](Index row) { return stalled_[row]; });
  note(concatenate("Left out the ", zeros, " zeros of '", column,
                   "' in which a tag did not move; --zeros mass would keep them."));
  return zeros;
}

io::Vocabulary DataSet::vocabulary() const {
  return {
      .is_column = [this](std::string_view name) { return has_column(name); },
      .levels = [this](const std::string& column, bool forced) { return levels(column, forced); },
      .range =
          [this](const std::string& column) {
            return ends_of(std::get<Numbers>(read_column(column, false).values));
          }};
}

void DataSet::load_covariates(const Model& model) {
  load_terms(model.transition());
  for (const pugmark::detail::Effect& effect : model.layout().effects()) {
    load_terms(effect.terms);
    for (const std::string& pull : effect.pulls) {
      if (pull == "goal" && !has_column(pull))
        throw InputError("toward(goal) needs --goal: a place, or a compass bearing");
      load_stream(pull);
    }
  }
  for (const auto& stream : model.streams()) {
    if (!stream->about.trials_column.empty()) load_stream(stream->about.trials_column);
  }
  if (!model.known_states.empty() && has_column(model.known_states))
    load_known_states(model.known_states);
}

/// As numbers, or as the states' names.
void DataSet::load_known_states(const std::string& column) {
  load_stream(column, true);
  const Labels labels = tracks_.table().labels(column);
  const Words& names = options_.reporting.state_names;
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
    throw InputError(
        "column '", column, "', ", tracks_.table().place(std::ssize(known) - 1), ": '",
        labels.levels[code],
        "' is not a state; give its number, or name every state in order with --state-names");
  }
  tracks_.set({column, std::move(known)});
}

void DataSet::load_terms(const pugmark::detail::Formula& transition) {
  const bool has_fixes = fixes_ || (sheet_.find("inserted") && sheet_.find("x"));
  const Numbers x = has_fixes ? std::get<Numbers>(read_column("x", false).values) : Numbers{};
  for (const std::string& name : transition.covariates()) {
    if (name == tracks_.keys().id || name == tracks_.keys().track) continue;
    if (!transition.levels().contains(name)) numeric_.push_back(name);
    tracks_.set(read_column(name, std::ranges::count(numeric_, name) == 0));
    const auto column = is_derived(name) ? std::nullopt : sheet_.find(name);
    const bool clock =
        column && (io::holds_dates(sheet_, *column) || io::holds_clock_times(sheet_, *column));
    const double advance =
        clock ? (is_missing(interval_) ? pugmark::detail::infer_time_step(transition, tracks_)
                                       : interval_ / 3600)
              : 0;
    const Index filled = fill_covariate(
        tracks_, name,
        [&](Index row) {
          return options_.modelling.fill || inserted_[row] == 1 ||
                 (has_fixes && is_missing(x[row]));
        },
        advance);
    if (filled > 0)
      note(concatenate("Filled '", name, "' in ", counted(filled, "row"), " from the row before."));
    try {
      pugmark::detail::read_covariate(transition, tracks_, name);
    } catch (const pugmark::detail::MissingCovariate& error) {
      throw InputError(error.what(), options_.modelling.fill ? "" : ", or add --fill");
    }
  }
}

}  // namespace cli
