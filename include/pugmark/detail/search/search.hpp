#pragma once

#include <pugmark/detail/search/basins.hpp>
#include <pugmark/detail/search/climb.hpp>
#include <pugmark/detail/search/departures.hpp>
#include <pugmark/detail/search/maxima.hpp>
#include <pugmark/detail/search/single_fit.hpp>
#include <pugmark/detail/threads.hpp>
#include <pugmark/fit/options.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <vector>

namespace pugmark::detail {

/// How many fits without an improvement end a search of two or more states. That grows with the
/// size of the model, a little with each rival maximum found, and most with the contenders.
inline double patience(const Problem& problem, Index rivals, double contenders, bool named_states) {
  const int size = std::min(problem.model.states() + problem.model.groups() - 1, 6);
  // From 2 states on.
  constexpr std::array<Index, 5> most_for_rivals{100, 100, 150, 170, 300};
  constexpr std::array<double, 5> most_for_contenders{0, 300, 500, 1000, 1000};
  // Few rows leave a large model more maxima, and cost less to search.
  const double scarcity =
      size < 4 ? 1 : std::clamp(15000 / static_cast<double>(problem.rows()), 1.0, 3.0);
  const double fits =
      static_cast<double>(std::min(16 * (size - 2) + 24 * rivals, most_for_rivals[size - 2])) +
      most_for_contenders[size - 2] * scarcity * std::min(contenders / 1.2, 1.0);
  // Each numbering of named states has maxima of its own.
  return named_states ? 2 * fits + 16 : fits;
}

/// Many fits at once, in the vector lanes and on all cores. They advance in legs; between legs,
/// finished fits are recorded and replaced, in a fixed order. Nothing depends on which thread or
/// lane a fit ran in, so neither does the result.
class Search {
 public:
  Search(const Problem& problem, const CollapseRule& rule, const Tracks& tracks,
         const FitOptions& options)
      : problem_(&problem),
        options_(options),
        rule_(&rule),
        departures_(problem, tracks, options.seed),
        team_size_(Scouts::team_size(problem)),
        scouts_(thread_count(options.threads)),
        basins_(problem, departures_.named) {
    if (options.starts < 0 || options.threads < 0 || !(options.effort > 0)) {
      throw InputError("starts is ", options.starts, ", threads ", options.threads, " and effort ",
                       options.effort,
                       "; the first two cannot be negative, and effort must be positive");
    }
  }

  Findings run(std::vector<GivenStart> given_starts) {
    departures_.given = std::move(given_starts);
    climbs_.reserve(2 * first_wave);  // they are pointed to
    bool cancelled = false;
    for (auto active = staff(); !active.empty() && !cancelled; active = staff()) {
      const double bar = resumed_ ? maxima_.value(0) : basins_.least_worth_having();
      parallel_for((std::ssize(active) + team_size_ - 1) / team_size_, options_.threads,
                   [&](Index team, int worker) {
                     const auto rest = std::span{active}.subspan(team * team_size_);
                     work(rest.first(std::min<std::size_t>(rest.size(), team_size_)), worker, bar);
                   });
      for (Climb* climb : active) record(*climb);
      cancelled = options_.progress &&
                  !options_.progress(
                      {evidence_.fits, std::max(planned(), evidence_.fits), maxima_.value(0)});
    }
    for (const Climb& climb : climbs_) {  // of which a cancelled search has some
      if (climb.state == Climb::State::climbing && climb.value() > maxima_.value(0))
        maxima_.add(scouts_of(0).exact_value(climb.ascent.best()), climb.ascent.best().point);
    }
    return {std::move(maxima_), evidence_, last_resort_, cancelled};
  }

  /// Adds to an earlier search's findings the fits from these starts, and no others.
  Findings resume(Findings earlier, std::vector<GivenStart> given_starts) {
    maxima_ = std::move(earlier.maxima);
    evidence_ = std::move(earlier.evidence);
    resumed_ = true;
    return run(std::move(given_starts));
  }

 private:
  static constexpr int first_wave = 16;

  [[nodiscard]] int opening_starts() const {
    return std::max(first_wave, static_cast<int>(departures_.given.size()) + first_wave / 2);
  }

  /// How many fits to run in all: the opening, then its patience beyond the last improvement.
  [[nodiscard]] int planned() const {
    if (resumed_) return static_cast<int>(departures_.given.size());
    if (options_.starts > 0) return options_.starts + static_cast<int>(departures_.given.size());
    if (problem_->model.states() == 1) return 1 + static_cast<int>(departures_.given.size());
    const Index rivals =
        std::max<Index>(maxima_.size() - 1, 0) + (evidence_.fits > arrived_ ? 1 : 0);
    const double opening = std::max<double>(first_wave * options_.effort, opening_starts());
    const double rest =
        options_.effort * patience(*problem_, rivals, basins_.contenders(), departures_.named);
    return static_cast<int>(std::min(opening + std::min(improved_at_ + rest, 4 * rest), 1e9));
  }

  /// Gives idle places new starts, and returns the climbs that have work.
  std::vector<Climb*> staff() {
    const Index places = evidence_.fits < first_wave ? first_wave : 2 * first_wave;
    std::vector<Climb*> active;
    for (Index place = 0; place < places; ++place) {
      if (place == std::ssize(climbs_) && started_ >= planned()) break;
      Climb& climb =
          place < std::ssize(climbs_) ? climbs_[place] : climbs_.emplace_back(problem_->domain());
      if (climb.state == Climb::State::idle && started_ < planned()) {
        climb.state = Climb::State::new_start;
        climb.number = started_++;
        choose_move(climb);
      }
      if (climb.state != Climb::State::idle) active.push_back(&climb);
    }
    return active;
  }

  /// After the opening, one start in four follows a lead while there are any. Most of the rest
  /// change a maximum at random.
  void choose_move(Climb& climb) {
    using Move = Climb::Move;
    Random random{Random::derive(options_.seed, 1), static_cast<std::uint64_t>(climb.number)};
    climb.move = Move::afresh;
    if (climb.number < opening_starts() || basins_.all.empty() || problem_->model.states() == 1)
      return;
    if (climb.number % 4 == 0 && follow_lead(climb, random)) return;
    if (random.uniform() < 0.2) return;
    const Basins::Basin& parent = basins_.choose(random);
    climb.move = random.uniform() < 0.4 ? Move::states : Move::transitions;
    climb.origin = parent.point;
    climb.origin_value = parent.value;
  }

  bool follow_lead(Climb& climb, Random& random) {
    Basins::Basin* const basin = basins_.with_best_lead(random);
    if (basin == nullptr) return false;
    climb.move = Climb::Move::lead;
    climb.origin = std::move(basin->leads.back().point);
    climb.origin_value = basin->value;
    basin->leads.pop_back();
    return true;
  }

  Scouts& scouts_of(int worker) {
    if (!scouts_[worker]) scouts_[worker] = std::make_unique<Scouts>(*problem_);
    return *scouts_[worker];
  }

  void work(std::span<Climb* const> team, int worker, double bar) {
    Scouts& scouts = scouts_of(worker);
    for (Climb* climb : team) {
      if (climb->state == Climb::State::new_start) begin(*climb, scouts.noise());
    }
    climb_leg(team, scouts);
    for (Climb* climb : team) {
      climb->review(*rule_, bar);
      if (climb->state != Climb::State::arrived) continue;
      climb->height = scouts.exact_value(climb->ascent.best());
      if (!std::isfinite(climb->height)) climb->state = Climb::State::failed;
    }
  }

  void begin(Climb& climb, double noise) const {
    const bool led = climb.move == Climb::Move::lead;
    climb.ascent.start(departures_.point_of(climb), {.tolerance = 1e-4,
                                                     .max_evaluations = 600,
                                                     .opening = led ? 0 : cautious_opening,
                                                     .noise = noise});
    climb.before = -infinity;
    climb.state = Climb::State::climbing;
  }

  void record(Climb& climb) {
    using State = Climb::State;
    if (climb.state == State::climbing) return;
    const Vector& point = climb.ascent.best().point;
    ++evidence_.fits;
    if (climb.state == State::collapsed) ++evidence_.collapsed;
    if (climb.state == State::arrived) {
      if (climb.height > maxima_.value(0) + Maxima::resolution &&
          climb.number >= opening_starts()) {
        improved_at_ = started_ - opening_starts();
      }
      maxima_.add(climb.height, point);
      basins_.add(climb.height, climb.ascent.best());
      ++arrived_;
    } else if (last_resort_.size() == 0 || climb.state < last_resort_state_) {
      last_resort_ = point;
      last_resort_state_ = climb.state;
    }
    climb.state = State::idle;
  }

  const Problem* problem_;
  FitOptions options_;
  const CollapseRule* rule_;
  Departures departures_;
  Index team_size_;
  std::vector<std::unique_ptr<Scouts>> scouts_;  // per worker
  Basins basins_;
  std::vector<Climb> climbs_;
  Maxima maxima_;
  Evidence evidence_;
  Vector last_resort_;
  Climb::State last_resort_state_ = Climb::State::failed;
  bool resumed_ = false;
  int started_ = 0;
  int arrived_ = 0;
  int improved_at_ = 0;
};

}  // namespace pugmark::detail
