#pragma once

#include "call.hpp"

#include <pugmark/analysis/replicates.hpp>
#include <pugmark/io/sheet.hpp>
#include <pugmark/study/plan.hpp>

#include <string>

// The options and tables that several calls share, as the study layer takes them.

namespace core {

/// A user's table or files, and what is said about reading them.
class Source {
 public:
  explicit Source(Call& call);

  study::Recipe recipe;
  Words factors;  ///< as in a Specification

  [[nodiscard]] bool given() const { return !files_.empty() || call_->table("data") != nullptr; }
  /// `saved` is the recipe of a model that is applied to it.
  [[nodiscard]] io::Sheet sheet(const study::Recipe& saved = {}) const;
  /// Its tracks by a model's recipe. The notes on the model's own data were told when it was
  /// fitted.
  [[nodiscard]] study::Data replay(const study::Fit& fit, const io::Sheet& cells,
                                   bool observations = true) const;
  [[nodiscard]] study::Data replay(const study::Fit& fit, bool observations = true) const {
    return replay(fit, sheet(fit.data.recipe), observations);
  }

 private:
  Call* call_;
  Words files_;
  std::string name_;
  bool own_;
};

/// From the text of a model file, in an option.
study::Fit fit_in(Call& call, const std::string& option = "model");
std::string model_text(const study::Fit& fit);

study::Specification specification_in(Call& call);
study::Search search_in(Call& call);
Replicates replicates_in(Call& call, int count);

}  // namespace core
