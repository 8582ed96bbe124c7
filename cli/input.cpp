#include "input.hpp"

#include "terminal.hpp"

#include <pugmark/data/fill.hpp>
#include <pugmark/data/prepare.hpp>
#include <pugmark/io/read.hpp>
#include <pugmark/io/roles.hpp>

#include <map>

namespace cli {

namespace {

std::string named(const io::Sheet& sheet, const std::vector<Index>& columns) {
  Words names;
  for (const Index column : columns) names.push_back(sheet.names()[column]);
  return quoted_list(names);
}

/// Conditions on one column are alternatives; those on different columns must all hold.
void keep_where(io::Sheet& sheet, const Words& conditions) {
  std::map<std::pair<Index, bool>, Words> values;
  for (const std::string_view condition : conditions) {
    const std::size_t equals = condition.find('=', 1);
    if (equals == std::string_view::npos)
      throw InputError("--where ", condition, ": write COLUMN=VALUE or COLUMN!=VALUE");
    const bool negated = condition[equals - 1] == '!';
    const std::string_view value = io::trimmed(condition.substr(equals + 1));
    values[{sheet.index(io::trimmed(condition.substr(0, equals - (negated ? 1 : 0)))), negated}]
        .emplace_back(value);
  }
  for (const auto& [key, wanted] : values) {
    const Labels labels = sheet.labels(key.first);
    std::vector<bool> matches(labels.levels.size() + 1);  // the last is for missing values
    for (const std::string& value : wanted) {
      const bool exact = std::ranges::count(labels.levels, value) > 0;
      for (std::size_t k = 0; k < labels.levels.size(); ++k) {
        const std::string& level = labels.levels[k];
        const bool alike =
            io::same_letters(level, value) ||
            (io::plain_number(value) && io::plain_number(value) == io::plain_number(level));
        matches[k] = matches[k] || (exact ? level == value : alike);
      }
      matches.back() = matches.back() || io::is_blank(value);
    }
    sheet.filter([&, negated = key.second](Index row) {
      return (labels.codes[row] < 0 ? matches.back() : matches[labels.codes[row]]) != negated;
    });
    if (sheet.rows() > 0) continue;
    const auto shown =
        std::span{labels.levels}.first(std::min<std::size_t>(labels.levels.size(), 20));
    throw InputError("--where leaves no rows; column '", sheet.names()[key.first], "' has ",
                     quoted_list(shown), shown.size() < labels.levels.size() ? " and more" : "");
  }
}

struct Position {
  Index x;
  Index y;
  bool geographic;
};

std::optional<Position> find_position(const io::Sheet& sheet, const Preparing& preparing) {
  if (!preparing.lon.empty())
    return Position{sheet.index(preparing.lon), sheet.index(preparing.lat), true};
  if (!preparing.x.empty())
    return Position{sheet.index(preparing.x), sheet.index(preparing.y), false};
  if (const auto lon = io::find_longitude(sheet), lat = io::find_latitude(sheet); lon && lat)
    return Position{*lon, *lat, true};
  if (const auto x = io::find_easting(sheet), y = io::find_northing(sheet); x && y)
    return Position{*x, *y, false};
  return std::nullopt;
}

/// A date alone stands for its whole day.
double limit_of(const std::string& text, bool upper, bool calendar) {
  if (text.empty()) return upper ? infinity : -infinity;
  if (const auto count = io::plain_number(text); count && !calendar)
    return *count + (upper ? 1e-4 : 0);
  const auto moment = io::Moment::parse(text);
  if (!moment || !moment->opens_with_full_year() || is_missing(moment->time(io::DateOrder::ymd))) {
    throw InputError(upper ? "--to " : "--from ", text,
                     ": write a date as 2005-03-20, or a time as '2005-03-20 14:00'");
  }
  return moment->time(io::DateOrder::ymd) +
         (!upper ? 0 : (moment->has_clock() ? 1e-4 : seconds_per_day));
}

Prepared prepare_or_advise(const Table& table, const PrepareOptions& options) {
  try {
    return pugmark::prepare(table, options);
  } catch (const IrregularTimes& error) {
    if (is_missing(error.interval))
      throw InputError(error.what(), "; add --interpolate, with an --interval near the usual wait");
    const std::string interval = duration_text(error.interval);
    throw InputError(error.what(), "; take the fixes nearest a coarser grid with --interval ",
                     interval, ", or interpolate with --interval ", interval, " --interpolate");
  }
}

/// The turns toward a place X,Y, or toward a bearing that is a number or a column.
Numbers turns_toward_goal(const io::Sheet& sheet, const std::string& goal, const Fixes& fixes) {
  const LegBetween leg = fixes.options.geographic ? geodesic_leg : planar_leg;
  if (const auto column = sheet.find(goal)) {
    const Numbers bearings = io::numbers(sheet, *column);
    return turns_toward(fixes.tracks, [&](Index row) { return bearings[fixes.source[row]]; }, leg);
  }
  const std::size_t comma = goal.find(',');
  const auto first = io::plain_number(io::trimmed(std::string_view{goal}.substr(0, comma)));
  if (first && comma == std::string::npos)
    return turns_toward(fixes.tracks, [bearing = *first](Index) { return bearing; }, leg);
  const auto second = io::plain_number(io::trimmed(std::string_view{goal}.substr(comma + 1)));
  if (!first || !second || (fixes.options.geographic && std::abs(*second) > 90))
    throw InputError("--goal ", goal,
                     ": give a place as LON,LAT or X,Y, or a compass bearing in degrees, or a "
                     "column of bearings");
  return turns_toward(fixes.tracks, *first, *second, leg);
}

}  // namespace

io::Sheet read_rows(const Reading& reading) {
  io::Sheet sheet = io::read_sheet(reading.path, reading.encoding);
  const Index before = sheet.rows();
  keep_where(sheet, reading.where);
  if (!reading.where.empty())
    note(concatenate("--where keeps ", sheet.rows(), " of ", counted(before, "row"), "."));
  return sheet;
}

std::optional<Index> id_column(const io::Sheet& sheet, const Reading& reading) {
  if (reading.id == "none" && !sheet.find("none")) return std::nullopt;
  return reading.id.empty() ? io::find_id(sheet) : sheet.index(reading.id);
}

std::vector<Index> columns_named(const io::Sheet& sheet, const Words& lists) {
  std::vector<Index> columns;
  for (std::string_view rest : lists) {
    while (!rest.empty()) {
      std::string_view name = rest;
      while (!sheet.find(io::trimmed(name)) && name.find(',') != std::string_view::npos)
        name = name.substr(0, name.rfind(','));
      columns.push_back(sheet.index(io::trimmed(name)));
      rest.remove_prefix(std::min(name.size() + 1, rest.size()));
    }
  }
  return columns;
}

std::vector<Index> time_columns(const io::Sheet& sheet, const Reading& reading) {
  if (reading.time == Words{"none"} && !sheet.find("none")) return {};
  return reading.time.empty() ? io::find_time(sheet) : columns_named(sheet, reading.time);
}

Keys::Keys(const io::Sheet& sheet, const Reading& reading)
    : table(sheet.empty_table()), time(time_columns(sheet, reading)) {
  if (const auto id = id_column(sheet, reading)) {
    table.set({"id", sheet.labels(*id)});
    columns.push_back(*id);
  }
  note(concatenate(
      "Id: ", columns.empty() ? "none, so one individual" : named(sheet, columns), ". Time: ",
      time.empty() ? "none, so the rows are taken as regular and in order" : named(sheet, time),
      "."));
  if (time.empty()) return;
  const std::map<std::string, std::optional<io::DateOrder>> orders{{"", std::nullopt},
                                                                   {"ymd", io::DateOrder::ymd},
                                                                   {"dmy", io::DateOrder::dmy},
                                                                   {"mdy", io::DateOrder::mdy}};
  io::Times times = io::read_times(sheet, time, orders.at(reading.date_order));
  note(times.note);
  calendar = times.calendar;
  if (!calendar)
    note("The times are plain numbers: they are taken as seconds, with no hour of day.");
  table.set({"time", std::move(times.seconds)});
  columns.insert(columns.end(), time.begin(), time.end());
}

bool has_positions(const io::Sheet& sheet, const Preparing& preparing) {
  return find_position(sheet, preparing).has_value();
}

Fixes read_fixes(const io::Sheet& sheet, const Reading& reading, const Preparing& preparing) {
  const auto position = find_position(sheet, preparing);
  if (!position) {
    throw InputError(sheet.source(),
                     " has no columns that look like positions; name them with --lon and --lat, or "
                     "--x and --y. Its columns are ",
                     quoted_list(sheet.names()));
  }
  Keys keys{sheet, reading};
  keys.table.set({"x", io::numbers(sheet, position->x)});
  keys.table.set({"y", io::numbers(sheet, position->y)});
  const auto within = [&](const char* column, double limit) {
    return std::ranges::none_of(keys.table.numbers(column),
                                [=](double value) { return std::abs(value) > limit; });
  };
  const std::string pair = named(sheet, {position->x, position->y});
  if (!position->geographic && preparing.x.empty() && within("x", 360) && within("y", 90)) {
    throw InputError(
        sheet.source(), ": columns ", pair,
        " could be degrees or planar; name them with --lon and --lat, or with --x and --y");
  }
  if (const auto visible = sheet.find("visible"))
    keys.table.set({"visible", io::numbers(sheet, *visible)});
  note(concatenate("Position: ", pair,
                   position->geographic ? ", in degrees; steps are in metres." : ", planar."));

  const auto duration = [](const std::string& text) {
    return text.empty() ? missing : io::parse_duration(text);
  };
  const PrepareOptions options{
      .geographic = position->geographic,
      .interval = duration(preparing.interval),
      .tolerance = preparing.tolerance.value_or(PrepareOptions{}.tolerance),
      .max_gap = duration(preparing.max_gap),
      .from = limit_of(preparing.from, false, keys.calendar),
      .until = limit_of(preparing.to, true, keys.calendar),
      .max_speed = preparing.max_speed.value_or(infinity),
      .interpolate = preparing.interpolate};
  keys.columns.insert(keys.columns.end(), {position->x, position->y});
  Fixes fixes{
      prepare_or_advise(keys.table, options), options, keys.columns, keys.time, keys.calendar, {}};
  if (!keys.calendar) fixes.tracks.set({"hour", Numbers(fixes.source.size(), missing)});

  if (!preparing.goal.empty())
    fixes.tracks.set({"goal", turns_toward_goal(sheet, preparing.goal, fixes)});

  fixes.notes = fixes.account.lines();
  fixes.notes.push_back(concatenate(
      "Prepared ", counted(fixes.tracks.rows(), "row"),
      is_missing(fixes.interval) ? "" : concatenate(", ", duration_text(fixes.interval), " apart"),
      options.interpolate ? ", by interpolation" : "", ", in ",
      counted(std::ssize(fixes.tracks.tracks()), "track"), " of ",
      counted(std::ssize(fixes.tracks.individuals()), "individual"), "."));
  for (const std::string& warning : fixes.account.warnings)
    fixes.notes.push_back(concatenate("Warning: ", warning));
  for (const std::string& line : fixes.notes) note(line);
  if (!fixes.account.warnings.empty()) note("See --from, --to, --max-speed and --interval.");
  return fixes;
}

void Fixes::add_solar_hour() {
  if (!options.geographic || !calendar)
    throw InputError("solar_hour needs longitudes, and dates with times in UTC");
  tracks.set({"solar_hour", tracks.table().numbers("x")});
  fill_covariate(tracks, "solar_hour", [](Index) { return true; });
  Numbers hours = tracks.table().numbers("solar_hour");
  std::ranges::transform(tracks.table().numbers("time"), hours, hours.begin(), solar_hour);
  tracks.set({"solar_hour", std::move(hours)});
}

}  // namespace cli
