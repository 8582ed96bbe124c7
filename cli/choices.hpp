#pragma once

#include "options.hpp"

#include <pugmark/detail/emission/by_name.hpp>
#include <pugmark/model/model.hpp>

// The small grammars of the model's options.

namespace cli {

using namespace pugmark;

/// For each --stream, the families that it lists.
std::vector<std::vector<pugmark::detail::StreamChoice>> stream_choices(const Words& given);

/// Such as 3, 2:5 or 2,4.
std::vector<int> counts_of(const std::string& option, const std::string& text);

Initial initial_of(const std::string& text);

/// For each family that --dwell lists; empty for the geometric.
std::vector<Streams> dwells_of(const std::string& text);

struct EffectChoice {
  std::string column;
  std::string parameter;
  std::string formula;
};

EffectChoice effect_of(const std::string& text);

/// Applies --fix, --share and --forbid.
void constrain(Model& model, const Modelling& modelling);

}  // namespace cli
