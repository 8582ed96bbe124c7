// Fits, selections and model files.

#include "calls.hpp"
#include "inputs.hpp"

#include <pugmark/io/output.hpp>
#include <pugmark/report/summary.hpp>
#include <pugmark/study/fit.hpp>
#include <pugmark/study/intervals.hpp>
#include <pugmark/study/model_file.hpp>

namespace core {

namespace {

void send_model(Call& call, const study::Fit& fit, const std::string& file) {
  const auto one = [](auto number) { return Numbers{static_cast<double>(number)}; };
  call.send_text("model", file);
  call.send("about", {{"states", one(fit.model.states())},
                      {"groups", one(fit.model.groups())},
                      {"log_likelihood", one(fit.log_likelihood)},
                      {"free_parameters", one(fit.free_parameters)},
                      {"observed_rows", one(fit.observed_rows)},
                      {"aic", one(fit.aic())},
                      {"bic", one(fit.bic())},
                      {"status", Words{std::string{to_text(fit.status)}}},
                      {"description", Words{io::describe(fit.model)}}});
  call.send("streams", {{"stream", fit.model.layout().columns()}});
}

/// All that a fit keeps, so that it can be shown without its data.
void send_fit(Call& call, study::Assessment& assessment, const study::Control& control) {
  send_model(call, assessment.fit, model_text(assessment.fit));
  call.send_text("summary", pugmark::report::summary_text(assessment, control));
  call.send("terms", study::parameter_table(assessment.uncertainty().parameters()));
  for (const auto& [name, tidy] : pugmark::report::summary_tables(assessment, control)) {
    if (name != "parameters") call.send(name, tidy.table);
  }
  for (const study::Note& note : assessment.attention) call.tell(note);
}

/// A model's own data needs no check that the model describes it.
constexpr bool own_data = true;

}  // namespace

void fit(Call& call) {
  const study::Search search = search_in(call);
  const study::Plan plan = plan_in(call, specification_in(call));
  const study::Control& control = call.begin();
  const study::Fit fitted = study::fit(plan, search, control);
  if (!fitted.usable()) throw Unsound("the fit did not converge: " + fitted.message);
  study::Assessment assessment{fitted, plan.data, own_data, control};
  send_fit(call, assessment, control);
}

void select(Call& call) {
  const study::Search search = search_in(call);
  std::optional<Criterion> criterion = Criterion::bic;
  call.read_choice("criterion", criterion_names, criterion);
  std::optional<Folds::By> by;
  call.read_choice("cross_validate", std::array<std::string_view, 2>{"track", "time"}, by);
  const int count = call.get("folds", Folds{}.count);
  const study::Plan plan = plan_in(call, specification_in(call));
  const study::Control& control = call.begin();
  const Selection selection =
      study::select(plan, search, by ? std::optional{Folds{*by, count}} : std::nullopt, control);
  const Ranked* best = selection.best(criterion.value_or(Criterion::bic));
  if (best == nullptr) throw Unsound("no candidate converged: " + selection.rows.front().message);

  call.send("ranking", study::ranking(selection));
  call.send_text("ranking_summary",
                 pugmark::report::summary_text(selection, criterion.value_or(Criterion::bic)));
  Table models;
  study::detail::add_column(models, "text", selection.rows, [&](const Ranked& row) {
    return row.usable() ? model_text(study::with_recipe(row, plan.data, search)) : "";
  });
  call.send("models", models);
  call.send("selection", pugmark::report::selection_table(selection).table);

  study::Assessment assessment{study::with_recipe(*best, plan.data, search), plan.data, own_data,
                               control};
  const std::size_t before = assessment.attention.size();
  assessment.judge_choice(selection, criterion.value_or(Criterion::bic));
  if (assessment.attention.size() > before)
    call.send_text("caveat", assessment.attention.front().message.text(call.spelling()));
  send_fit(call, assessment, control);
}

void read_model(Call& call) {
  const auto path = call.get<std::string>("path");
  const study::Fit fit = path.empty() ? fit_in(call) : study::load_fit(path);
  const Source source{call};
  const study::Control& control = call.begin();
  if (source.given()) {
    const study::Data data = source.replay(fit);
    study::Assessment assessment{fit, data, false, control};
    if (!assessment.own_data)
      throw InputError("this is not the data that ", fit.name,
                       " was fitted to; read the model without it, and then apply it");
    send_fit(call, assessment, control);
    return;
  }
  // A file that was written by hand has no fit, and must not gain one.
  send_model(call, fit, path.empty() ? call.get<std::string>("model") : io::read_bytes(path));
  call.send_text("summary", io::describe(fit.model) + "\n");
  call.send("terms", study::parameter_table(named_parameters(fit.model)));
}

void write_model(Call& call) {
  const auto text = call.get<std::string>("model");
  const auto path = call.get<std::string>("path");
  call.begin();
  io::require_format(path, io::Content::model);
  io::write_file(path, text);
}

}  // namespace core
