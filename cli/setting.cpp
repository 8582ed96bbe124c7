// Where and when a data set's rows are, as far as its file says.

#include "data_set.hpp"
#include "terminal.hpp"

#include <pugmark/data/schedule.hpp>
#include <pugmark/data/steps.hpp>
#include <pugmark/detail/terms/design.hpp>
#include <pugmark/io/roles.hpp>

namespace cli {

namespace {

/// `prepare` writes degrees as x and y, and their steps then are not planar distances.
bool steps_are_planar(const Setting& setting, const Numbers& steps) {
  for (std::size_t row = 0; row + 1 < steps.size(); ++row) {
    const double planar =
        planar_leg(setting.x[row], setting.y[row], setting.x[row + 1], setting.y[row + 1]).length;
    if (steps[row] > 0 && planar > 0) return steps[row] < 1000 * planar;
  }
  return true;
}

void read_positions(const io::Sheet& sheet, Setting& setting) {
  const auto lon = io::find_longitude(sheet);
  const auto lat = io::find_latitude(sheet);
  const auto x = lon && lat ? lon : io::find_easting(sheet);
  const auto y = lon && lat ? lat : io::find_northing(sheet);
  if (!x || !y) return;
  Numbers xs = io::numbers(sheet, *x);
  setting.y = io::numbers(sheet, *y);
  setting.x = std::move(xs);
  setting.geographic =
      (lon && lat) ||
      (setting.own_steps && !steps_are_planar(setting, io::numbers(sheet, sheet.index("step"))));
}

/// Of a column, unless any is missing.
Numbers complete(Numbers values) {
  return std::ranges::any_of(values, is_missing) ? Numbers{} : std::move(values);
}

/// Empty unless every row has a date that can be read; a series then runs by row.
Numbers table_times(const io::Sheet& sheet, const Reading& reading) try {
  const auto columns = time_columns(sheet, reading);
  if (columns.empty() || !io::holds_dates(sheet, columns[0])) return {};
  return complete(io::read_times(sheet, columns).seconds);
} catch (const InputError&) {
  return {};
}

/// The model does not need these columns, so one that cannot be read only costs its figure.
void read_table_setting(const io::Sheet& sheet, const Reading& reading, Setting& setting) {
  try {
    read_positions(sheet, setting);
  } catch (const InputError& error) {
    setting.notes.push_back(concatenate("Warning: no tracks are drawn: ", error.what()));
  }
  setting.time = table_times(sheet, reading);
}

}  // namespace

double DataSet::table_interval() const {
  const Numbers time = table_times(sheet_, options_.reading);
  Numbers waits;
  for (const auto& track : tracks_.tracks()) {
    const auto rows = tracks_.rows(track);
    for (std::size_t t = 1; t < rows.size() && !time.empty(); ++t)
      waits.push_back(std::abs(time[rows[t]] - time[rows[t - 1]]));
  }
  if (waits.empty()) return missing;
  if (sheet_.find("inserted"))
    return std::round(1000 * waits.front()) / 1000;  // `prepare` wrote it
  const double interval = infer_schedule(waits).interval;
  const auto even = std::ranges::count_if(
      waits, [&](double wait) { return std::abs(wait - interval) < 0.1 * interval; });
  return 10 * even >= 9 * std::ssize(waits) ? interval : missing;
}

Setting DataSet::setting(const Transition& transition) const {
  Setting setting{
      .interval = interval_,
      .own_steps = fixes_ || (sheet_.find("inserted") && sheet_.find("step")),
      .own_dives = sheet_.find("dive") && sheet_.find("max_depth") && sheet_.find("surface"),
      .notes = notes_so_far()};
  if (fixes_) {
    const Table& table = fixes_->tracks.table();
    setting.x = table.numbers("x");
    setting.y = table.numbers("y");
    setting.geographic = fixes_->options.geographic;
    if (fixes_->calendar) setting.time = table.numbers("time");
  } else {
    read_table_setting(sheet_, options_.reading, setting);
  }
  if (const auto& cycle = transition.cycle(); cycle && cycle->period == 24) {
    setting.hour = pugmark::detail::read_covariate(transition, tracks_, cycle->column);
    for (double& hour : setting.hour) hour = hour_of_day(3600 * hour);
  } else if (!setting.time.empty()) {
    setting.hour.resize(setting.time.size());
    std::ranges::transform(setting.time, setting.hour.begin(), hour_of_day);
  } else if (const auto clock = io::find_role(sheet_, {"time"}, [&](Index column) {
               return !fixes_ && io::holds_clock_times(sheet_, column);
             })) {
    for (Index row = 0; row < sheet_.rows(); ++row)
      setting.hour.push_back(io::clock_time(sheet_.cell(row, *clock)).value_or(missing));
    setting.hour = complete(std::move(setting.hour));
  }
  // Daily rows have no hours to compare.
  if (std::ranges::adjacent_find(setting.hour, std::not_equal_to{}) == setting.hour.end())
    setting.hour.clear();
  return setting;
}

}  // namespace cli
