#pragma once

#include <pugmark/detail/data/preparing.hpp>
#include <pugmark/detail/location/errors.hpp>
#include <pugmark/detail/location/posterior.hpp>
#include <pugmark/detail/location/timetable.hpp>
#include <pugmark/location/located.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

// The steps of locate(), from clean fixes to a table.

namespace pugmark::inline PUGMARK_ISA::location_detail {

/// A trail as it was before any fix was dropped, and what is left of it.
struct Record {
  detail::Fixes rows;
  const detail::Trail* trail;
};

/// A stretch of a record without long gaps.
struct Run {
  std::int32_t individual;
  std::span<const detail::Fix> members;  ///< all the rows that it covers
  std::vector<NoisyFix> fixes;
  Plane plane;
  double origin = 0;
  Numbers times{};
  std::size_t herd = 0;
};

/// Locates some records at one interval.
class Locator {
 public:
  Locator(std::span<const Record> records, ErrorReader errors, const Timetable& timetable,
          const LocateOptions& options)
      : errors_(std::move(errors)), timetable_(timetable), options_(&options) {
    for (const Record& record : records) split(record);
    require_size();
    for (Run& run : runs_) {
      if (options.own_times) {
        for (const detail::Fix& member : run.members) run.times.push_back(member.time);
      } else {
        run.times = timetable.rows(run.fixes[0].time, run.fixes.back().time, run.origin);
      }
    }
    form_herds();
    detail::parallel_for(std::ssize(herds_), options.threads, [&](Index h, int /*worker*/) {
      Herd& herd = herds_[h];
      herd.start = best_walk(herd.routes, herd.kinds, herd.cell_seconds, 3, 0.01).point;
      require_one_unit(herd);
    });
    found_ = Posteriors{herds_, {options.draws, options.seed, options.threads, options.progress}}
                 .results;
  }

  /// `account` has what cleaning did.
  LocatedTracks finish(const Labels& ids, Account account) && {
    std::array<Numbers, 6> columns;
    auto& [track, time, x, y, sd_x, sd_y] = columns;
    RowList individuals;
    LocatedTracks located{{Tracks{Table{{"", {0.0}}}}, {}, timetable_.interval, {}}};
    std::vector<std::size_t> routes(herds_.size());
    for (Run& run : runs_) {
      RoutePosterior& own = found_[run.herd].routes[routes[run.herd]++];
      add_members(run, located);
      add_steps(run, located.has_step);
      for (std::size_t row = 0; row < run.times.size(); ++row) {
        const Position place = run.plane.position_of(run.times[row], own.means[row]);
        if (!std::isfinite(place.x + place.y + place.error.xx + place.error.yy))
          throw InputError("no track can be found for '", ids.levels[run.individual],
                           "'; check that its positions and their errors have the same unit");
        individuals.push_back(run.individual);
        track.push_back(static_cast<double>(located.drawn.size() + 1));
        time.push_back(run.times[row]);
        x.push_back(place.x);
        y.push_back(place.y);
        sd_x.push_back(std::sqrt(std::max(place.error.xx, 0.0)));
        sd_y.push_back(std::sqrt(std::max(place.error.yy, 0.0)));
      }
      located.drawn.push_back({std::move(run.plane), std::move(own.draws)});
    }
    Numbers hours = time;
    std::ranges::transform(hours, hours.begin(), hour_of_day);
    Numbers inserted(time.size(), 1);
    for (const auto& [member, row] : located.members) inserted[row] = 0;
    Table table;
    table.set({"id", Labels::encode(std::ssize(time), [&](Index row) -> auto& {
                 return ids.levels[individuals[row]];
               })});
    for (std::size_t k = 0; const char* name : {"track", "time", "x", "y", "sd_x", "sd_y"})
      table.set({name, std::move(columns[k++])});
    table.set({"hour", std::move(hours)});
    table.set({"inserted", std::move(inserted)});
    located.tracks = Tracks{std::move(table), {.id = "id", .track = "track"}};
    located.error_share = error_share(located);
    describe(located, account);
    located.account = std::move(account);
    return located;
  }

 private:
  /// An individual with fewer fixes shares a walk with others.
  static constexpr Index enough_fixes = 100;

  void split(const Record& record) {
    const double given = options_->fixes.max_gap;
    const double gap = is_missing(given) ? timetable_.long_gap() : given;
    std::vector<NoisyFix> fixes;
    for (const detail::Fix& fix : record.trail->fixes) {
      if (fix.failed()) continue;
      if (!fixes.empty() && (fix.after_jump || fix.time - fixes.back().time > gap)) {
        long_gaps_ += fix.after_jump ? 0 : 1;
        add_run(record, std::exchange(fixes, {}));
      }
      errors_.read(fix.row, fixes.emplace_back(NoisyFix{{fix.x, fix.y}, fix.time}));
    }
    if (!fixes.empty()) add_run(record, std::move(fixes));
  }

  /// Rows without a position count in the grid's phase, as they may hold a regular stream.
  void add_run(const Record& record, std::vector<NoisyFix> fixes) {
    const std::span<const detail::Fix> members{
        std::ranges::lower_bound(record.rows, fixes[0].time, {}, &detail::Fix::time),
        std::ranges::upper_bound(record.rows, fixes.back().time, {}, &detail::Fix::time)};
    const double interval = timetable_.interval;
    double origin =
        detail::grid_origin(std::views::transform(members, &detail::Fix::time), interval);
    const auto on_grid = std::ranges::count_if(members, [&](const detail::Fix& member) {
      return std::abs(std::remainder(member.time - origin, interval)) <= 0.06 * interval;
    });
    if (3 * on_grid < std::ssize(members)) origin = 0;  // so that the times are round
    Plane plane{fixes, options_->fixes.geographic};
    runs_.push_back(
        {record.trail->individual, members, std::move(fixes), std::move(plane), origin});
  }

  void require_size() const {
    constexpr double most_stops = 2e6;  // of one track, each of which takes 2.6 kB
    constexpr double most_positions = 1e8;
    double rows = 0;
    for (const Run& run : runs_) {
      const double span = run.fixes.back().time - run.fixes[0].time;
      const double own = span / std::min(timetable_.interval, timetable_.cell());
      rows += own;
      if (own + static_cast<double>(run.members.size()) > most_stops)
        throw InputError("a track would have more than ", most_stops, " rows and fixes at ",
                         duration_text(timetable_.interval),
                         "; choose a longer interval, or a part of the dates");
    }
    if (rows * std::max(options_->draws, 10) > most_positions)
      throw InputError("that is more than ", most_positions, " positions in all, or ",
                       most_positions / 10, " rows; choose a longer interval, or fewer draws");
  }

  static void require_one_unit(const Herd& herd) {
    for (std::size_t k = 0; k < herd.kinds.size(); ++k) {
      if (herd.kinds[k].stated && herd.start[2 + 2 * k] < -std::log(20))
        throw InputError("the fixes scatter less than a twentieth as much as their ",
                         herd.kinds[k].name,
                         " say; give those in metres, or in the unit of planar positions");
    }
  }

  /// Short records join the next longer ones, until they are enough.
  void form_herds() {
    Numbers counts(runs_.back().individual + 1);
    for (const Run& run : runs_) counts[run.individual] += static_cast<double>(run.fixes.size());
    std::vector<std::size_t> herd_of(counts.size());
    double gathered = 0;
    for (const int individual : detail::sort_order(counts)) {
      if (counts[individual] == 0) continue;
      if (herds_.empty() || (gathered >= enough_fixes && counts[individual] >= enough_fixes))
        herds_.push_back({{}, errors_.kinds, timetable_.cell(), options_->states});
      sharing_ += herds_.size() == 1 ? 1 : 0;
      gathered += counts[individual];
      herd_of[individual] = herds_.size() - 1;
    }
    for (Run& run : runs_) {
      run.herd = herd_of[run.individual];
      herds_[run.herd].routes.emplace_back(
          run.fixes, run.times,
          options_->states == 1
              ? Numbers{}
              : timetable_.borders(run.fixes[0].time, run.fixes.back().time, run.origin));
    }
  }

  void add_members(const Run& run, LocatedTracks& located) const {
    const Index first = std::ssize(located.source);
    const double opening = timetable_.row_of(run.fixes[0].time, run.origin);
    for (Index k = 0; const detail::Fix& member : run.members) {
      const Index row =
          first + (options_->own_times
                       ? k++
                       : static_cast<Index>(timetable_.row_of(member.time, run.origin) - opening));
      if (row > std::ssize(located.source)) located.source.resize(row, located.members.back()[0]);
      if (row == std::ssize(located.source)) located.source.push_back(member.row);
      located.members.push_back({member.row, static_cast<std::int32_t>(row)});
    }
  }

  void add_steps(const Run& run, std::vector<bool>& has_step) const {
    for (std::size_t row = 0, next = 1; row + 1 < run.times.size(); ++row) {
      const double middle = (run.times[row] + run.times[row + 1]) / 2;
      while (next + 1 < run.fixes.size() && run.fixes[next].time < middle) ++next;
      has_step.push_back(next < run.fixes.size() &&
                         run.fixes[next].time - run.fixes[next - 1].time <=
                             timetable_.longest_wait());
    }
    has_step.push_back(false);
  }

  static double error_share(const LocatedTracks& located) {
    double squares = 0;
    double scatter = 0;
    for (Index first = 0; const auto& [plane, draws] : located.drawn) {
      if (draws.size() < 2) return missing;
      const Index rows = std::ssize(draws[0][0]);
      for (Index k = 0; k < 2 * rows; ++k) {
        if (!located.has_step[first + k % rows]) continue;
        const auto step = [&](std::size_t draw) {
          return draws[draw][k / rows][k % rows + 1] - draws[draw][k / rows][k % rows];
        };
        for (std::size_t draw = 1; draw < draws.size(); ++draw) {
          squares += square(step(draw));
          scatter += square(step(draw) - step(draw - 1)) / 2;
        }
      }
      first += rows;
    }
    return scatter / squares;
  }

  void describe(const LocatedTracks& located, Account& account) const {
    const Index used = std::accumulate(errors_.counts.begin(), errors_.counts.end(), Index{0});
    account.long_gaps = long_gaps_;
    account.kept = used;
    std::string kinds;
    for (std::size_t k = 0; k < errors_.kinds.size(); ++k)
      kinds += concatenate(k == 0 ? "" : "; ", errors_.counts[k], " with ", errors_.kinds[k].name);
    account.details.push_back(concatenate("The fixes' errors: ", kinds, "."));
    account.details.push_back(concatenate(
        "Each individual has a correlated random walk with ", counted(options_->states, "state"),
        sharing_ > 1 ? concatenate(", which the ", sharing_, " with the fewest fixes share") : "",
        "."));
    double outliers = 0;
    for (const HerdPosterior& herd : found_) outliers += herd.outliers;
    if (outliers >= 1)
      account.details.push_back(
          concatenate("About ", counted(std::lround(outliers), "fix", "fixes"), " of ", used,
                      " count for little, as ten times further off than their kind."));
    if (const Index unknown = std::ranges::count(located.has_step, false) - std::ssize(runs_);
        unknown > 0 && options_->draws > 0)
      account.details.push_back(concatenate("Made missing ", counted(unknown, "step"),
                                            " between fixes that are more than ",
                                            duration_text(timetable_.longest_wait()), " apart."));
  }

  ErrorReader errors_;
  Timetable timetable_;
  const LocateOptions* options_;
  std::vector<Run> runs_;
  std::vector<Herd> herds_;
  std::vector<HerdPosterior> found_;
  Index long_gaps_ = 0;
  Index sharing_ = 0;  // the individuals in the first herd
};

}  // namespace pugmark::inline PUGMARK_ISA::location_detail
