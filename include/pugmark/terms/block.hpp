#pragma once

#include <pugmark/terms/hourly.hpp>

#include <algorithm>
#include <bitset>
#include <utility>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

/// A set of hours of the day. Hours{21, 6} runs over midnight; `|` joins sets.
struct Hours {
  std::bitset<hours_per_day> members;
  std::string name;

  Hours(int first, int last)
      : name(first == last ? concatenate(first) : concatenate(first, "-", last)) {
    if (std::min(first, last) < 0 || std::max(first, last) >= hours_per_day) {
      throw InputError("block ", name, ": hours run from 0 to 23, and both ends are included");
    }
    for (int hour = first; hour != last; hour = (hour + 1) % hours_per_day) members.set(hour);
    members.set(last);
  }

  friend Hours operator|(Hours a, const Hours& b) {
    a.members |= b.members;
    a.name = concatenate(a.name, "|", b.name);
    return a;
  }
};

/// A transition matrix for each block of hours.
struct Block {
  std::string column;
  std::vector<Hours> blocks;

  static constexpr bool indicators = true;
  static constexpr double period = hours_per_day;
  static constexpr bool one_cycle = true;

  [[nodiscard]] Names covariates() const { return {column}; }

  [[nodiscard]] Names terms() const {
    if (blocks.empty()) throw InputError(formula(), ": give at least one block of hours");
    Names names;
    std::bitset<hours_per_day> taken;
    for (const auto& [members, name] : blocks) {
      if ((taken & members).any()) {
        throw InputError(formula(), ": block ", name,
                         " overlaps an earlier one; both ends are included, so 7-16 follows 21-6");
      }
      taken |= members;
      names.push_back(name);
    }
    return names;
  }

  void basis(std::span<const double> time, std::span<double> terms) const {
    const int hour = detail::hour_of(time[0]);
    std::ranges::transform(blocks, terms.begin(), [&](const Hours& b) { return b.members[hour]; });
    if (std::ranges::count(terms, 1) == 0) {
      throw InputError("hour ", hour, " is in no block of ", formula(), "; add it to one");
    }
  }

  [[nodiscard]] std::string formula() const {
    std::string text = concatenate("block(", detail::formula_name(column));
    for (const Hours& block : blocks) text += ", " + block.name;
    return text + ")";
  }
};

}  // namespace pugmark::inline PUGMARK_ISA
