#pragma once

#include <pugmark/detail/io/roles.hpp>
#include <pugmark/study/control.hpp>
#include <pugmark/study/recipe.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

// Keeping the rows that meet a recipe's conditions, and those that a model was fitted under.

namespace pugmark::inline PUGMARK_ISA::study::detail {

using Words = std::vector<std::string>;

/// The column that a recipe names as the individual's, or else the one that looks like it.
inline std::optional<Index> id_column(const io::Sheet& sheet, const std::string& id) {
  if (id == none && !sheet.find(none)) return std::nullopt;
  return id.empty() ? io::detail::find_id(sheet) : sheet.index(id);
}

struct Condition {
  std::string column;
  bool negated = false;
  std::string value;

  explicit Condition(std::string_view text) {
    const std::size_t equals = text.find('=', 1);
    if (equals == std::string_view::npos)
      throw io::OptionError(option::where(text), ": write COLUMN=VALUE or COLUMN!=VALUE");
    negated = text[equals - 1] == '!';
    column = io::trimmed(text.substr(0, equals - (negated ? 1 : 0)));
    value = io::trimmed(text.substr(equals + 1));
  }

  [[nodiscard]] std::string text() const {
    return concatenate(column, negated ? "!=" : "=", value);
  }
};

/// For each level, and last for missing cells, whether it is one of the values. A value that no
/// level spells exactly also matches in another letter case, or as the same number.
inline std::vector<bool> matching_levels(const Words& levels, const Words& values) {
  std::vector<bool> matches(levels.size() + 1);
  for (const std::string& value : values) {
    const bool exact = std::ranges::count(levels, value) > 0;
    const auto number = io::plain_number(value);
    for (std::size_t k = 0; k < levels.size(); ++k) {
      const bool alike =
          io::same_letters(levels[k], value) || (number && number == io::plain_number(levels[k]));
      matches[k] = matches[k] || (exact ? levels[k] == value : alike);
    }
    matches.back() = matches.back() || (!exact && io::detail::is_blank(value));
  }
  return matches;
}

/// The rows of a sheet that meet some conditions.
class Filter {
 public:
  /// `saved` is the recipe of the model that is being applied. Its conditions hold too, except on
  /// the columns that `given` has conditions on.
  Filter(const io::Sheet& whole, const Recipe& given, const Recipe& saved, Notebook& notebook)
      : sheet(whole), origins(whole.rows()) {
    std::iota(origins.begin(), origins.end(), 0);
    for (const std::string& text : given.where) {
      if (text != none) add(Condition{text});
    }
    const std::size_t own = conditions.size();
    if (std::ranges::count(given.where, none) == 0) inherit(given, saved, notebook);
    const Words inherited{conditions.begin() + static_cast<Index>(own), conditions.end()};
    const io::Message remedy = inherited.empty()
                                   ? io::Message{}
                                   : io::Message{". The model was fitted with ", listed(inherited),
                                                 "; ", option::where(none), " drops that"};
    for (const auto& [key, values] : values_) keep(key.first, key.second, values, remedy);
    if (conditions.empty()) return;
    notebook.fact(Note::Kind::rows, option::where, " keeps ", sheet.rows(), " of ",
                  counted(whole.rows(), "row"), remedy, ".");
  }

  io::Sheet sheet;
  RowList origins;   ///< for each row of `sheet`, its row in the whole
  Words conditions;  ///< all that were applied

 private:
  static io::Message listed(const Words& texts) {
    io::Message list;
    for (const std::string& text : texts)
      list = io::Message{list, &text == texts.data() ? "" : " ", option::where(text)};
    return list;
  }

  void add(const Condition& condition) {
    values_[{sheet.index(condition.column), condition.negated}].push_back(condition.value);
    conditions.push_back(condition.text());
  }

  /// Conditions on the id chose individuals, not a kind of row. So they follow the id to whatever
  /// column holds it here, and are set aside for a table that has none of those individuals.
  void inherit(const Recipe& given, const Recipe& saved, Notebook& notebook) {
    const auto own = values_;
    std::vector<Condition> chosen_ids;
    for (const std::string& text : saved.where) {
      Condition condition{text};
      const bool on_id = io::same_letters(condition.column, saved.id);
      auto column = sheet.find(condition.column);
      if (!column && on_id) column = id_column(sheet, given.id);
      if (!column && on_id) continue;
      if (!column) {
        throw io::OptionError("the model was fitted with ", option::where(text), ", but ",
                              sheet.source(), " has no column '", condition.column,
                              "'; if all its rows are of that kind, add ", option::where(none));
      }
      if (own.contains({*column, false}) || own.contains({*column, true})) continue;
      if (!sheet.find(condition.column)) condition.column = sheet.names()[*column];
      if (on_id && !condition.negated) {
        chosen_ids.push_back(condition);
      } else {
        add(condition);
      }
    }
    if (!chosen_ids.empty()) inherit_ids(chosen_ids, notebook);
  }

  void inherit_ids(const std::vector<Condition>& chosen, Notebook& notebook) {
    Words ids;
    for (const Condition& condition : chosen) ids.push_back(condition.value);
    const Words here = sheet.labels(sheet.index(chosen.front().column)).levels;
    if (std::ranges::count(matching_levels(here, ids), true) == 0) {
      notebook.fact(Note::Kind::recipe, "The model was fitted to ", quoted_list(ids),
                    " alone, and is applied here to other individuals.");
      return;
    }
    for (const Condition& condition : chosen) add(condition);
  }

  void keep(Index column, bool negated, const Words& values, const io::Message& remedy) {
    const Labels labels = sheet.labels(column);
    const std::vector<bool> matches = matching_levels(labels.levels, values);
    RowList kept;
    for (std::int32_t row = 0; row < sheet.rows(); ++row) {
      if ((labels.codes[row] < 0 ? matches.back() : matches[labels.codes[row]]) == negated)
        continue;
      origins[kept.size()] = origins[row];
      kept.push_back(row);
    }
    if (kept.empty()) {
      const auto shown =
          std::span{labels.levels}.first(std::min<std::size_t>(labels.levels.size(), 20));
      throw io::OptionError(option::where, " leaves no rows; column '", sheet.names()[column],
                            "' has ", quoted_list(shown),
                            shown.size() < labels.levels.size() ? " and more" : "", remedy);
    }
    origins.resize(kept.size());
    sheet = sheet.take(std::move(kept));
  }

  // By column and negation. The values of one entry are alternatives, and all entries must hold.
  std::map<std::pair<Index, bool>, Words> values_;
};

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
