#include "models.hpp"
#include "report/report.hpp"
#include "terminal.hpp"

#include <pugmark/io/csv.hpp>
#include <pugmark/io/summaries.hpp>
#include <pugmark/select/selection.hpp>

#include <sstream>

namespace cli {

namespace {

void write_table(const Selection& selection, const std::string& path) {
  io::CsvWriter writer;
  const auto text = [&](const char* name, auto property) {
    writer.add(name, [&selection, property](std::string& line, Index row) {
      io::append_cell(line, concatenate(property(selection.rows[row])));
    });
  };
  text("transition", [](const Ranked& row) { return chain_name(row.model); });
  text("families", [](const Ranked& row) { return emission_name(row.model); });
  text("groups", [](const Ranked& row) { return row.model.groups(); });
  text("states", [](const Ranked& row) { return row.model.states(); });
  text("log_likelihood", [](const Ranked& row) { return row.comparable_log_likelihood(); });
  text("free_parameters", [](const Ranked& row) { return row.free_parameters; });
  for (std::size_t k = 0; const std::string name : {"aic", "bic", "icl"}) {
    text(name.c_str(), [k](const Ranked& row) { return row.standings[k].value; });
    text(concatenate("delta_", name).c_str(),
         [k](const Ranked& row) { return row.standings[k].difference; });
    text(concatenate("weight_", name).c_str(),
         [k](const Ranked& row) { return row.standings[k].weight; });
    ++k;
  }
  text("cross_validated", [](const Ranked& row) { return row.cross_validated; });
  text("status", [](const Ranked& row) { return to_text(row.status); });
  writer.write(path, std::ssize(selection.rows));
}

/// Says what needs attention in the best model and in the choice of it, and reports on it.
void conclude(const Options& options, const DataSet& data, const Selection& selection,
              const Ranked& best, Criterion criterion) {
  Assessment assessment{best, data, options.threads};
  if (selection.best_is_largest(criterion)) {
    assessment.attention.insert(
        assessment.attention.begin(),
        concatenate(
            best.model.states(),
            " states are the most that were offered, so more may score better still. Widen "
            "--states, and mind that a criterion adds states for anything that a model lacks."));
  }
  if (options.json) note(attention_text(assessment));
  if (!options.json) io::write_file("-", attention_text(assessment));
  write_report(options, best, data, assessment, &selection);
}

}  // namespace

int select(const Options& options) {
  const Study study{options, "2:4"};
  check_reporting(options.reporting, study.data, study.models);
  std::string label;
  int started = 0;
  SelectOptions settings{.fit = search_options(options, label), .on_candidate = [&](const Model&) {
                           label = concatenate("of model ", ++started, " of ", study.models.size());
                         }};
  if (!options.cross_validate.empty())
    settings.folds =
        Folds{options.cross_validate == "track" ? Folds::By::track : Folds::By::time_block,
              options.folds};
  const Selection selection = pugmark::select(study.models, study.data.tracks(), settings);
  finish_progress();
  const Criterion criterion = options.criterion == "bic"
                                  ? Criterion::bic
                                  : (options.criterion == "aic" ? Criterion::aic : Criterion::icl);
  const Ranked* best = selection.best(criterion);

  if (options.output != "-") write_table(selection, options.output);
  if (best != nullptr && !options.best.empty())
    io::write_file(options.best, io::json_text(model_json(*best, study.data, options)));
  std::ostringstream out;
  if (options.json) {
    io::Json files = io::Json::array();
    for (const Ranked& row : selection.rows) {
      if (row.usable()) files.push_back(model_json(row, study.data, options));
    }
    out << io::json_text(files);
  } else {
    out << io::selection_table(selection);
    if (std::ranges::any_of(selection.rows, [](const Ranked& row) { return row.scale_shift != 0; }))
      out << "Probabilities of rounded values are divided by their unit, to compare with "
             "densities.\n";
  }
  if (best != nullptr && !options.json) {
    out << "\nBest by "
        << (criterion == Criterion::bic ? "BIC" : (criterion == Criterion::aic ? "AIC" : "ICL"))
        << ": " << counted(best->model.states(), "state") << "; " << emission_name(best->model)
        << "; " << chain_name(best->model) << ". Its knee point is at "
        << counted(selection.knee(best->model, criterion)->model.states(), "state") << ".\n"
        << io::describe(best->evidence, best->log_likelihood) << '\n';
  }
  io::write_file("-", out.str());
  if (best != nullptr) conclude(options, study.data, selection, *best, criterion);
  if (best != nullptr && best->converged()) return 0;
  note(concatenate("pugmark: the best fit did not converge: ",
                   (best != nullptr ? *best : selection.rows.front()).message));
  return failure;
}

}  // namespace cli
