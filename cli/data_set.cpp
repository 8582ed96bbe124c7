#include "data_set.hpp"

#include "terminal.hpp"

#include <pugmark/data/schedule.hpp>
#include <pugmark/detail/terms/design.hpp>
#include <pugmark/io/roles.hpp>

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

}  // namespace

DataSet::DataSet(Options options, const Names& streams, const Json& saved)
    : options_(std::move(options)),
      sheet_(read_rows(options_.reading)),
      tracks_(load(streams, saved)),
      stalled_(tracks_.rows()) {
  options_.modelling.fill = options_.modelling.fill || saved.value("fill", false);
  if (options_.reporting.state_names.empty())
    options_.reporting.state_names = saved.value("state_names", Words{});
  if (!fixes_) interval_ = table_interval();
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
  Table table;  // the other columns are loaded if a model needs them
  for (const char* name : {"id", "track", "step", "angle"})
    table.set(fixes.tracks.table().column(name));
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
  if (std::abs(interval_ / fitted - 1) > 0.02) {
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

Json DataSet::record() const {
  Json json{{"source", sheet_.source()},
            {"id", id_},
            {"where", options_.reading.where},
            {"rows", tracks_.rows()},
            {"zeros", options_.modelling.zeros.empty() ? "ordered" : options_.modelling.zeros},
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
