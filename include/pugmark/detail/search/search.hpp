#pragma once

#include <pugmark/detail/search/climb.hpp>
#include <pugmark/detail/search/given_start.hpp>
#include <pugmark/detail/search/maxima.hpp>
#include <pugmark/detail/search/perturbations.hpp>
#include <pugmark/detail/search/single_fit.hpp>
#include <pugmark/detail/threads.hpp>
#include <pugmark/fit/options.hpp>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <vector>

namespace pugmark::detail {

/// How many fits without an improvement end a search of two or more states. That grows with the
/// size of the model and with each rival maximum found.
inline double patience(const Model& model, Index rivals, bool named_states) {
  const int size = std::min(model.states() + model.groups() - 1, 6);
  // From 2 states on. Beyond 5, each fit costs so much more that fewer are run.
  constexpr std::array<Index, 5> most{100, 200, 300, 900, 500};
  const Index fits = std::min(16 * (size - 2) + 24 * rivals, most[size - 2]);
  // Each numbering of named states has maxima of its own.
  return static_cast<double>(named_states ? 2 * fits + 16 : fits);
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
        starts_(problem, tracks),
        named_(Symmetry{problem.model, problem.observations.known}.names_states()),
        perturbations_(problem, starts_, named_),
        team_size_(Scouts::use_floats(problem) ? width_of<FloatPack> : pack_width),
        scouts_(thread_count(options.threads)) {
    if (options.starts < 0 || options.threads < 0 || !(options.effort > 0)) {
      throw InputError("starts is ", options.starts, ", threads ", options.threads, " and effort ",
                       options.effort,
                       "; the first two cannot be negative, and effort must be positive");
    }
  }

  Findings run(std::vector<GivenStart> given_starts) {
    given_starts_ = std::move(given_starts);
    climbs_.reserve(2 * first_wave);  // they are pointed to
    bool cancelled = false;
    for (auto active = staff(); !active.empty() && !cancelled; active = staff()) {
      const double bar = maxima_.value(resumed_ ? 0 : 5);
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
    return std::max(first_wave, static_cast<int>(given_starts_.size()) + first_wave / 2);
  }

  /// How many fits to run in all: the opening, then its patience beyond the last improvement.
  [[nodiscard]] int planned() const {
    if (resumed_) return static_cast<int>(given_starts_.size());
    if (options_.starts > 0) return options_.starts + static_cast<int>(given_starts_.size());
    if (problem_->model.states() == 1) return 1 + static_cast<int>(given_starts_.size());
    const Index rivals =
        std::max<Index>(maxima_.size() - 1, 0) + (evidence_.fits > arrived_ ? 1 : 0);
    const double opening = std::max<double>(first_wave * options_.effort, opening_starts());
    const double rest = options_.effort * patience(problem_->model, rivals, named_);
    return static_cast<int>(std::min(opening + std::min(improved_at_ + rest, 4 * rest), 1e9));
  }

  /// Gives idle places new starts, and returns the climbs that have work.
  std::vector<Climb*> staff() {
    const Index places = evidence_.fits < 4 * first_wave ? first_wave : 2 * first_wave;
    std::vector<Climb*> active;
    for (Index place = 0; place < places; ++place) {
      if (place == std::ssize(climbs_) && started_ >= planned()) break;
      Climb& climb =
          place < std::ssize(climbs_) ? climbs_[place] : climbs_.emplace_back(problem_->domain());
      if (climb.state == Climb::State::idle && started_ < planned()) {
        climb.state = Climb::State::new_start;
        climb.number = started_++;
      }
      if (climb.state != Climb::State::idle) active.push_back(&climb);
    }
    return active;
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
      if (climb->state == Climb::State::arrived)
        climb->height = scouts.exact_value(climb->ascent.best());
    }
  }

  void begin(Climb& climb, double noise) const {
    Random random{options_.seed, static_cast<std::uint64_t>(climb.number)};
    const bool given = climb.number < std::ssize(given_starts_) &&
                       given_starts_[climb.number].change == GivenStart::Change::none;
    Parameters start = given ? given_starts_[climb.number].parameters : draw(climb.number, random);
    if (!given) {
      lift_constraints(start);
      if (!named_) start = ordered(problem_->model, start);
      open_boundaries(problem_->model, start);
      impose_constraints(problem_->model, start);
    }
    climb.ascent.start(
        problem_->coordinates.point(start),
        {.tolerance = 1e-4, .max_evaluations = 600, .opening = cautious_opening, .noise = noise});
    climb.before = -infinity;
    climb.state = Climb::State::climbing;
  }

  [[nodiscard]] Parameters draw(int number, Random& random) const {
    if (number < std::ssize(given_starts_)) {
      GivenStart given = given_starts_[number];
      lift_constraints(given.parameters);
      if (given.change == GivenStart::Change::separate_states)
        perturbations_.separate(given.parameters, given.first, given.second, random);
      if (given.change == GivenStart::Change::separate_groups)
        perturbations_.shake(given.parameters, 0.5, random);
      return given.parameters;
    }
    if (number == std::ssize(given_starts_)) return starts_.even();
    const bool afresh = number < opening_starts() || maxima_.size() == 0 ||
                        problem_->model.states() == 1 || random.uniform() < 0.2;
    if (!afresh)
      return perturbations_.perturb(problem_->coordinates.parameters(maxima_.choose(random)),
                                    random);
    Parameters start = starts_.draw(random);
    // Known states have numbered the start already. Users tend to number the others by their means.
    if (!named_ || !problem_->observations.known.empty()) return start;
    lift_constraints(start);
    start = ordered(problem_->model, start);
    return number % 4 == 1 ? start
                           : perturbations_.renumber(start, 2 * problem_->model.states(), random);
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
  Starts starts_;
  bool named_;  // whether constraints tell states apart, so that their numbering matters
  Perturbations perturbations_;
  Index team_size_;
  std::vector<std::unique_ptr<Scouts>> scouts_;  // per worker
  std::vector<GivenStart> given_starts_;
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
