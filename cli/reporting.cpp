// The subcommand report, and the reports of fit and select.

#include "reporting.hpp"

#include "loading.hpp"
#include "outputs.hpp"
#include "terminal.hpp"

#include <pugmark/report/page.hpp>

extern const char* const pugmark_page_shell;  // made by page/assets.cmake

namespace cli {

namespace {

void write_tables(const Options& options, const pugmark::report::Tables& tables) {
  std::filesystem::create_directories(options.tables);
  for (const auto& [name, tidy] : tables) {
    if (tidy.table.rows() == 0) continue;
    const std::string path = table_path(options, name).string();
    write_table(tidy.table, path);
    if (!tidy.note.empty() && (name == "tracks" || name == "series" || name == "time_budgets"))
      note(concatenate(path, ": ", tidy.note, " `pugmark decode` gives every row."));
  }
  note(concatenate("Wrote the tables to ", options.tables));
}

}  // namespace

void write_report(const Options& options, study::Assessment& assessment,
                  const Selection* selection) {
  if (options.page.empty() && options.tables.empty()) return;
  const auto contents =
      pugmark::report::contents(assessment, selection, on_terminal(options.threads));
  if (!options.page.empty()) {
    io::write_file(options.page, pugmark::report::page(contents, pugmark_page_shell, as_flag));
    if (options.page != "-")
      note(concatenate("Wrote the report to ", std::filesystem::absolute(options.page).string()));
  }
  if (!options.tables.empty()) write_tables(options, contents.tables);
}

int report(const Options& options) {
  Options asked = options;
  // With --tables alone, no page is wanted.
  if (options.output != "-" || options.tables.empty()) asked.page = options.output;
  const study::Fit fit = load_fit(options);
  const study::Data data = load_data(fit, load_sheet(fit, options), options);
  study::Assessment assessment{fit, data, options.force, on_terminal(options.threads)};
  write_report(asked, assessment);
  return 0;
}

}  // namespace cli
