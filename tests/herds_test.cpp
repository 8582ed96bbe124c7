// Simulated herds, written with random names, orders, spellings, schedules and faults. Preparing
// one must give exactly its true steps, or be refused.

#include "support/command.hpp"

#include <pugmark/numeric/random.hpp>

#include <ctime>
#include <set>

using namespace pugmark;

namespace {

class Herd {
 public:
  explicit Herd(std::uint64_t seed) : random_(seed) {
    interval_ = pick({60, 300, 3600, 3600, 7200, 14400, 34560, 86400});
    animals = pick({1, 2, 3, 6});
    const int phases = pick({0, 1, 2, 3});
    const double spread = pick({phases == 3 ? 1e5 : 0, phases == 3 ? 1e5 : 3e3, 1e5});
    const double first = 1609459200 + seconds_per_day * std::floor(random_.uniform(0, 300));
    for (int animal = 0; animal < animals; ++animal) {
      // At once, evenly staggered, at random, or one after another.
      const std::array delays{0.0, std::floor(animal * interval_ / animals),
                              std::floor(random_.uniform(0, 20 * interval_)),
                              animal * (fixes + 50.0) * interval_};
      track(animal, first + delays[phases], 5e5 + spread * animal);
    }
    const int order = pick({0, 1, 2, 3});
    if (order == 1) std::ranges::stable_sort(rows_, {}, &Row::time);
    if (order == 2) std::ranges::reverse(rows_);
    if (order == 3) shuffle(rows_);
  }

  std::string text() {
    using Cell = std::function<std::string(const Row&)>;
    const auto [x, y] = pick<std::array<const char*, 2>>(
        {{"x", "y"}, {"Easting", "Northing"}, {"UTM_X", "UTM_Y"}, {"X (m)", "Y (m)"}});
    const char* const prefix = pick({"", "R\u00e9-"});
    std::vector<std::pair<std::string, Cell>> columns{
        {pick({"ID", "Logger ID", "deer_id", "Hirsch", "who", "CowNo", "unit", "IMEI", "lynx",
               "Nom", "Ring number"}),
         [=](const Row& row) { return concatenate(prefix, 100 + row.animal); }},
        {x, [](const Row& row) { return to_text(row.x); }},
        {y, [](const Row& row) { return to_text(row.y); }},
        {"cover",
         [](const Row& row) { return std::fmod(row.x + row.y, 2000) < 1000 ? "fen" : "wood"; }},
        {"sex", [](const Row& row) { return row.animal % 2 == 0 ? "F" : "M"; }},
        {"heat", [this](const Row&) { return to_text(std::round(random_.uniform(0, 20))); }}};
    using Spelling = std::vector<std::array<const char*, 2>>;
    for (const auto& [name, format] : pick<Spelling>({{{"timestamp", "%F %T"}},
                                                      {{"when", "%d %b %Y %I:%M:%S %p"}},
                                                      {{"Date", "%Y/%m/%d"}, {"Time", "%H.%M.%S"}},
                                                      {{"DATE", "%Y%m%d"}, {"TIME", "%H%M%S"}},
                                                      {{"yr", "%y"}, {"doy", "%j"}, {"hms", "%T"}},
                                                      {{"acq", "%a %b %d %T UTC %Y"}},
                                                      {{"Year", "%Y"},
                                                       {"Month", "%b"},
                                                       {"Day", "%d"},
                                                       {"Hour", "%H"},
                                                       {"Min", "%M"},
                                                       {"Sec", "%S"}},
                                                      {{"t_", "%FT%TZ"}},
                                                      {{"Zeit", "%d%b%Y:%T"}},
                                                      {{"GMT Time", "%m/%d/%Y %T"}},
                                                      {{"time", "%Ss %Mm %Hh of %F"}},
                                                      {{"epoch", ""}}}))
      columns.emplace_back(name,
                           [spelled = format](const Row& row) { return spell(row.time, spelled); });
    shuffle(columns);
    const char* const separator = pick({",", ";", "\t"});
    std::string file;
    for (const auto& column : columns)
      file += column.first + (&column == &columns.back() ? "\n" : separator);
    for (const Row& row : rows_) {
      for (const auto& column : columns)
        file += column.second(row) + (&column == &columns.back() ? "\n" : separator);
    }
    return file;
  }

  int animals;
  std::multiset<double> steps;

 private:
  static constexpr int fixes = 200;

  struct Row {
    int animal;
    double time;
    double x;
    double y;
  };

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices
        .begin()[static_cast<std::size_t>(random_.uniform(0, static_cast<double>(choices.size())))];
  }
  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t k = items.size(); k > 1; --k)
      std::swap(items[k - 1],
                items[static_cast<std::size_t>(random_.uniform(0, static_cast<double>(k)))]);
  }

  static std::string spell(double time, const char* format) {
    if (*format == '\0') return to_text(time);
    const auto whole = static_cast<std::time_t>(time);
    std::tm parts{};
    std::array<char, 64> text{};
    return {text.data(), std::strftime(text.data(), text.size(), format, gmtime_r(&whole, &parts))};
  }

  enum class Fault : std::uint8_t { none, spikes, test_fixes, failures, duplicates, migration };

  Row spoiled(Row row, int k, Fault fault) {
    if (fault == Fault::spikes && k % 70 == 40) row.x += 2e5;
    if (fault == Fault::test_fixes && k < 12) row.y += 8e5;
    if (fault == Fault::failures && random_.uniform() < 0.05) row.x = row.y = 0;
    return row;
  }

  /// Adds one animal's rows, with their faults, and its true steps.
  void track(int animal, double start, double x) {
    const double jitter = interval_ == 34560 ? 0 : pick({0.0, 0.02});
    const double loss = pick({0.0, 0.05, 0.2});
    const auto fault = static_cast<Fault>(pick({1, 2, 3, 4, 5, 0}));
    double y = 5e6;
    double heading = 0;
    bool travelling = false;
    std::optional<Row> before;
    for (int k = 0; k < fixes; ++k) {
      const Row truth{
          animal, start + k * interval_ + std::round(jitter * interval_ * random_.uniform(-1, 1)),
          std::round(x), std::round(y)};
      const Row row = spoiled(truth, k, fault);
      const bool seen = random_.uniform() >= loss;
      if (seen) rows_.insert(rows_.end(), fault == Fault::duplicates && k % 9 == 0 ? 2 : 1, row);
      const bool sound = seen && row.x == truth.x && row.y == truth.y;
      if (sound && before) steps.insert(std::hypot(row.x - before->x, row.y - before->y));
      before = sound ? std::optional{row} : std::nullopt;
      travelling = travelling != (random_.uniform() < 0.12);
      const bool migrating = fault == Fault::migration && k > 170 && k < 182;
      heading = migrating ? 1 : heading + random_.uniform(-1, 1) * (travelling ? 1 : 3);
      const double length = (migrating ? 3e4 : (travelling ? 350 : 30)) *
                            (random_.exponential() + random_.exponential());
      x += length * std::cos(heading);
      y += length * std::sin(heading);
    }
  }

  Random random_;
  double interval_;
  std::vector<Row> rows_;
};

}  // namespace

TEST_CASE("a herd gives its true steps, or is refused", "[herds]") {
  const Scratch shell{PUGMARK_PROGRAM};
  constexpr int herds = 400;
  int recovered = 0;
  for (int seed = 1; seed <= herds; ++seed) {
    Herd herd{static_cast<std::uint64_t>(seed)};
    shell.write("herd.csv", herd.text());
    const auto result = shell.run("pugmark prepare herd.csv");
    CAPTURE(seed, result.err);
    if (result.status == 2) continue;
    REQUIRE(result.status == 0);
    const Tracks tracks = io::to_tracks(io::Sheet{result.out, "steps"}, {"step"}, {.id = "id"});
    std::multiset<double> steps;
    std::ranges::remove_copy_if(tracks.table().numbers("step"), std::inserter(steps, steps.end()),
                                is_missing);
    CHECK(std::ssize(tracks.individuals()) == herd.animals);
    CHECK(steps.size() == herd.steps.size());
    CHECK((steps == herd.steps));
    ++recovered;
  }
  // One spelling in twelve needs a format, and another may need the order of its dates.
  CHECK(recovered > 0.82 * herds);
}
