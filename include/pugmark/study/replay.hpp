#pragma once

#include <pugmark/detail/study/arrange.hpp>
#include <pugmark/detail/study/streams.hpp>
#include <pugmark/study/plan.hpp>
#include <pugmark/study/read.hpp>

#include <cstdint>
#include <utility>

// Treating a table as a model's own data was treated.

namespace pugmark::inline PUGMARK_ISA::study {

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
      fit.model.transition().is_continuous(), notebook);
  Names numeric = detail::numeric_columns(models);
  pugmark::detail::locate_names(fit.data.numbered, numeric);
  detail::load_covariates(rows, models, numeric, fit.data, notebook);
  if (wanted == Columns::all) {
    detail::declare_lengths(rows.record.recipe, streams);
    detail::load_streams(rows, fit.model, changes.zeros == Zeros::missing, notebook);
  }
  return std::move(rows).finish(notebook.notes());
}

}  // namespace pugmark::inline PUGMARK_ISA::study
