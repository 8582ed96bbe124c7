#pragma once

#include <pugmark/numeric/instruction_set.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace pugmark::inline PUGMARK_ISA::study {

/// One model or a grid of them, in the words of docs/models.md.
struct Specification {
  using Words = std::vector<std::string>;

  Words streams{};  ///< each COLUMN:FAMILY[,FAMILY...]; step:gamma and angle:von_mises if empty
  std::string states = "2";           ///< such as 3, 2:5 or 2,4
  Words transitions{};                ///< each a sum of terms; homogeneous if empty
  Words effects{};                    ///< each COLUMN:PARAMETER ~ TERMS
  std::string dwell = "geometric";    ///< one family or a list
  std::string groups = "1";           ///< written as `states` is
  std::string initial = "estimated";  ///< or stationary, or probabilities such as 0.5,0.5
  Words fix{};                        ///< each COLUMN:PARAMETER=VALUE[,VALUE...]
  Words share{};                      ///< each COLUMN:PARAMETER[=STATE,STATE...]
  Words forbid{};                     ///< each FROM:TO
  std::string known{};                ///< a column with the state's number or name, where known
  Words factors{};  ///< columns that a plain term takes as levels, even if they look like numbers
  bool continuous_time = false;  ///< the rows keep their own times, and the terms give log rates
};

/// How hard the best maximum is looked for; see FitOptions.
struct Search {
  int starts = 0;
  double effort = 1;
  std::uint64_t seed = 1;
};

}  // namespace pugmark::inline PUGMARK_ISA::study
