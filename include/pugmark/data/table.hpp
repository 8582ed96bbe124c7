#pragma once

#include <pugmark/data/error.hpp>
#include <pugmark/numeric/matrix.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

namespace pugmark {

/// The missing value in a column of numbers.
inline constexpr double missing = not_a_number;

inline bool is_missing(double value) { return std::isnan(value); }

using Numbers = std::vector<double>;
using RowList = std::vector<std::int32_t>;

/// The least and the greatest of the values that are not missing; infinite if there are none.
inline std::array<double, 2> ends_of(const Numbers& values) {
  constexpr std::size_t chains = 8;  // independent of each other, so a compiler can vectorise them
  std::array<double, chains> low{};
  std::array<double, chains> high{};
  low.fill(infinity);
  high.fill(-infinity);
  const auto take = [&](std::size_t chain, double value) {
    low[chain] = value < low[chain] ? value : low[chain];
    high[chain] = value > high[chain] ? value : high[chain];
  };
  std::size_t row = 0;
  for (; row + chains <= values.size(); row += chains) {
#pragma GCC unroll 8
    for (std::size_t chain = 0; chain < chains; ++chain) take(chain, values[row + chain]);
  }
  for (; row < values.size(); ++row) take(0, values[row]);
  return {*std::min_element(low.begin(), low.end()), *std::max_element(high.begin(), high.end())};
}

/// A column of text, held as codes into its distinct values in order of first appearance.
struct Labels {
  static constexpr std::int32_t missing_code = -1;
  std::vector<std::string> levels;
  std::vector<std::int32_t> codes;

  /// From `text(row)` for each row. Empty text is missing.
  template <class Text>
  static Labels encode(Index rows, Text text) {
    Labels labels;
    std::unordered_map<std::string, std::int32_t> known{{"", missing_code}};
    auto last = known.begin();  // ids come in long runs
    labels.codes.reserve(rows);
    for (Index row = 0; row < rows; ++row) {
      if (const auto& label = text(row); label != last->first) {
        const auto next = static_cast<std::int32_t>(labels.levels.size());
        last = known.try_emplace(std::string{label}, next).first;
        if (last->second == next) labels.levels.emplace_back(label);
      }
      labels.codes.push_back(last->second);
    }
    return labels;
  }

  [[nodiscard]] std::string_view operator[](Index row) const {
    return codes[row] == missing_code ? std::string_view{} : levels[codes[row]];
  }
};

struct Column {
  std::string name;
  std::variant<Numbers, Labels> values;
  bool timestamps = false;  ///< the numbers are seconds since 1970, in UTC

  Column(std::string column, Numbers numbers)
      : name(std::move(column)), values(std::move(numbers)) {}
  Column(std::string column, std::initializer_list<double> numbers)
      : Column(std::move(column), Numbers(numbers)) {}
  Column(std::string column, Labels labels) : name(std::move(column)), values(std::move(labels)) {}
  Column(std::string column, const std::vector<std::string>& text)
      : Column(std::move(column),
               Labels::encode(std::ssize(text), [&](Index row) -> auto& { return text[row]; })) {}

  static Column of_timestamps(std::string name, Numbers seconds) {
    Column column{std::move(name), std::move(seconds)};
    column.timestamps = true;
    return column;
  }

  [[nodiscard]] Index rows() const {
    const auto* numbers = std::get_if<Numbers>(&values);
    return numbers != nullptr ? std::ssize(*numbers) : std::ssize(std::get<Labels>(values).codes);
  }

  [[nodiscard]] bool has_value(Index row) const {
    const auto* numbers = std::get_if<Numbers>(&values);
    return numbers != nullptr ? !is_missing((*numbers)[row])
                              : std::get<Labels>(values).codes[row] != Labels::missing_code;
  }

  /// Makes it missing in the rows for which `unwanted(row)` holds.
  template <class Predicate>
  void erase(Predicate unwanted) {
    auto* const numbers = std::get_if<Numbers>(&values);
    auto* const labels = std::get_if<Labels>(&values);
    for (Index row = 0, end = rows(); row < end; ++row) {
      if (!unwanted(row)) continue;
      if (numbers != nullptr) (*numbers)[row] = missing;
      if (labels != nullptr) labels->codes[row] = Labels::missing_code;
    }
  }
};

namespace detail {

/// How messages name a row by its number.
struct RowNaming {
  std::string noun = "row";
  /// Where the numbers run on through several files: each one's name, and the number before its
  /// first.
  std::vector<std::pair<std::string, std::int32_t>> files{};

  [[nodiscard]] std::string operator()(std::int32_t number) const {
    for (std::size_t k = files.size(); k-- > 0;) {
      const auto& [name, before] = files[k];
      if (number > before) return concatenate(noun, " ", number - before, " of ", name);
    }
    return concatenate(noun, " ", number);
  }
};

}  // namespace detail

/// Named columns of equal length.
class Table {
 public:
  Table() = default;
  Table(std::initializer_list<Column> columns) {
    for (const Column& column : columns) set(column);
  }

  [[nodiscard]] Index rows() const { return columns_.empty() ? 0 : columns_.front().rows(); }
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] bool has(std::string_view name) const {
    return std::ranges::find(columns_, name, &Column::name) != columns_.end();
  }

  /// Adds a column, or replaces the one of that name.
  void set(Column column) {
    if (!columns_.empty() && column.rows() != rows()) {
      throw InputError("column '", column.name, "' has ", column.rows(), " rows and the others ",
                       rows(), "; give every column one value per row");
    }
    const auto found = std::ranges::find(columns_, column.name, &Column::name);
    if (found == columns_.end()) {
      columns_.push_back(std::move(column));
    } else {
      *found = std::move(column);
    }
  }

  [[nodiscard]] const Column& column(std::string_view name) const {
    const auto found = std::ranges::find(columns_, name, &Column::name);
    if (found != columns_.end()) return *found;
    std::vector<std::string> names;
    for (const Column& other : columns_) names.push_back(other.name);
    throw InputError("there is no column '", name, "'; the columns are ", quoted_list(names));
  }

  /// Takes a column out of the table, without copying it.
  [[nodiscard]] Column extract(std::string_view name) {
    const auto place = columns_.begin() + (&column(name) - columns_.data());
    Column taken = std::move(*place);
    columns_.erase(place);
    return taken;
  }

  [[nodiscard]] const Numbers& numbers(std::string_view name) const {
    if (const auto* found = std::get_if<Numbers>(&column(name).values)) return *found;
    throw InputError("column '", name, "' holds text where numbers are needed");
  }

  /// Any column as labels.
  [[nodiscard]] Labels labels(std::string_view name) const {
    if (const auto* found = std::get_if<Labels>(&column(name).values)) return *found;
    const Numbers& values = numbers(name);
    std::string text;
    return Labels::encode(rows(), [&](Index row) -> const std::string& {
      if (row == 0 || values[row] != values[row - 1])
        text = is_missing(values[row]) ? "" : to_text(values[row]);
      return text;
    });
  }

  /// The given rows, in the given order. Messages still name them as they were first given.
  [[nodiscard]] Table take(std::span<const std::int32_t> rows) const {
    Table taken;
    for (const auto& [name, values, timestamps] : columns_) {
      if (const auto* labels = std::get_if<Labels>(&values)) {
        const auto label = [&](Index row) { return (*labels)[rows[row]]; };
        taken.set({name, Labels::encode(std::ssize(rows), label)});
      } else {
        taken.set({name, pick(std::get<Numbers>(values), rows)});
        taken.columns_.back().timestamps = timestamps;
      }
    }
    taken.naming_ = naming_;
    taken.row_numbers_.reserve(rows.size());
    for (const auto row : rows) taken.row_numbers_.push_back(row_number(row));
    return taken;
  }

  /// Makes messages name rows as their source does, such as by the lines of a file.
  void name_rows(detail::RowNaming naming, RowList numbers) {
    naming_ = std::move(naming);
    row_numbers_ = std::move(numbers);
  }

  /// A row as a message names it, counting from 1.
  [[nodiscard]] std::string place(Index row) const { return naming_(row_number(row)); }

 private:
  static Numbers pick(const Numbers& values, std::span<const std::int32_t> rows) {
    Numbers picked;
    picked.reserve(rows.size());
    for (const auto row : rows) picked.push_back(values[row]);
    return picked;
  }
  [[nodiscard]] std::int32_t row_number(Index row) const {
    return row_numbers_.empty() ? static_cast<std::int32_t>(row + 1) : row_numbers_[row];
  }

  std::vector<Column> columns_;
  detail::RowNaming naming_;
  RowList row_numbers_;
};

}  // namespace pugmark
