#pragma once

#include <pugmark/detail/data/separation.hpp>
#include <pugmark/io/sheet.hpp>

#include <algorithm>
#include <optional>
#include <tuple>

namespace pugmark::inline PUGMARK_ISA::study::detail {

/// The rows on which a column is tried as the id: enough to judge by, however large the file.
class Sample {
 public:
  /// `table` has the sheet's rows, with any of `time`, `x`, `y` and `drop`.
  Sample(const io::Sheet& sheet, const Table& table, bool geographic)
      : sheet_(&sheet), table_(&table), geographic_(geographic) {}

  [[nodiscard]] bool timed() const { return table_->has("time"); }
  [[nodiscard]] bool placed() const { return table_->has("x"); }

  [[nodiscard]] pugmark::detail::Sighting at(std::int32_t row, std::int32_t group) const {
    return {times_ != nullptr ? (*times_)[row] : row,
            x_ != nullptr ? pugmark::detail::Spot{(*x_)[row], (*y_)[row], geographic_}
                          : pugmark::detail::Spot{},
            group, row};
  }

  /// Sorts the usable rows by group and time, and samples four runs of them.
  void arrange(const RowList& groups) {
    times_ = timed() ? &table_->numbers("time") : nullptr;
    x_ = placed() ? &table_->numbers("x") : nullptr;
    y_ = placed() ? &table_->numbers("y") : nullptr;
    const Column* const drop = table_->has("drop") ? &table_->column("drop") : nullptr;
    order.clear();
    for (std::int32_t row = 0; row < sheet_->rows(); ++row) {
      if (groups[row] >= 0 && (drop == nullptr || !drop->has_value(row)) &&
          (times_ == nullptr || !is_missing((*times_)[row])) &&
          (x_ == nullptr || !is_missing((*x_)[row] + (*y_)[row])))
        order.push_back(row);
    }
    const auto key = [&](std::int32_t row) {
      return std::tuple{groups[row], times_ != nullptr ? (*times_)[row] : 0, row};
    };
    if (!std::ranges::is_sorted(order, {}, key)) std::ranges::sort(order, {}, key);
    constexpr std::size_t run = 5000;
    const std::size_t quarter = std::max(order.size() / 4 + 1, run);
    RowList rows;
    sightings.clear();
    for (std::size_t k = 0; k < order.size();
         k += (k + 1) % quarter == run ? quarter - run + 1 : 1) {
      rows.push_back(order[k]);
      sightings.push_back(
          at(order[k],
             static_cast<std::int32_t>(4 * groups[order[k]] + (quarter > run ? k / quarter : 0))));
    }
    cells = sheet_->take(std::move(rows));
  }

  RowList order;  ///< all the usable rows
  pugmark::detail::Sightings sightings;
  std::optional<io::Sheet> cells;  ///< of the sightings

 private:
  const io::Sheet* sheet_;
  const Table* table_;
  bool geographic_;
  const Numbers* times_ = nullptr;
  const Numbers* x_ = nullptr;
  const Numbers* y_ = nullptr;
};

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
