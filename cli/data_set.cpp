#include "data_set.hpp"

#include "terminal.hpp"

#include <pugmark/data/fill.hpp>
#include <pugmark/data/schedule.hpp>
#include <pugmark/io/roles.hpp>
#include <pugmark/transition/design.hpp>

#include <nlohmann/json.hpp>

#include <numeric>

namespace cli {

using Json = nlohmann::ordered_json;

namespace {

bool asks_for_preparation(const Preparing& p) {
  return !(p.lon + p.x + p.interval + p.max_gap + p.from + p.to + p.goal).empty() || p.tolerance ||
         p.max_speed || p.interpolate;
}

/// Where the command line is silent, does as was done for the model, with the same columns if the
/// file has them.
void adopt(const Json& saved, const io::Sheet& sheet, Options& options) {
  const auto present = [&](const std::string& name) { return !name.empty() && sheet.find(name); };
  Reading& reading = options.reading;
  Preparing& preparing = options.preparing;
  const Words time = saved.value("time", Words{});
  if (reading.time.empty() && std::ranges::all_of(time, present)) reading.time = time;
  const Words position = saved.value("position", Words{});
  if ((preparing.lon + preparing.x).empty() && position.size() == 2 &&
      std::ranges::all_of(position, present)) {
    const bool geographic = saved.value("geographic", false);
    (geographic ? preparing.lon : preparing.x) = position[0];
    (geographic ? preparing.lat : preparing.y) = position[1];
  }
  if (preparing.interval.empty() && saved.contains("interval"))
    preparing.interval = duration_text(saved["interval"]);
  if (preparing.max_gap.empty() && saved.contains("max_gap"))
    preparing.max_gap = duration_text(saved["max_gap"]);
  if (!preparing.tolerance && saved.contains("tolerance"))
    preparing.tolerance = saved["tolerance"].get<double>();
  if (!preparing.max_speed && saved.contains("max_speed"))
    preparing.max_speed = saved["max_speed"].get<double>();
  if (preparing.goal.empty()) preparing.goal = saved.value("goal", "");
  preparing.interpolate = preparing.interpolate || saved.value("interpolate", false);
}

/// The waits between a table's rows, if `prepare` wrote it.
double interval_of(const io::Sheet& sheet, const Tracks& tracks) {
  const auto time = sheet.find("time");
  if (!time || !sheet.find("inserted") || !io::holds_dates(sheet, *time)) return missing;
  for (const auto& track : tracks.tracks()) {
    const auto rows = tracks.rows(track);
    const auto moment = [&](std::size_t k) {
      return io::Moment::parse(sheet.cell(rows[k], *time))
          .value_or(io::Moment{})
          .time(io::DateOrder::ymd);
    };
    if (rows.size() > 1) return std::round(1000 * (moment(1) - moment(0))) / 1000;
  }
  return missing;
}

}  // namespace

DataSet::DataSet(Options options, const Names& streams, const Json& saved)
    : options_(std::move(options)),
      sheet_(read_rows(options_.reading)),
      tracks_(load(streams, saved)) {
  options_.modelling.fill = options_.modelling.fill || saved.value("fill", false);
  if (options_.reporting.state_names.empty())
    options_.reporting.state_names = saved.value("state_names", Words{});
  if (!fixes_) interval_ = interval_of(sheet_, tracks_);
  check_interval(saved);
}

Tracks DataSet::load(const Names& streams, const Json& saved) {
  const std::string id = saved.value("id", "");
  if (options_.reading.id.empty() && !id.empty() && sheet_.find(id)) options_.reading.id = id;
  if (const auto column = id_column(sheet_, options_.reading)) id_ = sheet_.names()[*column];
  const auto derivable = [&](const std::string& name) {
    return (name == "step" || name == "angle") && !sheet_.find(name);
  };
  const bool lacks_steps = std::ranges::any_of(streams, derivable);
  if (lacks_steps && !has_positions(sheet_, options_.preparing)) {
    throw InputError(sheet_.source(), " has neither the columns ", quoted_list(streams),
                     " nor positions to derive them from; name streams with --stream "
                     "COLUMN:FAMILY, or positions with --lon and --lat. Its columns are ",
                     quoted_list(sheet_.names()));
  }
  if (!lacks_steps && !asks_for_preparation(options_.preparing) && !saved.value("prepared", false))
    return load_table();
  if (!lacks_steps && !asks_for_preparation(options_.preparing) &&
      (sheet_.find("inserted") || !has_positions(sheet_, {})))
    return load_table();
  adopt(saved, sheet_, options_);
  Fixes& fixes = fixes_.emplace(read_fixes(sheet_, options_.reading, options_.preparing));
  interval_ = fixes.interval;
  inserted_ = fixes.tracks.table().numbers("inserted");
  if (fixes.options.geographic && fixes.calendar) fixes.add_solar_hour();
  RowList lines;
  for (const auto row : fixes.source) lines.push_back(sheet_.line(row));
  Table table = fixes.tracks.table();
  table.name_rows("line", std::move(lines));
  return Tracks{std::move(table), fixes.tracks.keys()};
}

Tracks DataSet::load_table() {
  Table table = sheet_.empty_table();
  table.set({"line", Numbers(sheet_.rows())});  // gives the table its rows, even without keys
  const auto track = sheet_.find("track");
  const TrackKeys keys{id_, track ? sheet_.names()[*track] : ""};
  for (const std::string& key : {keys.id, keys.track}) {
    if (!key.empty()) table.set({key, sheet_.labels(sheet_.index(key))});
  }
  const auto inserted = sheet_.find("inserted");
  inserted_ = inserted && track ? io::numbers(sheet_, *inserted) : Numbers(sheet_.rows());
  Tracks tracks{std::move(table), keys};
  note(concatenate("Took ", counted(tracks.rows(), "row"), " in file order, as ",
                   counted(std::ssize(tracks.tracks()), "track"), " of ",
                   counted(std::ssize(tracks.individuals()), "individual"),
                   id_.empty() ? "" : concatenate(" in column '", id_, "'"), "."));
  return tracks;
}

void DataSet::check_interval(const Json& saved) const {
  const double fitted = saved.value("interval", missing);
  if (std::abs(interval_ / fitted - 1) > 1e-3) {
    throw InputError("the rows of ", sheet_.source(), " are ", duration_text(interval_),
                     " apart, but the model's were ", duration_text(fitted),
                     " apart; prepare them with --interval ", duration_text(fitted));
  }
  if (fixes_ &&
      saved.value("geographic", fixes_->options.geographic) != fixes_->options.geographic) {
    note(
        "Warning: only one of the model's data and this file is in degrees; the planar one must be "
        "in metres.");
  }
}

bool DataSet::is_derived(std::string_view name) const {
  return fixes_ && fixes_->tracks.table().has(name);
}

bool DataSet::has_column(std::string_view name) const {
  return is_derived(name) || sheet_.find(name);
}

RowList DataSet::rows_of_sheet() const {
  RowList rows(sheet_.rows(), -1);
  for (std::int32_t row = 0; row < tracks_.rows(); ++row) {
    if (!fixes_ || inserted_[row] == 0) rows[fixes_ ? fixes_->source[row] : row] = row;
  }
  return rows;
}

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
  const auto bare = [](std::string_view label) {
    return label.substr(0, label.find_last_not_of('.') + 1);
  };
  for (std::size_t k = 0; k < names.size() * names.size() && names.size() <= Factor::max_levels &&
                          column != id_ && column != "id";
       ++k) {
    const std::string& a = names[k / names.size()];
    const std::string& b = names[k % names.size()];
    if (a != b && io::same_letters(bare(a), bare(b)))
      throw InputError("column '", column, "' has both '", a, "' and '", b,
                       "'; spell them alike, or if they are two levels, less alike");
  }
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
  for (const Effect& effect : model.layout().effects()) {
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

void DataSet::load_terms(const Transition& transition) {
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
        clock ? (is_missing(interval_) ? infer_time_step(transition, tracks_) : interval_ / 3600)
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
      read_covariate(transition, tracks_, name);
    } catch (const MissingCovariate& error) {
      throw InputError(error.what(), options_.modelling.fill ? "" : ", or add --fill");
    }
  }
}

Json DataSet::record() const {
  Json json{{"source", sheet_.source()},
            {"id", id_},
            {"where", options_.reading.where},
            {"rows", tracks_.rows()},
            {"zeros", options_.modelling.zeros.empty() ? "mass" : options_.modelling.zeros},
            {"fill", options_.modelling.fill},
            {"prepared", prepared()}};
  if (!options_.reporting.state_names.empty()) json["state_names"] = options_.reporting.state_names;
  if (interval_ > 0) json["interval"] = interval_;
  if (!fixes_) return json;
  const auto names = [&](std::span<const Index> columns) {
    Words words;
    for (const Index column : columns) words.push_back(sheet_.names()[column]);
    return words;
  };
  const PrepareOptions& used = fixes_->options;
  json.update({{"time", names(fixes_->time)},
               {"position", names(std::span{fixes_->used}.last(2))},
               {"geographic", used.geographic},
               {"tolerance", used.tolerance},
               {"interpolate", used.interpolate},
               {"from", options_.preparing.from},
               {"to", options_.preparing.to}});
  if (!options_.preparing.goal.empty()) json["goal"] = options_.preparing.goal;
  if (used.max_gap > 0) json["max_gap"] = used.max_gap;
  if (used.max_speed < infinity) json["max_speed"] = used.max_speed;
  json["notes"] = fixes_->notes;
  return json;
}

}  // namespace cli
