#pragma once

#include <pugmark/detail/model/relabel.hpp>
#include <pugmark/detail/report/phrases.hpp>
#include <pugmark/detail/report/subject.hpp>
#include <pugmark/io/model_json.hpp>
#include <pugmark/io/summaries.hpp>

#include <filesystem>
#include <map>
#include <string>

// A report's title, its opening sentences, and what its figures need to know of states and axes.

namespace pugmark::inline PUGMARK_ISA::report::detail {

inline io::Json streams_json(const Subject& subject, std::map<std::string, std::string> units) {
  if (subject.setting().geographic && subject.setting().own_steps) units.emplace("step", "m");
  if (subject.setting().own_dives) units.insert({{"duration", "s"}, {"surface", "s"}});
  io::Json streams;
  for (std::size_t s = 0; s < subject.values.size(); ++s) {
    const auto& about = subject.about(s);
    if (about.support == Support::angle && about.column.find("rad") == std::string::npos)
      units.emplace(about.column, "rad");
    streams.push_back({{"name", about.column},
                       {"unit", units[about.column]},
                       {"angle", about.support == Support::angle},
                       {"count", pugmark::detail::is_point_mass(about.support, 0.5)},
                       {"levels", about.levels},
                       {"log", static_cast<bool>(subject.logarithmic[s])}});
  }
  return streams;
}

/// Each state in a sentence.
inline void describe_states(const Subject& subject, const std::string& unit, io::Json& summary) {
  const double interval = subject.setting().interval;
  for (int state = 0; state < subject.model->states(); ++state) {
    const double rows = subject.assessment->mean_bouts[state];
    const std::string bout =
        interval > 0 ? rounded_duration(rows * interval) : io::rounded(rows, 2) + " rows";
    const double mean =
        pugmark::detail::leading_mean(*subject.model, subject.model->parameters(), state);
    summary.push_back(
        concatenate("In ", subject.states[state], " the mean ",
                    subject.about(0).levels.empty() ? "" : "index of ", subject.column(0),
                    subject.about(0).trials_column.empty() ? "" : " per trial",
                    subject.model->layout().has_effects(0) ? ", before its effects," : "", " is ",
                    io::rounded(mean, 3), unit.empty() ? "" : " ", unit, ". It takes ",
                    io::fixed(100 * subject.assessment->share(state), 0), "% of the observed rows",
                    is_missing(rows) ? "." : concatenate(", in bouts of ", bout, " on average.")));
  }
}

/// All that the page shows but its notes and tables.
inline io::Json description_of(const Subject& subject) {
  const study::Fit& fit = subject.assessment->fit;
  const study::DataRecord& record = subject.assessment->data->record;
  const study::Setting& setting = subject.setting();
  Names hours;
  for (const auto* terms : fit.model.formulas()) {
    if (const auto& cycle = terms->cycle(); cycle && cycle->period == 24)
      hours.push_back(cycle->column);
  }
  auto units = record.recipe.units;
  const auto axis = [&](const char* name) {
    return units["step"].empty() ? std::string{name} : concatenate(name, " (", units["step"], ")");
  };
  io::Json json{
      {"title", concatenate("Hidden Markov model of ",
                            std::filesystem::path{record.source}.filename().string())},
      {"summary", io::Json::array({concatenate("The model has ", io::describe(fit.model), ".")})},
      {"states", subject.states},
      {"groups", fit.model.groups()},
      {"streams", streams_json(subject, units)},
      {"x", axis("x")},
      {"y", axis("y")},
      {"units", units},
      {"hours", hours},
      {"geographic", setting.geographic},
      {"dated", !setting.time.empty()},
      {"interval", setting.interval > 0 ? duration_text(setting.interval) : ""},
      {"budget", subject.duration.empty() ? "Share of observed rows" : "Share of diving time"}};
  describe_states(subject, json["streams"][0]["unit"], json["summary"]);
  if (const int count = subject.assessment->data->imputations.count; count > 0)
    json["summary"].push_back(concatenate("The states, budgets and intervals are pooled over ",
                                          count,
                                          " tracks that were drawn from behind the fixes. The "
                                          "series, densities and checks show the first."));
  if (!record.clock.empty())
    json["summary"].push_back(concatenate(
        "Times and hours are ",
        record.clock == "as written" ? "as the file has them" : "in " + record.clock, "."));
  if (fit.evidence.fits > 0)
    json["summary"].push_back(concatenate(io::describe_fit(fit), " ", io::describe_search(fit)));
  return json;
}

}  // namespace pugmark::inline PUGMARK_ISA::report::detail
