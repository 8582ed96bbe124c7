// From fixes to tracks, and from depths to dives.

#include "support/catch.hpp"

#include <pugmark/data/dives.hpp>
#include <pugmark/data/fill.hpp>
#include <pugmark/data/prepare.hpp>
#include <pugmark/numeric/random.hpp>

using namespace pugmark;

namespace {

constexpr double midnight = 19000 * seconds_per_day;

/// Walks east at 100 units an hour.
Table walk(const Numbers& hours) {
  Numbers time;
  Numbers x;
  for (const double hour : hours) {
    time.push_back(midnight + 3600 * hour);
    x.push_back(100 * hour);
  }
  return {{"time", time}, {"x", x}, {"y", Numbers(hours.size(), 5)}};
}

Numbers rounded_column(const Prepared& prepared, const std::string& name, double for_missing = -1) {
  Numbers values = prepared.tracks.table().numbers(name);
  for (double& value : values)
    value = is_missing(value) ? for_missing : std::round(value * 1e6) / 1e6;
  return values;
}

void check_balance(const Prepared& prepared) {
  const Account& a = prepared.account;
  CHECK(a.rows_read == a.kept + a.hidden + a.without_id + a.without_time + a.out_of_range +
                           a.duplicates + a.conflicting + a.failed + a.too_fast + a.outliers +
                           a.off_schedule);
  CHECK(std::min(a.failed, a.off_schedule) >= 0);
  CHECK(prepared.tracks.rows() == a.kept + a.inserted);
}

}  // namespace

TEST_CASE("short gaps become rows, long ones tracks, and no step spans either", "[preparation]") {
  const Prepared prepared = prepare(walk({0, 1, 2, 4, 5, 8766, 8767, 8768}));
  CHECK(prepared.interval == 3600);
  CHECK(rounded_column(prepared, "step") == Numbers{100, 100, -1, -1, 100, -1, 100, 100, -1});
  CHECK(rounded_column(prepared, "angle") == Numbers{-1, 0, -1, -1, -1, -1, -1, 0, -1});
  CHECK(rounded_column(prepared, "track") == Numbers{1, 1, 1, 1, 1, 1, 2, 2, 2});
  CHECK(rounded_column(prepared, "hour") == Numbers{0, 1, 2, 3, 4, 5, 6, 7, 8});
  CHECK(prepared.tracks.individuals().size() == 1);
  CHECK(std::pair{prepared.account.inserted, prepared.account.long_gaps} ==
        std::pair<Index, Index>{1, 1});
  CHECK(prepare(walk({0, 1, 2, 14, 15, 16}), {.max_gap = 6 * 3600}).tracks.tracks().size() == 2);
}

TEST_CASE("interleaved animals in any order are sorted, and every row is accounted for",
          "[preparation]") {
  Table table = walk({2, 1, 0, 0, 1, 2, 1, 1, 3, 3, missing, 0.5, 4});
  table.set({"id", std::vector<std::string>{"z", "a", "z", "a", "z", "a", "z", "a", "a", "", "a",
                                            "z", "z"}});
  table.set({"y", {5, 5, 5, 5, 5, 5, 5, 9, 5, 5, 5, 5, missing}});
  table.set({"visible", {1, 1, 1, 1, 1, 1, 1, 1, 0, 1, 1, 1, 1}});
  const Prepared prepared = prepare(table, {.interval = 3600});
  CHECK(prepared.source == RowList{2, 4, 0, 3, 1, 5});
  CHECK(rounded_column(prepared, "step") == Numbers{100, 100, -1, 100, 100, -1});
  const Account& a = prepared.account;
  for (const Index count : {a.hidden, a.without_id, a.without_time, a.duplicates, a.conflicting,
                            a.failed, a.off_schedule})
    CHECK(count == 1);
  check_balance(prepared);
}

TEST_CASE("jittered, drifting and thinned fixes land on regular times", "[preparation]") {
  Random random{1};
  for (const double drift : {0.0, 0.002}) {
    Numbers hours;
    for (int k = 0; k < 1000; ++k) {
      if (k % 50 != 7) hours.push_back(k * (1 + drift) + random.uniform(-0.03, 0.03));
    }
    const Prepared prepared = prepare(walk(hours));
    CHECK(prepared.interval == 3600);
    CHECK(prepared.tracks.tracks().size() == 1);
    CHECK(prepared.account.kept >= 978);
    CHECK(prepared.account.largest_move < (drift > 0 ? 2000 : 110));
    const Numbers steps = rounded_column(prepared, "step", 100);
    CHECK(std::ranges::max(steps) < 107);
    CHECK(std::ranges::min(steps) > 93);
    check_balance(prepared);
  }
  CHECK(rounded_column(prepare(walk({0, 1, 2, 3, 4, 5, 6}), {.interval = 7200}), "hour") ==
        Numbers{0, 2, 4, 6});
}

TEST_CASE("irregular times are refused, with an interval that works", "[preparation]") {
  Random random{2};
  Numbers hours{0};
  while (hours.size() < 3000) hours.push_back(hours.back() + random.exponential());
  double advised = missing;
  try {
    prepare(walk(hours));
  } catch (const IrregularTimes& error) {
    advised = error.interval;
  }
  REQUIRE(advised > 3600);
  check_balance(prepare(walk(hours), {.interval = advised}));
  CHECK_THROWS_AS(prepare(walk(hours), {.interval = 1800}), IrregularTimes);
  const Prepared interpolated = prepare(walk(hours), {.interval = 3600, .interpolate = true});
  CHECK(rounded_column(interpolated, "step", 100) == Numbers(interpolated.tracks.rows(), 100));
  check_balance(interpolated);
  CHECK_THROWS_WITH(prepare(walk({0, 87660}), {.interval = 1, .max_gap = 1e9}),
                    mentions("more than 10000000 rows"));
}

TEST_CASE("degrees give geodesic metres, across the antimeridian, and 0,0 is a failed fix",
          "[preparation]") {
  const double degree = 6378137 * pi / 180;  // of the equator
  for (const Numbers& lon :
       {Numbers{179, 180, 181, 0, 183, 183}, Numbers{179, -180, -179, 0, -177, -177}}) {
    const Prepared prepared =
        prepare({{"x", lon}, {"y", {0, 0, 0, 0, 0, 1}}}, {.geographic = true});
    const Numbers steps = rounded_column(prepared, "step");
    CHECK_THAT(steps[1], near(degree, 1e-3));
    CHECK(steps[2] + steps[3] == -2);
    CHECK_THAT(steps[4], near(110574.389, 1e-2));  // the first degree of the meridian
    CHECK(prepared.account.kept_failed == 1);
  }
  const auto middle = geodesic_between(10, 60, 50, 65, 0.5);
  const Prepared far = prepare({{"x", {10, middle[0], 50, 50}}, {"y", {60, middle[1], 65, 66}}},
                               {.geographic = true});
  CHECK_THAT(rounded_column(far, "angle")[1], near(0, 1e-6));
  CHECK(rounded_column(far, "angle")[2] > 1);  // from about east to north is a left turn
  CHECK_THROWS_WITH(prepare({{"x", {30, 31}}, {"y", {10, 120}}}, {.geographic = true}),
                    mentions("row 2") && mentions("swap"));
}

TEST_CASE("test fixes and a tag that has dropped off are named with their dates", "[preparation]") {
  Numbers hours(100);
  std::iota(hours.begin(), hours.end(), 0);
  Table table = walk(hours);
  Numbers x = table.numbers("x");
  for (int k = 0; k < 3; ++k) x[k] -= 1e6;
  std::fill(x.begin() + 72, x.end(), x[72]);
  table.set({"x", x});
  const std::vector<std::string> warnings = prepare(table).account.warnings;
  CHECK_THAT(warnings.at(0),
             mentions("Left out the 3 fixes from row 1 (") && mentions(" to row 3 ("));
  CHECK_THAT(warnings.at(1), mentions("27 steps, from 2022-01-11 00:00:00 to 2022-01-12 03:00:00"));
}

TEST_CASE("a wild fix is left out and named, unless it is to be kept", "[preparation]") {
  Numbers hours(40);
  std::iota(hours.begin(), hours.end(), 0);
  for (const int wild : {0, 1, 20, 39}) {
    Table table = walk(hours);
    Numbers y(40, 5);
    y[wild] = 1e6;
    table.set({"y", y});
    const Prepared cleaned = prepare(table);
    CHECK(cleaned.account.outliers == 1);
    CHECK(rounded_column(cleaned, "step", 100) == Numbers(cleaned.tracks.rows(), 100));
    check_balance(cleaned);
    const Prepared kept = prepare(table, {.keep_outliers = true});
    CHECK(kept.account.kept == 40);
    CHECK_THAT(kept.account.warnings.at(0),
               mentions(concatenate("the fix at row ", wild + 1, " ")));
    const Prepared filtered = prepare(table, {.max_speed = 1});
    CHECK(filtered.account.too_fast == 1);
    CHECK(filtered.account.warnings.empty());
    CHECK(prepare(table, {.from = midnight + 21 * 3600, .until = midnight + 39 * 3600})
              .account.out_of_range == 22);
  }
}

TEST_CASE("a migration survives, seen or in a gap, and a jump between long stretches is no step",
          "[preparation]") {
  Random random{4};
  const auto wander = [&](auto shift, Index gap_at) {
    Numbers time;
    Numbers x{0};
    Numbers y{0};
    for (Index k = 0; k < 600; ++k) {
      time.push_back(midnight + 3600 * static_cast<double>(k + (k > gap_at ? 500 : 0)));
      x.push_back(x.back() + random.uniform(-100, 100) + shift(k));
      y.push_back(y.back() + random.uniform(-100, 100));
    }
    return prepare({{"time", time},
                    {"x", Numbers(x.begin() + 1, x.end())},
                    {"y", Numbers(y.begin() + 1, y.end())}});
  };
  const auto longest = [](const Prepared& prepared) {
    return std::ranges::max(rounded_column(prepared, "step"));
  };
  const Prepared seen = wander([](Index k) { return k >= 580 && k < 584 ? 6e4 : 0; }, 600);
  CHECK(seen.account.kept == 600);
  CHECK(seen.tracks.tracks().size() == 1);
  CHECK(longest(seen) > 5e4);
  // It flew as fast on its first journey as it must have on the one that was missed.
  CHECK(wander([](Index k) { return k >= 100 && k < 104 ? 6e4 : (k == 581 ? -2e6 : 0); }, 580)
            .account.kept == 600);
  const Prepared moved = wander([](Index k) { return k == 300 ? 1e5 : 0; }, 600);
  CHECK(std::pair{moved.account.kept, moved.account.jumps} == std::pair<Index, Index>{600, 1});
  CHECK(longest(moved) < 150);
  const Prepared excursion =
      wander([](Index k) { return k == 300 ? 1e5 : (k == 306 ? -1e5 : 0); }, 600);
  CHECK(excursion.account.outliers == 6);
  check_balance(excursion);
}

TEST_CASE("the interval is exact if the clock is, and covers the time that is tracked",
          "[preparation]") {
  const auto every = [](std::initializer_list<std::pair<int, double>> spells, int rounds) {
    Numbers hours{0.37};
    for (int round = 0; round < rounds; ++round) {
      for (const auto& [count, wait] : spells) {
        for (int k = 0; k < count; ++k) hours.push_back(hours.back() + wait);
      }
    }
    return walk(hours);
  };
  const Prepared seal = prepare(every({{500, 9.6}}, 1));
  CHECK(seal.interval == 576 * 60);
  CHECK(seal.account.moved == 0);
  CHECK(prepare(every({{9, 1.0 / 60}, {1, 51.0 / 60}}, 50)).interval == 3600);  // bursts
  CHECK(prepare(every({{60, 1.0 / 30}, {20, 1}}, 9)).interval == 3600);  // faster when active
  CHECK(prepare(every({{12, 1}, {1, 12}}, 30)).interval == 3600);        // off at night
  const Prepared two = prepare(every({{40, 1.5}, {30, 1}}, 1));
  CHECK(two.interval == 3 * 3600);
  CHECK_THAT(two.account.details.at(0), mentions("every 1h") && mentions("90min"));
  CHECK_THROWS_WITH(prepare(every({{200, 4}, {20, 1}}, 1), {.interval = 3600}), mentions("4h"));
}

TEST_CASE("filling stays within a track", "[preparation]") {
  Tracks tracks{{{"id", {1, 2, 1, 2, 3}},
                 {"heat", {7, missing, missing, 9, missing}},
                 {"hour", {23, missing, missing, 0, 1}}},
                {.id = "id"}};
  CHECK(fill_covariate(tracks, "heat", [](Index) { return true; }) == 2);
  const Numbers& heat = tracks.table().numbers("heat");
  CHECK(Numbers(heat.begin(), heat.begin() + 4) == Numbers{7, 9, 7, 9});
  CHECK(is_missing(heat[4]));
  fill_covariate(tracks, "hour", [](Index) { return true; }, 1);
  CHECK(tracks.table().numbers("hour") == Numbers{23, 23, 0, 0, 1});
}

TEST_CASE("the sun is highest when almanacs say", "[preparation]") {
  const double day = 19664 * seconds_per_day;  // 2023-11-03, when it runs 16 minutes ahead
  CHECK(timestamp_text(day + 3723.5) == "2023-11-03 01:02:03.500");
  CHECK_THAT(solar_hour(day + (17 * 60 + 44) * 60, -90), near(12, 0.02));
}

TEST_CASE("dives have their duration, depth and events, and broken ones are dropped",
          "[preparation]") {
  const Numbers depths{30,      2,       2,       10,      42, 12, 2, 2,  2,       9,  2, 20,
                       missing, missing, missing, missing, 20, 2,  2, 15, missing, 15, 2, 2};
  Numbers time;
  for (std::size_t k = 0; k < depths.size(); ++k)
    time.push_back(midnight + 10.0 * static_cast<double>(k));
  for (const double sign : {1, -1}) {
    const Vector readings = sign * detail::to_vector(depths);
    const Table record{{"time", time},
                       {"depth", Numbers(readings.begin(), readings.end())},
                       {"buzz", Numbers(depths.size(), 1)}};
    const Table dives = find_dives(record, {.min_duration = 0, .events = {"buzz"}}).table;
    CHECK(dives.numbers("duration") == Numbers{30, 10, 30});
    CHECK(dives.numbers("max_depth") == Numbers{40, 7, 13});
    CHECK(dives.numbers("buzz") == Numbers{3, 1, 2});
    CHECK(dives.numbers("track") == Numbers{1, 1, 2});
    CHECK(dives.numbers("surface")[0] == 30);
    CHECK(find_dives(record).table.numbers("min_duration") == Numbers{30, 30});
    CHECK_THROWS_WITH(find_dives(record, {.threshold = 100}), mentions("lower the threshold"));
  }
}
