// Whole jobs through the library, on simulated tracks: every feature, many sizes, and memory.

#include "cases.hpp"

#include <pugmark/io/csv.hpp>
#include <pugmark/io/model_file.hpp>
#include <pugmark/io/text_table.hpp>

#include <sys/resource.h>

#include <iostream>

using namespace pugmark;

namespace {

constexpr const char* usage =
    R"(usage: bench_jobs features | sizes | threads | sparse | rows ROWS TRACKS | models FOLDER)";

/// In milliseconds; the median of three unless it is slow.
template <class Work>
std::string timed(Work work) {
  const double first = bench::median_seconds(1, work);
  return io::rounded(1e3 * (first > 0.2 ? first : bench::median_seconds(3, work)), 3);
}

io::TextTable job_table() {
  return io::TextTable{{"milliseconds", "rows", "search", "fits", "gain", "one fit", "intervals",
                        "residuals", "decoding", "simulating", "forecast"}};
}

/// `gain` is the search's log-likelihood less the truth's, which should not be negative.
template <AnyModel M>
void add_jobs(io::TextTable& table, const std::string& name, const M& truth, const Tracks& layout) {
  const Tracks tracks = simulate(truth, layout, 3).tracks;
  M blank = truth;
  blank.forget_values();
  std::optional<Fitted<M>> fitted;
  table.row(name, tracks.rows(), timed([&] { fitted.emplace(fit(blank, tracks)); }));
  if (!fitted) return;
  const Model& model = fitted->model;
  table.add(fitted->evidence.fits,
            fitted->converged()
                ? io::fixed(fitted->log_likelihood - log_likelihood(truth, tracks), 1)
                : std::string{to_text(fitted->status)},
            timed([&] { fit_direct(blank, tracks); }),
            timed([&] { static_cast<void>(Uncertainty{model, tracks}.parameters()); }),
            timed([&] { pseudo_residuals(model, tracks); }),
            timed([&] { viterbi(model, tracks), smoothed_probabilities(model, tracks); }),
            timed([&] { simulate(model, layout, 1); }),
            timed([&] { forecast(model, tracks.individual("1"), {.steps = 24}); }));
}

Tracks even_layout(Index rows, Index tracks) {
  return bench::layout(std::vector<Index>(tracks, rows / tracks));
}

template <class Count>
auto movement(Count count) {
  Hmm model{count, Joint{Gamma{"step"}, VonMises{"angle"}}, Sinusoidal{"hour"}};
  model.parameters() = bench::with_values(model).parameters();
  return model;
}

void features() {
  const Tracks layout = even_layout(10000, 20);
  io::TextTable table = job_table();
  for (const auto& cases : {bench::family_cases(), bench::feature_cases(layout)}) {
    for (const auto& [name, model] : cases) add_jobs(table, name, model, layout);
  }
  std::cout << table;
}

void sizes() {
  io::TextTable table = job_table();
  for (const int count : {2, 5, 8, 12, 20})
    add_jobs(table, concatenate(count, " states"), bench::with_values(Hmm{count, LogNormal{"y"}}),
             even_layout(10000, 1));
  for (const Index rows : {100, 10000, 1000000}) {
    add_jobs(table, "templates", movement(states<3>), even_layout(rows, 1));
    add_jobs(table, "run-time model",
             io::parse_model(io::json_text(io::to_json(movement(3))), "").model,
             even_layout(rows, 1));
  }
  add_jobs(table, "10,000 tracks", movement(3), even_layout(1000000, 10000));
  std::cout << table;
}

void threads() {
  const Model covariate = bench::with_values(
      Hmm{3, Joint{Gamma{"step"}, VonMises{"angle"}}, Terms{Sinusoidal{"hour"}, Logistic{"heat"}}});
  io::TextTable table{{"one fit of a million rows, ms", "tracks", "one thread", "two"}};
  for (const auto& [name, model] :
       {bench::Case{"daily cycle", movement(3)}, {"and a covariate", covariate}}) {
    for (const Index count : {1, 1000}) {
      const Tracks tracks = simulate(model, even_layout(1000000, count), 3).tracks;
      Model blank = model;
      blank.forget_values();
      table.row(name, count);
      for (const int workers : {1, 2}) {
        const double seconds =
            bench::median_seconds(5, [&] { fit_direct(blank, tracks, {.threads = workers}); });
        table.add(io::rounded(1e3 * seconds, 3));
      }
    }
  }
  std::cout << table;
}

/// How the time grows with the levels of a random intercept, and with the size of a spline.
void sparse() {
  io::TextTable table{{"milliseconds", "search", "one fit", "intervals"}};
  const auto add = [&](const std::string& name, const Model& model, const Tracks& tracks) {
    Model fitted = model;
    table.row(name, timed([&] { fitted = fit(model, tracks).model; }),
              timed([&] { fit_direct(model, tracks); }));
    table.add(timed([&] { static_cast<void>(Uncertainty{fitted, tracks}.parameters()); }));
  };
  for (const Index animals : {50, 500, 5000}) {
    const Tracks herd = bench::simulated_herd(animals, 200);
    Model model = Hmm{2, Gamma{"step"}};
    model.add_effect("step", "mean", RandomIntercept{herd});
    add(concatenate(animals, " animals of 200 rows"), model, herd);
  }
  const Tracks layout = even_layout(10000, 20);
  const Model truth = bench::with_values(Hmm{3, LogNormal{"y"}, Spline{"heat", layout}});
  const Tracks tracks = simulate(truth, layout, 3).tracks;
  for (const int size : {10, 30, 100})
    add(concatenate("spline of ", size),
        Hmm{3, LogNormal{"y"}, Spline{"heat", tracks, {.size = size}}}, tracks);
  const auto with_effect = [&](int size) {
    Model model = Hmm{3, LogNormal{"y"}};
    model.add_effect("y", "meanlog", Spline{"heat", layout, {.size = size}});
    return model;
  };
  const Tracks affected = simulate(bench::with_values(with_effect(10)), layout, 3).tracks;
  for (const int size : {10, 30, 100})
    add(concatenate("effect of a spline of ", size), with_effect(size), affected);
  std::cout << table;
}

/// A default fit, in a process of its own so that the peak memory is its.
void rows(Index count, Index tracks) {
  Model model = movement(3);
  const Tracks data =
      simulate(model, hourly_tracks(std::vector<Index>(tracks, count / tracks)), 3).tracks;
  const double truth = log_likelihood(model, data);
  model.forget_values();
  FitSummary fitted;
  const double seconds = bench::median_seconds(1, [&] { fitted = fit(model, data); });
  rusage used{};
  getrusage(RUSAGE_SELF, &used);
  std::cout << count << " rows in " << tracks << " tracks: " << io::rounded(seconds, 3) << " s, "
            << used.ru_maxrss / 1024 << " MB, " << to_text(fitted.status) << ", "
            << io::fixed(fitted.log_likelihood - truth, 1) << " above the truth\n";
}

/// For breadth.sh to time the command with.
void models(const std::string& folder) {
  const Tracks layout = even_layout(10000, 20);
  io::CsvWriter writer;
  for (const Column& column : layout.table().columns()) writer.add(column);
  writer.write(folder + "/layout.csv", layout.rows());
  for (const auto& cases : {bench::family_cases(), bench::feature_cases(layout)}) {
    for (const auto& [name, model] : cases)
      io::save_model(concatenate(folder, "/", name, ".json"), model);
  }
  io::save_model(folder + "/movement.json", movement(3));
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const std::map<std::string, void (*)()> plain{
      {"features", features}, {"sizes", sizes}, {"threads", threads}, {"sparse", sparse}};
  if (words.size() == 1 && plain.contains(words[0])) {
    plain.at(words[0])();
  } else if (words.size() == 3 && words[0] == "rows") {
    rows(std::stol(words[1]), std::stol(words[2]));
  } else if (words.size() == 2 && words[0] == "models") {
    models(words[1]);
  } else {
    throw InputError(usage);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
