#pragma once

#include <pugmark/detail/report/curve_tables.hpp>
#include <pugmark/report/tables.hpp>
#include <pugmark/study/intervals.hpp>

#include <algorithm>
#include <map>
#include <string>
#include <utility>

namespace pugmark::inline PUGMARK_ISA::report {

/// The report's tables of curves that apply to the model, at another level, or `at` chosen values
/// of some covariates. The states' curve round a cycle keeps the cycle's own steps.
inline Tables curves(const study::Assessment& assessment, std::map<std::string, Numbers> at = {},
                     double level = 0.95, const study::Control& control = {}) {
  const Model& model = assessment.fit.model;
  for (const auto& entry : at) {
    const std::string& name = entry.first;
    const auto as_level = [&](const auto* terms) { return terms->levels().contains(name); };
    if (std::ranges::count(model.covariates(), name) == 0 ||
        std::ranges::any_of(model.formulas(), as_level))
      throw io::OptionError(study::option::at, " names '", name,
                            "', which is no numeric covariate of the model; it has ",
                            model.covariates().empty() ? "none" : quoted_list(model.covariates()));
    if (entry.second.empty() ||
        !std::ranges::all_of(entry.second, [](double x) { return std::isfinite(x); }))
      throw io::OptionError(study::option::at, " needs finite numbers for '", name, "'");
  }
  const Uncertainty uncertainty =
      study::uncertainty(assessment.fit, *assessment.data, level, control);
  detail::Subject subject{assessment, control};
  subject.grids = std::move(at);
  detail::Drafts drafts = detail::empty_drafts();
  detail::add_effects(subject, uncertainty, true, drafts["effect_curves"]);
  detail::add_curves(subject, uncertainty, true, drafts);
  std::erase_if(drafts, [](const auto& entry) { return entry.second.columns[0].rows() == 0; });
  return detail::finish(std::move(drafts));
}

}  // namespace pugmark::inline PUGMARK_ISA::report
