#include "models.hpp"
#include "terminal.hpp"

#include <pugmark/inference/viterbi.hpp>
#include <pugmark/io/csv.hpp>

namespace cli {

int decode(const Options& options) {
  io::ModelFile saved = read_model(options);
  const DataSet data = data_for(saved, options);
  apply_to(data, saved, options);
  const Model& model = saved.model;
  const Tracks& tracks = data.tracks();
  const std::vector<int> path =
      options.local ? local_decoding(model, tracks) : viterbi(model, tracks);
  const Matrix probabilities = smoothed_probabilities(model, tracks);
  const Matrix groups = group_probabilities(model, tracks);
  const std::vector<int> individuals = tracks.individual_of_rows();

  const RowList rows = data.rows_of_sheet();
  io::CsvWriter writer;
  for (Index column = 0; column < std::ssize(data.sheet().names()); ++column)
    writer.add(data.sheet(), column, [](Index row) { return row; });
  const auto add = [&](const std::string& name, auto value) {
    if (writer.rename_taken(name))
      note(concatenate("The file's own column '", name, "' is written as '", name, "_original'."));
    writer.add_numbers(name, [&rows, value](Index row) {
      return rows[row] < 0 ? missing : static_cast<double>(value(rows[row]));
    });
  };
  for (const std::string& name : data.prepared() ? Words{"track", "step", "angle"} : Words{}) {
    add(name, [values = &tracks.table().numbers(name)](Index row) { return (*values)[row]; });
  }
  const std::vector<bool>& stalled = data.stalled();
  add("state", [&](Index row) { return stalled[row] ? missing : path[row] + 1; });
  for (int state = 0; state < model.states(); ++state) {
    add(concatenate("probability_", state + 1), [&, state](Index row) {
      return stalled[row] ? missing : std::min(probabilities(row, state), 1.0);
    });
  }
  for (int group = 0; group < model.groups() && model.groups() > 1; ++group) {
    add(concatenate("group_", group + 1),
        [&, group](Index row) { return groups(individuals[row], group); });
  }
  if (const Index dropped = std::ranges::count(rows, -1); dropped > 0)
    note(concatenate("The state is NA in the ", counted(dropped, "row"),
                     " that preparation dropped."));
  if (const Index still = std::ranges::count(stalled, true); still > 0)
    note(concatenate("The state is NA in the ", counted(still, "row"),
                     " of a tag that did not move."));
  const std::vector<bool> observed = observed_rows(model, tracks);
  const Index guessed = std::ranges::count_if(
      rows, [&](Index row) { return row >= 0 && !observed[row] && !stalled[row]; });
  if (guessed > 0)
    note(concatenate(
        "Nothing is observed in ", counted(guessed, "row"),
        ", whose states come from the rows around them; leave those out of a time budget."));
  writer.write(options.output, data.sheet().rows());
  return 0;
}

}  // namespace cli
