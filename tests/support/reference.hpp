#pragma once

#include "panther/data.hpp"
#include "support/shared.hpp"

#include <nlohmann/json.hpp>

#include <fstream>
#include <map>
#include <string>

namespace reference {

using namespace pugmark;
using Json = nlohmann::json;

/// A model as another program fitted it, its data, and that program's results.
struct Case {
  Json json;
  Tracks tracks;
  Model blank;  ///< without values
  Model model;
};

inline const Tracks& panther_one() {
  static const Tracks tracks = [] {
    Tracks read = panther::read_animal(shared_path("data/panther.csv"), "1");
    read.set({"Steplength(m)", read.table().numbers("step")});
    return read;
  }();
  return tracks;
}

Case load(const std::string& name);

}  // namespace reference
