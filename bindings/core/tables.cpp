#include "tables.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <list>
#include <span>

namespace core {

namespace {

constexpr std::int32_t no_whole = std::numeric_limits<std::int32_t>::min();

/// Its levels are those that occur, in the order in which they do, as Labels has them.
Labels labels_of(const pugmark_column& given, std::span<const std::int32_t> codes) {
  return Labels::encode(given.size, [&](Index row) -> std::string_view {
    return codes[row] < 1 || codes[row] > given.level_count ? "" : given.levels[codes[row] - 1];
  });
}

/// A user's own column may have such a name too, so the values decide.
bool holds_counts(const Column& column) {
  constexpr std::array<std::string_view, 13> names{
      "state", "to",  "group",    "states",    "groups", "track",        "dive",
      "ahead", "row", "inserted", "replicate", "lag",    "observed_rows"};
  const auto is_whole = [](double x) {
    return is_missing(x) || (x == std::floor(x) && std::abs(x) < 2e9);
  };
  return !column.timestamps && std::ranges::count(names, column.name) > 0 &&
         std::ranges::all_of(std::get<Numbers>(column.values), is_whole);
}

}  // namespace

Column column_of(const pugmark_column& given) {
  if (given.kind == PUGMARK_NUMBERS || given.kind == PUGMARK_TIMES) {
    const auto* first = static_cast<const double*>(given.values);
    Column column{given.name, Numbers(first, first + given.size)};
    column.timestamps = given.kind == PUGMARK_TIMES;
    return column;
  }
  const std::span wholes{static_cast<const std::int32_t*>(given.values),
                         static_cast<std::size_t>(given.size)};
  if (given.kind == PUGMARK_LABELS) return {given.name, labels_of(given, wholes)};
  Numbers values(wholes.size());
  std::ranges::transform(wholes, values.begin(),
                         [](std::int32_t whole) { return whole == no_whole ? missing : whole; });
  return {given.name, std::move(values)};
}

Table table_of(const pugmark_table& given) {
  Table table;
  for (Index k = 0; k < given.column_count; ++k) {
    if (table.has(given.columns[k].name))
      throw InputError("there is more than one column '", given.columns[k].name,
                       "'; rename all but one");
    table.set(column_of(given.columns[k]));
  }
  return table;
}

bool with_view(const std::string& name, const Table& table,
               const std::function<bool(const pugmark_table&)>& use) {
  std::vector<pugmark_column> views;
  std::list<RowList> wholes;
  std::list<std::vector<const char*>> levels;
  for (const Column& column : table.columns()) {
    pugmark_column& view = views.emplace_back();
    view.name = column.name.c_str();
    view.size = column.rows();
    if (const auto* labels = std::get_if<Labels>(&column.values)) {
      for (std::int32_t& code : wholes.emplace_back(labels->codes))
        code = code == Labels::missing_code ? no_whole : code + 1;
      levels.emplace_back();
      for (const std::string& level : labels->levels) levels.back().push_back(level.c_str());
      view.kind = PUGMARK_LABELS;
      view.values = wholes.back().data();
      view.level_count = std::ssize(labels->levels);
      view.levels = levels.back().data();
    } else if (holds_counts(column)) {
      wholes.emplace_back().reserve(column.rows());
      for (const double value : std::get<Numbers>(column.values))
        wholes.back().push_back(is_missing(value) ? no_whole : static_cast<std::int32_t>(value));
      view.kind = PUGMARK_WHOLES;
      view.values = wholes.back().data();
    } else {
      view.kind = column.timestamps ? PUGMARK_TIMES : PUGMARK_NUMBERS;
      view.values = std::get<Numbers>(column.values).data();
    }
  }
  return use({name.c_str(), std::ssize(views), views.data()});
}

}  // namespace core
