#pragma once

#include <pugmark/detail/study/arrange.hpp>
#include <pugmark/detail/study/streams.hpp>
#include <pugmark/io/read.hpp>
#include <pugmark/study/plan.hpp>

#include <cstdint>
#include <filesystem>
#include <utility>

// Treating a table as a model's own data was treated.

namespace pugmark::inline PUGMARK_ISA::study {

/// A file's table, in the recipe's encoding. Without one it is UTF-8, or if it is not, in the
/// encoding of the `saved` recipe of the model that it is read for.
inline io::Sheet read(const std::filesystem::path& path, const Recipe& recipe = {},
                      const Recipe& saved = {}) {
  return recipe.encoding.empty() ? io::read_sheet(path, "UTF-8", saved.encoding)
                                 : io::read_sheet(path, recipe.encoding);
}

/// What a table is to give.
enum class Columns : std::uint8_t {
  all,
  covariates,  ///< but no observations, which is enough to simulate on its rows
};

/// The table's tracks, by the model's recipe. What `changes` gives overrides that.
inline Data replay(const Fit& fit, const io::Sheet& sheet, const Recipe& changes = {},
                   const Control& control = {}, Columns wanted = Columns::all) {
  detail::Notebook notebook{control};
  detail::warn_of_model(fit, notebook);
  const std::vector<Model> models{fit.model};
  detail::check_state_names(changes.state_names, models);
  const Names streams = fit.model.layout().columns();
  detail::Rows rows = detail::arrange_rows(
      sheet, changes, fit.data, wanted == Columns::all || fit.data.prepared ? streams : Names{},
      notebook);
  Names numeric = detail::numeric_columns(models);
  pugmark::detail::locate_names(fit.data.numbered, numeric);
  detail::load_covariates(rows, models, numeric, notebook);
  if (wanted == Columns::all) {
    detail::declare_lengths(rows.recipe, streams);
    detail::load_streams(rows, fit.model, changes.zeros == Zeros::missing, notebook);
  }
  return std::move(rows).finish(notebook.notes());
}

}  // namespace pugmark::inline PUGMARK_ISA::study
