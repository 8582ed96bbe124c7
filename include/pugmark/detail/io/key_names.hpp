#pragma once

#include <pugmark/detail/io/column_kinds.hpp>
#include <pugmark/detail/io/time_names.hpp>

#include <algorithm>
#include <optional>

// What the name of a column says about individuals and their tracks.

namespace pugmark::io::detail {

/// How strongly a name proposes its column as the individual's, the strongest first.
enum class IdName : std::uint8_t { animal, tag, possible, silent };

struct KeyName : TimeName {
  using TimeName::TimeName;

  /// Such as `burst_`, `TripNr` or `deployment-id`.
  [[nodiscard]] bool is_track() const {
    return contains({"burst", "trip", "deploy", "track"}) &&
           is_made_of(key, {"burst", "trip", "deployment", "deploy", "track", "seg", "fid", "id",
                            "identifier", "no", "nr", "num", "number", "name", "code", "foraging"});
  }

  /// The strength, then the place among names of that strength.
  [[nodiscard]] std::pair<IdName, Index> as_id() const {
    const auto place = [&](WordList keys) { return std::ranges::find(keys, key) - keys.begin(); };
    const WordList animals{"individuallocalidentifier",
                           "animalid",
                           "individualid",
                           "id",
                           "individual",
                           "animal",
                           "animalname",
                           "ind",
                           "indiv",
                           "indid",
                           "birdid",
                           "individualname",
                           "localidentifier",
                           "band",
                           "ring"};
    const WordList tags{"deployid",           "deploymentid", "taglocalidentifier",
                        "collarid",           "collarcode",   "collar",
                        "collarserialnumber", "tagid",        "tag",
                        "deviceid",           "devicename",   "device",
                        "deviceinfoserial",   "serialnumber", "serial",
                        "transmitter",        "pttid",        "ptt",
                        "platformid",         "trackid",      "name"};
    if (is(animals)) return {IdName::animal, place(animals)};
    if (is(tags)) return {IdName::tag, place(tags)};
    if (is_temporal() ||
        contains({"event",   "study",  "project", "sensor", "site",  "zone",  "habitat",
                  "species", "taxon",  "state",   "behav",  "type",  "class", "status",
                  "point",   "record", "sample",  "dive",   "error", "bout",  "block",
                  "session", "group",  "cluster", "window", "phase", "stage"}) ||
        has_word({"fid", "seg", "segment", "fix", "sat", "satid", "sats", "row", "line", "obs"}))
      return {IdName::silent, 0};
    const bool bearer = contains({"animal", "individ", "subject", "collar", "logger", "device",
                                  "transmitter", "tracker"}) ||
                        has_word({"tag", "bird", "fish", "deer", "seal", "whale", "cow", "sheep",
                                  "bear", "wolf", "turtle", "shark"});
    const bool labels = key.ends_with("id") || has_word({"id", "identifier", "name", "code", "no",
                                                         "nr", "num", "number", "serial"});
    if (bearer && (labels || words.size() == 1)) return {IdName::possible, 0};
    return {labels ? IdName::possible : IdName::silent, 1};
  }
};

/// The column that is plainly named for the animal or, failing that, its tag. A column that numbers
/// the rows is neither.
inline std::optional<Index> named_id(const Sheet& sheet) {
  std::vector<std::pair<std::pair<IdName, Index>, Index>> named;
  for (Index column = 0; const std::string& name : sheet.names()) {
    if (const auto rank = KeyName{name}.as_id(); rank.first <= IdName::tag)
      named.emplace_back(rank, column);
    ++column;
  }
  std::ranges::sort(named);
  for (const auto& [rank, column] : named) {
    const Index levels = std::ssize(sheet.labels(column).levels);
    if (levels > 0 && (sheet.rows() < 3 || levels * (sheet.rows() < 30 ? 1 : 2) < sheet.rows()))
      return column;
  }
  return std::nullopt;
}

}  // namespace pugmark::io::detail
