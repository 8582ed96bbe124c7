#pragma once

#include <pugmark/terms/policy.hpp>

#include <string>
#include <unordered_map>
#include <vector>

namespace pugmark::detail {

/// Finds names in constant time, as a random intercept can have thousands.
class NameIndex {
 public:
  NameIndex() = default;
  explicit NameIndex(const Names& names) {
    for (Index k = 0; const std::string& name : names) add(name, k++);
  }

  /// Gives a name a place, unless it has one. Returns the place that it has.
  Index add(const std::string& name, Index place) {
    return places_.try_emplace(name, place).first->second;
  }

  /// -1 for a name that it does not have.
  [[nodiscard]] Index find(const std::string& name) const {
    const auto found = places_.find(name);
    return found == places_.end() ? -1 : found->second;
  }

 private:
  std::unordered_map<std::string, Index> places_;
};

/// The places of some names among `all`, to which those that are new are added.
inline std::vector<Index> locate_names(const Names& some, Names& all) {
  NameIndex index{all};
  std::vector<Index> places;
  for (const std::string& name : some) {
    places.push_back(index.add(name, std::ssize(all)));
    if (places.back() == std::ssize(all)) all.push_back(name);
  }
  return places;
}

}  // namespace pugmark::detail
