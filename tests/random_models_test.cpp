// Models composed at random, on awkward simulated data.

#include "support/conformance.hpp"
#include "support/families.hpp"
#include "support/layouts.hpp"
#include "support/plain_terms.hpp"

#include <pugmark/io/model_file.hpp>

using namespace pugmark;

namespace {

class Composer {
 public:
  explicit Composer(std::uint64_t seed)
      : random_(seed), dwell_(chance(0.25)), layout_(covariate_tracks(lengths(), seed)) {}

  plain_terms::Row moves;
  plain_terms::Row effect;  ///< on the first parameter, if there is one

  Model model() {
    const int count =
        dwell_ ? 2 + random_.below(2) : std::array{1, 2, 2, 3, 3, 4, 9, 13}[random_.below(8)];
    const auto& family = families::all()[random_.below(std::ssize(families::all()) -
                                                       1)];  // the last cannot be loaded
    const bool mixture = !dwell_ && chance(0.1);
    Model made = Hmm{count, Joint{family.streams, second_stream()},
                     mixture ? Transition{Memoryless{terms(moves)}} : terms(moves)};
    if (chance(0.4)) made.add_effect("y", family.stream().about.parameters[0].name, terms(effect));
    if (dwell_) made.set_dwell(NegativeBinomial{"dwell"});
    made.set_groups(chance(0.2) ? 2 : 1);
    detail::Parameters& values = made.parameters();
    for (int state = 0; state < count; ++state) {
      for (Index row = 0; const detail::Layout::Row& own : made.layout().rows()) {
        const double usual = row < family.stream().size()
                                 ? detail::to_link_scale(own.link, family.states[state % 2][row])
                                 : 0;
        values.emission(row++, state) = detail::from_link_scale(
            own.link, usual + (own.coefficient ? 0.1 : 0.5) * random_.normal());
      }
    }
    const double wildness = chance(0.2) ? 300 : 1;
    for (Matrix& logits : values.logits) {
      for (Index k = 0; k < logits.size(); ++k)
        logits(k) = k / logits.rows() % (count + 1) == 0 ? 0 : wildness * random_.normal();
    }
    if (count > 2 && !mixture && chance(0.3)) made.forbid(0, 2);
    if (chance(0.2)) made.share("y", family.stream().about.parameters.back().name);
    return made;
  }

  /// With gaps, a track that has nothing, ties and outliers.
  Tracks data(const Model& model) {
    Tracks tracks = simulate(model, layout_, 1).tracks;
    const double gaps = chance(0.5) ? 0.3 : 0;
    for (const std::string& name : model.layout().columns())
      tracks.erase(name, [&](Index row) {
        return chance(gaps) || (gaps > 0 && tracks.table().numbers("id")[row] == 2);
      });
    const auto& about = model.streams()[0]->about;
    if (!about.levels.empty()) return tracks;
    const bool unbounded = about.support == Support::real || about.support == Support::positive ||
                           about.family == "poisson";
    Numbers y = tracks.table().numbers("y");
    const double ties = chance(0.3) ? 0.4 : 0;
    for (double& value : y)
      value = unbounded && chance(0.01) ? 1e5 : (chance(ties) ? y.back() : value);
    tracks.set({"y", y});
    return tracks;
  }

 private:
  bool chance(double probability) { return random_.uniform() < probability; }

  std::vector<Index> lengths() {
    std::vector<Index> all(2 + random_.below(4));
    for (Index& length : all)
      length = 1 + random_.below(dwell_ ? 10 : std::array{2, 30, 300, 1500}[random_.below(4)]);
    all.back() += 2;
    return all;
  }

  Streams second_stream() {
    const std::array choices{Streams{}, streams_of(VonMises{"angle"}),
                             streams_of(Binomial{"hits", "trials"})};
    return choices[random_.below(3)];
  }

  /// Notes how to work the terms out by hand.
  Transition terms(plain_terms::Row& by_hand) {
    const auto choices = plain_terms::all(layout_);
    const auto& chosen = choices[random_.below(std::ssize(choices))];
    by_hand = chosen.row;
    return chosen.transition;
  }

  Random random_;
  bool dwell_;
  Tracks layout_;
};

/// One stream's parameters in a row and state, and then its trials.
Numbers plain_parameters(const Composer& composer, const Model& model, const Table& table,
                         std::size_t s, Index row, int state) {
  const auto& stream = *model.streams()[s];
  const double* given = model.values(s, state);
  Numbers own(given, given + stream.size());
  if (s == 0 && composer.effect) {
    const Vector terms = composer.effect(table, row);
    const Link link = stream.about.parameters[0].link;
    double predictor = detail::to_link_scale(link, own[0]);
    for (Index k = 1; k < terms.size(); ++k) predictor += given[stream.size() + k - 1] * terms[k];
    own[0] = detail::from_link_scale(link, predictor);
  }
  own.push_back(table.numbers("trials")[row]);
  return own;
}

oracle::Hmm plain_chain(const Composer& composer, const Model& model, const Tracks& tracks,
                        int group) {
  std::vector<Vector> terms;
  for (Index row = 0; row < tracks.rows(); ++row)
    terms.push_back(composer.moves(tracks.table(), row));
  const auto move = [&model, terms, group](Index row, int from, int to) {
    return oracle::log_transition(model, terms[row], from, to, group);
  };
  std::vector<Numbers> columns;
  for (const auto& stream : model.streams())
    columns.push_back(detail::read_margin(*stream, tracks.table()));
  return {
      model.states(),
      [&model, move](Index row, int state) {
        return model.transition().memoryless() ? move(row, 0, state)
                                               : std::log(model.parameters().initial[state]);
      },
      move,
      [&, columns](Index row, int state) {
        double total = 0;
        for (std::size_t s = 0; s < columns.size(); ++s)
          total +=
              is_missing(columns[s][row])
                  ? 0
                  : model.streams()[s]->log_density(
                        columns[s][row],
                        plain_parameters(composer, model, tracks.table(), s, row, state).data());
        return total;
      }};
}

/// A semi-Markov model as a chain over each state and the rows that its bout has left, of which the
/// last stands for any more than a track has.
oracle::Hmm counting_down(const Model& model, const oracle::Hmm& plain) {
  constexpr int most = 13;
  Matrix fresh(most, model.states());
  Matrix under_way(most, model.states());
  for (int state = 0; state < model.states(); ++state) {
    const double* own = model.values(model.streams().size(), state);
    for (int left = 0; left < most; ++left) {
      const double at_least = 1 - model.layout().dwell()->cdf(left - 1, own);
      fresh(left, state) =
          left + 1 < most ? std::exp(model.layout().dwell()->log_density(left, own)) : at_least;
      under_way(left, state) = left + 1 < most
                                   ? at_least / model.mean_dwell(state)
                                   : std::max(1 - under_way.col(state).head(left).sum(), 0.0);
    }
  }
  return {most * model.states(),
          [=](Index row, int phase) {
            return plain.initial(row, phase / most) + std::log(under_way(phase));
          },
          [=](Index row, int from, int to) {
            if (from % most > 0) return to == from - 1 ? 0 : -infinity;
            return plain.transition(row, from / most, to / most) + std::log(fresh(to));
          },
          [=](Index row, int phase) { return plain.emission(row, phase / most); }};
}

double plain_likelihood(const Composer& composer, const Model& model, const Tracks& tracks) {
  Vector each = Vector::Constant(std::ssize(tracks.tracks()), -infinity);
  for (int group = 0; group < model.groups(); ++group) {
    const oracle::Hmm chain = plain_chain(composer, model, tracks, group);
    const oracle::Hmm plain = !model.transition().is_markov() ? counting_down(model, chain) : chain;
    for (const auto& track : tracks.tracks()) {
      const double own = std::log(model.parameters().group_weights[group]) +
                         oracle::log_likelihood(plain, tracks.rows(track));
      each[track.individual] = oracle::add_logs(each[track.individual], own);
    }
  }
  return each.sum();
}

}  // namespace

TEST_CASE("any model has the likelihood of a plain recursion in logs, and comes back from its file",
          "[random_models]") {
  for (std::uint64_t seed = 1; seed <= 120; ++seed) {
    Composer composer{seed};
    const Model model = composer.model();
    const Tracks tracks = composer.data(model);
    CAPTURE(seed, emission_name(model), chain_name(model), model.states());
    const double value = log_likelihood(model, tracks);
    // A rounded outlier's interval is integrated roughly.
    CHECK_THAT(value, close_to(plain_likelihood(composer, model, tracks),
                               model.streams()[0]->about.unit > 0 && value < -1e6 ? 1e-5 : 1e-8));
    CHECK_THAT(smoothed_probabilities(model, tracks).sum(),
               close_to(static_cast<double>(tracks.rows()), 1e-6));
    CHECK(log_likelihood(io::parse_model(io::json_text(io::to_json(model)), "").model, tracks) ==
          value);
  }
}

TEST_CASE("no fit reports success with a NaN", "[random_models]") {
  int converged = 0;
  for (std::uint64_t seed = 1; seed <= 80; ++seed) {
    Composer composer{seed};
    Model model = composer.model();
    const Tracks tracks = composer.data(model);
    if (model.states() > 4 || tracks.rows() > 700 ||
        Problem{model, tracks}.unobserved_column() != nullptr)
      continue;
    CAPTURE(seed, emission_name(model), chain_name(model), model.states());
    model.forget_values();
    const Fitted<> fitted = fit(model, tracks, {.starts = 4});
    CHECK(fitted.converged() == fitted.message.empty());
    if (!fitted.usable()) continue;
    converged += fitted.converged() ? 1 : 0;
    CHECK_FALSE(parameter_values(fitted.model, true).hasNaN());
    CHECK(std::isfinite(fitted.bic()));
    CHECK_THAT(log_likelihood(fitted.model, tracks), close_to(fitted.log_likelihood, 1e-6));
  }
  CHECK(converged > 20);
}
