// From a user's table to steps, positions, dives or a plan.

#include "calls.hpp"
#include "inputs.hpp"

#include <pugmark/study/dives.hpp>
#include <pugmark/study/locate.hpp>
#include <pugmark/study/prepare.hpp>
#include <pugmark/study/read.hpp>
#include <pugmark/study/set_up.hpp>

namespace core {

void read_table(Call& call) {
  const Source source{call};
  call.begin();
  call.send("table", study::table_of(study::with_missing_values(source.sheet(), source.recipe)));
}

void prepare(Call& call) {
  using Carried = study::StepTable::Carried;
  const Source source{call};
  const auto solar = call.get<bool>("solar");
  const study::Control& control = call.begin();
  const io::Sheet sheet = source.sheet();
  const study::StepTable steps = study::prepare(sheet, source.recipe, solar, control);
  call.send("table", steps.table);

  Table carried;
  study::detail::add_column(carried, "name", steps.carried, &Carried::name);
  study::detail::add_column(carried, "source", steps.carried,
                            [&](const Carried& one) { return sheet.names()[one.column]; });
  study::detail::add_column(carried, "repeats", steps.carried, &Carried::repeats);
  call.send("carried", carried);
  call.send("sources", {{"row", Numbers(steps.sources.begin(), steps.sources.end())},
                        {"inserted", Numbers(steps.inserted.begin(), steps.inserted.end())}});
}

void locate(Call& call) {
  Source source{call};
  call.read("seed", source.recipe.seed);
  const study::Control& control = call.begin();
  call.send("table", study::locate(source.sheet(), source.recipe, control).table);
}

void dives(Call& call) {
  const Source source{call};
  const auto depth = call.get<std::string>("depth");
  std::optional<double> shortest;
  call.read_duration("min_duration", shortest);
  DiveOptions options{.min_duration = shortest.value_or(missing)};
  options.max_gap = source.recipe.max_gap.value_or(options.max_gap);
  call.read("threshold", options.threshold);
  call.read("surface", options.surface);
  call.read("events", options.events);
  const study::Control& control = call.begin();
  call.send("table", study::dives(source.sheet(), source.recipe, depth, options, control).table);
}

void dive_states(Call& call) {
  const Source source{call};
  const auto depth = call.get<std::string>("depth");
  const study::Control& control = call.begin();
  const pugmark_table* decoded = call.table("dives");
  if (decoded == nullptr) throw InputError("the decoded dives are lacking; give them");
  Table states = study::dive_states(source.sheet(), {table_of(*decoded), "the dives"},
                                    source.recipe, depth, control)
                     .table;
  const io::Sheet cells{states};
  for (const char* name : {"dive", "state"})
    states.set({name, io::numbers(cells, cells.index(name))});
  call.send("table", states);
}

study::Plan plan_in(Call& call, study::Specification specification) {
  Source source{call};
  call.read("seed", source.recipe.seed);
  specification.factors = source.factors;
  const study::Control& control = call.begin();
  return study::set_up(source.sheet(), source.recipe, specification, control);
}

}  // namespace core
