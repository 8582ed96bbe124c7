#pragma once

#include <pugmark/detail/io/key_names.hpp>
#include <pugmark/detail/study/conditions.hpp>
#include <pugmark/study/read.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

// Keeping the rows that meet a recipe's conditions, and those that a model was fitted under.

namespace pugmark::inline PUGMARK_ISA::study::detail {

/// The rows of a sheet that meet some conditions.
class Filter {
 public:
  /// `saved` is the recipe of the model that is being applied. Its conditions hold too, except on
  /// the columns that `given` has conditions on.
  Filter(const io::Sheet& file, const Recipe& given, const Recipe& saved, Notebook& notebook)
      : whole(with_missing_values(file, given.missing_values.empty() ? saved : given)),
        sheet(whole),
        origins(whole.rows()) {
    for (const std::string& line : whole.notes()) notebook.fact(Note::Kind::columns, line);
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
    for (const auto& [key, values] : values_)
      keep(key.first, key.second, values, given.date_order ? given : saved, remedy);
    if (conditions.empty()) return;
    notebook.fact(Note::Kind::rows, option::where, " keeps ", sheet.rows(), " of ",
                  counted(whole.rows(), "row"), remedy, ".");
  }

  [[nodiscard]] bool has_condition_on(Index column) const {
    return std::ranges::any_of(values_,
                               [=](const auto& entry) { return entry.first.first == column; });
  }

  io::Sheet whole;  ///< with the missing values that the recipe names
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
    values_[{sheet.index(condition.column), condition.relation}].push_back(condition.value);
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
      if (!column && on_id)
        column = given.id.empty() ? io::detail::named_id(sheet) : sheet.find(given.id);
      if (!column && on_id) continue;
      if (!column) {
        throw io::OptionError("the model was fitted with ", option::where(text), ", but ",
                              sheet.source(), " has no column '", condition.column,
                              "'; if all its rows are of that kind, add ", option::where(none));
      }
      if (std::ranges::any_of(own, [&](const auto& entry) { return entry.first.first == *column; }))
        continue;
      if (!sheet.find(condition.column)) condition.column = sheet.names()[*column];
      if (on_id && condition.relation == "=") {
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

  [[nodiscard]] std::vector<bool> meeting(Index column, const std::string& relation,
                                          const Words& values, const Recipe& recipe) const {
    std::vector<bool> meets(sheet.rows(), true);
    if (relation == "=" || relation == "!=") {
      const Labels labels = sheet.labels(column);
      const std::vector<bool> matches = matching_levels(labels.levels, values);
      for (Index row = 0; const auto code : labels.codes)
        meets[row++] = (code < 0 ? matches.back() : matches[code]) == (relation == "=");
      return meets;
    }
    for (const std::string& value : values)
      std::transform(meets.begin(), meets.end(),
                     compare(sheet, column, relation, value, recipe).begin(), meets.begin(),
                     std::logical_and{});
    return meets;
  }

  void keep(Index column, const std::string& relation, const Words& values, const Recipe& recipe,
            const io::Message& remedy) {
    const std::vector<bool> meets = meeting(column, relation, values, recipe);
    RowList kept;
    for (std::int32_t row = 0; row < sheet.rows(); ++row) {
      if (!meets[row]) continue;
      origins[kept.size()] = origins[row];
      kept.push_back(row);
    }
    if (kept.empty()) {
      const Labels labels = sheet.labels(column);
      const auto shown =
          std::span{labels.levels}.first(std::min<std::size_t>(labels.levels.size(), 20));
      throw io::OptionError(option::where, " leaves no rows; column '", sheet.names()[column],
                            "' has ", quoted_list(shown),
                            shown.size() < labels.levels.size() ? " and more" : "", remedy);
    }
    origins.resize(kept.size());
    sheet = sheet.take(std::move(kept));
  }

  // By column and relation. The values of an equality are alternatives, and all else must hold.
  std::map<std::pair<Index, std::string>, Words> values_;
};

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
