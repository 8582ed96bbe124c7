// The subcommands prepare, locate and dives.

#include "loading.hpp"
#include "terminal.hpp"

#include <pugmark/io/csv.hpp>
#include <pugmark/study/dives.hpp>
#include <pugmark/study/locate.hpp>
#include <pugmark/study/prepare.hpp>
#include <pugmark/study/replay.hpp>

namespace cli {

int prepare(const Options& options) {
  const io::Sheet sheet = load_sheet(options);
  const study::StepTable steps =
      study::prepare(sheet, options.recipe, options.solar, on_terminal());
  const io::Sheet cells = study::with_missing_values(sheet, options.recipe);
  io::CsvWriter writer{steps.table};
  for (const auto& carried : steps.carried)
    writer.add(carried.name, cells, carried.column,
               [&](Index row) { return steps.source_of(carried, row); });
  writer.write(options.output, steps.table.rows());
  return 0;
}

int locate(const Options& options) {
  write_table(
      study::locate(load_sheet(options), seeded_recipe(options), on_terminal(options.threads))
          .table,
      options.output);
  return 0;
}

int dives(const Options& options) {
  const DiveOptions settings{.threshold = options.threshold,
                             .surface = options.surface.value_or(missing),
                             .min_duration = options.min_duration.value_or(missing),
                             .max_gap = options.recipe.max_gap.value_or(DiveOptions{}.max_gap),
                             .events = options.events};
  const io::Sheet sheet = load_sheet(options);
  if (!options.states.empty()) {
    const study::NotedTable states = study::dive_states(
        sheet, io::read_sheet(options.states), options.recipe, options.depth, on_terminal());
    write_beside(sheet, states.table, options.output);
    return 0;
  }
  write_table(study::dives(sheet, options.recipe, options.depth, settings, on_terminal()).table,
              options.output);
  return 0;
}

}  // namespace cli
