// The subcommands fit and select.

#include "loading.hpp"
#include "reporting.hpp"
#include "terminal.hpp"

#include <pugmark/io/output.hpp>
#include <pugmark/report/summary.hpp>
#include <pugmark/study/fit.hpp>

namespace cli {

namespace {

/// A model's own data needs no check that the model describes it.
constexpr bool own_data = true;

/// Beside a summary; beside JSON, as a note.
void print_attention(const Options& options, const study::Notes& attention) {
  std::string text = attention.empty() ? "" : "\nNeeds attention:\n";
  for (const study::Note& one : attention)
    text += concatenate("- ", one.message.text(as_flag), "\n");
  if (options.json) {
    note(text);
  } else {
    io::write_file("-", text);
  }
}

std::optional<Folds> folds_of(const Options& options) {
  if (options.cross_validate.empty()) return std::nullopt;
  return Folds{options.cross_validate == "track" ? Folds::By::track : Folds::By::time_block,
               options.folds};
}

}  // namespace

int fit(const Options& options) {
  const study::Control control = on_terminal(options.threads);
  const study::Plan plan = load_plan(options);
  const study::Fit fitted = study::fit(plan, options.search, control);
  finish_progress();
  if (fitted.usable()) {
    const std::string file = model_text(fitted);
    if (options.output != "-") io::write_file(options.output, file);
    if (options.json) io::write_file("-", file);
    study::Assessment assessment{fitted, plan.data, own_data, control};
    if (!options.json) io::write_file("-", pugmark::report::summary_text(assessment, control));
    print_attention(options, assessment.attention);
    write_report(options, assessment);
  } else if (!options.json) {
    io::write_file("-", pugmark::report::status_text(fitted) + '\n');
  }
  if (fitted.converged()) return 0;
  note(concatenate("pugmark: the fit did not converge: ", fitted.message,
                   fitted.usable() ? "" : ". No model was written"));
  return failure;
}

int select(const Options& options) {
  const study::Control control = on_terminal(options.threads);
  const study::Plan plan = load_plan(options);
  const Selection selection = study::select(plan, options.search, folds_of(options), control);
  finish_progress();
  const auto criterion = static_cast<Criterion>(
      std::ranges::find(criterion_names, options.criterion) - criterion_names.begin());
  const Ranked* best = selection.best(criterion);
  const auto saved = [&](const Ranked& row) {
    return study::with_recipe(row, plan.data, options.search);
  };

  if (options.output != "-") write_table(study::ranking(selection), options.output);
  if (best != nullptr && !options.best.empty())
    io::write_file(options.best, model_text(saved(*best)));
  std::vector<study::Fit> usable;
  for (const Ranked& row : selection.rows) {
    if (options.json && row.usable()) usable.push_back(saved(row));
  }
  io::write_file(
      "-", options.json ? model_text(usable) : pugmark::report::summary_text(selection, criterion));
  if (best != nullptr) {
    study::Assessment assessment{saved(*best), plan.data, own_data, control};
    assessment.judge_choice(selection, criterion);
    print_attention(options, assessment.attention);
    write_report(options, assessment, &selection);
    if (best->converged()) return 0;
  }
  note(concatenate("pugmark: the best fit did not converge: ",
                   (best != nullptr ? *best : selection.rows.front()).message));
  return failure;
}

}  // namespace cli
