#include "outputs.hpp"
#include "report/report.hpp"
#include "report/tables.hpp"
#include "terminal.hpp"

#include <pugmark/analysis/replicates.hpp>
#include <pugmark/detail/model/relabel.hpp>
#include <pugmark/inference/viterbi.hpp>
#include <pugmark/io/csv.hpp>
#include <pugmark/io/roles.hpp>
#include <pugmark/io/summaries.hpp>

#include <set>

namespace cli {

extern const char* const page_shell;  // made by assets.cmake

namespace {

/// Long-tailed positive values.
bool reads_better_in_logs(const pugmark::detail::Stream& stream, Numbers values) {
  std::erase_if(values, [](double value) { return !(value > 0); });
  pugmark::detail::sort_numbers(values);
  const bool positive = stream.about.support == Support::positive ||
                        stream.about.support == Support::positive_or_zero;
  return positive && !stream.about.discrete() && !values.empty() &&
         pugmark::detail::quantile(values, 0.95) > 20 * pugmark::detail::quantile(values, 0.05) &&
         pugmark::detail::quantile(values, 0.99) > 4 * pugmark::detail::quantile(values, 0.5);
}

Subject subject_of(const Options& options, const Model& model, const DataSet& data,
                   const Assessment& assessment) {
  const Tracks& tracks = data.tracks();
  Subject subject{&model,
                  &tracks,
                  &assessment,
                  options.reporting.state_names,
                  without_gaps(viterbi(model, tracks), observed_rows(model, tracks)),
                  smoothed_probabilities(model, tracks),
                  {},
                  false,
                  {},
                  options.threads};
  if (std::ssize(subject.states) != model.states()) subject.states.clear();
  for (int state = 1; std::ssize(subject.states) < model.states(); ++state)
    subject.states.push_back(concatenate("state ", state));
  for (std::size_t s = 0; s < model.layout().margins().size(); ++s) {
    const pugmark::detail::Stream& stream = *subject.margin(s).stream;
    subject.logarithmic.push_back(reads_better_in_logs(
        stream, subject.values.emplace_back(pugmark::detail::read_margin(stream, tracks.table()))));
    const std::string key = io::name_key(subject.column(s));
    subject.dives = subject.dives || key.find("depth") != std::string::npos;
    if (key.find("dur") != std::string::npos && (stream.about.support == Support::positive ||
                                                 stream.about.support == Support::positive_or_zero))
      subject.duration = subject.column(s);
  }
  if (!subject.dives) subject.duration.clear();
  return subject;
}

std::map<std::string, std::string> units_of(const Reporting& reporting, const DataSet& data) {
  std::map<std::string, std::string> units;
  for (const std::string& text : reporting.units) {
    const std::size_t equals = text.rfind('=');
    if (equals == std::string::npos || !data.has_column(text.substr(0, equals))) {
      throw InputError("--unit ", text, ": write COLUMN=UNIT, for one of ",
                       quoted_list(data.sheet().names()));
    }
    units[text.substr(0, equals)] = text.substr(equals + 1);
  }
  return units;
}

Json streams_json(const Subject& subject, std::map<std::string, std::string> units) {
  if (subject.setting().geographic && subject.setting().own_steps) units.emplace("step", "m");
  if (subject.setting().own_dives) units.insert({{"duration", "s"}, {"surface", "s"}});
  Json streams;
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

Names attention(const Assessment& assessment, const Tables& tables) {
  Names lines = assessment.attention;
  const auto lacking = std::ranges::count_if(tables.at("parameters").rows, [](const Json& row) {
    return row[1] != "initial probability" &&
           (row.back() == "on a boundary" || row.back() == "not identified");
  });
  if (lacking > 0)
    lines.push_back(concatenate("No interval can be given for ", counted(lacking, "parameter"),
                                "; the table says why."));
  return lines;
}

/// Each state in a sentence.
void describe_states(const Subject& subject, const std::string& unit, Json& summary) {
  const double interval = subject.setting().interval;
  for (int state = 0; state < subject.model->states(); ++state) {
    const double rows = subject.assessment->mean_bouts[state];
    const std::string bout =
        interval > 0 ? io::rounded_duration(rows * interval) : io::rounded(rows, 2) + " rows";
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

Json page_json(const Options& options, const Fitted<>& fitted, const DataSet& data,
               const Subject& subject, const Tables& tables) {
  const Model& model = fitted.model;
  const Setting& setting = subject.setting();
  Names hours;
  for (const pugmark::detail::Formula* terms : model.formulas()) {
    if (const auto& cycle = terms->cycle(); cycle && cycle->period == 24)
      hours.push_back(cycle->column);
  }
  Names notes = setting.notes;
  std::erase_if(notes, [](const std::string& line) {
    return line.starts_with("Warning: ") || line.starts_with("See --") ||
           line.starts_with("Wrote ");
  });
  auto units = units_of(options.reporting, data);
  const auto axis = [&](const char* name) {
    return units["step"].empty() ? std::string{name} : concatenate(name, " (", units["step"], ")");
  };
  Json json{
      {"title", concatenate("Hidden Markov model of ",
                            std::filesystem::path{data.sheet().source()}.filename().string())},
      {"summary", Json::array({concatenate("The model has ", io::describe(model), ".")})},
      {"data", notes},
      {"states", subject.states},
      {"groups", model.groups()},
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
  if (fitted.evidence.fits > 0)
    json["summary"].push_back(concatenate(io::describe_fit(fitted), " ",
                                          io::describe(fitted.evidence, fitted.log_likelihood)));
  for (const auto& [name, table] : tables)
    json["tables"][name] = {{"columns", table.columns}, {"rows", table.rows}, {"note", table.note}};
  return json;
}

/// A "<" appears only inside JSON strings, where its escape cannot end the script that holds them.
std::string page_text(const Json& json) {
  std::string escaped;
  for (const char c : json.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    if (c == '<') escaped += "\\u003c";
    if (c != '<') escaped += c;
  }
  constexpr std::string_view mark = "/*REPORT*/";
  std::string page = page_shell;
  return page.replace(page.find(mark), mark.size(), escaped);
}

void write_tables(const Options& options, const Tables& tables) {
  const std::filesystem::path folder = options.reporting.tables;
  std::filesystem::create_directories(folder);
  for (const auto& [name, table] : tables) {
    if (table.rows.empty()) continue;
    io::CsvWriter writer;
    for (std::size_t k = 0; k < table.columns.size(); ++k) {
      writer.add(table.columns[k], [&rows = table.rows, k](std::string& line, Index row) {
        const Json& cell = rows[row][k];
        if (cell.is_string()) io::append_cell(line, cell.get_ref<const std::string&>());
        if (!cell.is_string())
          append_text(line, cell.is_null() || !std::isfinite(cell.get<double>())
                                ? missing
                                : cell.get<double>());
      });
    }
    const std::string path = table_path(options.reporting, name).string();
    writer.write(path, std::ssize(table.rows));
    if (!table.note.empty() && (name == "tracks" || name == "series" || name == "time_budgets"))
      note(concatenate(path, ": ", table.note, " `pugmark decode` gives every row."));
  }
  note(concatenate("Wrote the tables to ", folder.string()));
}

}  // namespace

void check_reporting(const Reporting& reporting, const DataSet& data,
                     const std::vector<Model>& models) {
  units_of(reporting, data);
  const Words& names = reporting.state_names;
  const bool distinct = std::set(names.begin(), names.end()).size() == names.size();
  if (!names.empty() &&
      (!distinct || std::ranges::count(models, std::ssize(names), &Model::states) == 0)) {
    throw InputError("--state-names gives ", quoted_list(names),
                     "; give a different name for each of the model's states");
  }
}

void write_report(const Options& options, const Fitted<>& fitted, const DataSet& data,
                  const Assessment& assessment, const Selection* selection) {
  const Reporting& reporting = options.reporting;
  if (reporting.page.empty() && reporting.tables.empty()) return;
  const Subject subject = subject_of(options, fitted.model, data, assessment);
  Tables tables = empty_tables();
  add_model_tables(subject, assessment.own_data, tables);
  Tidy& smooths = tables["smooths"];
  for (const FittedSmooth& one : fitted.smooths)
    smooths.add(one.label, one.effective_parameters, one.sd());
  add_density_table(subject, tables);
  add_check_tables(subject, tables);
  add_row_tables(subject, tables);
  if (selection != nullptr) add_selection_table(*selection, tables);
  if (!reporting.page.empty()) {
    Json json = page_json(options, fitted, data, subject, tables);
    json["attention"] = attention(assessment, tables);
    io::write_file(reporting.page, page_text(json));
    if (reporting.page != "-")
      note(concatenate("Wrote the report to ", std::filesystem::absolute(reporting.page).string()));
  }
  if (!reporting.tables.empty()) write_tables(options, tables);
}

}  // namespace cli
