#pragma once

#include <pugmark/detail/data/fixes.hpp>

#include <algorithm>
#include <cmath>
#include <string>

// The positions that tags write for a fix that failed.

namespace pugmark::detail {

/// Such as 999, -9999 or -99999.9.
inline bool is_nines(double value) {
  if (!(std::abs(value) > 99)) return false;
  const std::string digits = to_text(std::abs(value));
  return digits.find_first_not_of("9.") == std::string::npos;
}

/// Whether a planar point is where no other fix comes near.
inline bool is_remote(const Numbers& x, const Numbers& y, double both) {
  Numbers moves;
  double nearest = infinity;
  for (std::size_t row = 0, before = 0, seen = 0; row < x.size(); ++row) {
    if (is_missing(x[row] + y[row]) || (x[row] == both && y[row] == both)) continue;
    nearest = std::min(nearest, std::hypot(x[row] - both, y[row] - both));
    if (seen++ > 0 && moves.size() < 100'000)
      moves.push_back(std::hypot(x[row] - x[before], y[row] - y[before]));
    before = row;
  }
  std::erase(moves, 0);
  // Rows in any order are as far apart as the animals range, so the quartile of their moves is
  // asked too.
  return nearest > 10 * order_statistic(moves, 0.75) && nearest > order_statistic(moves, 0.95);
}

/// Makes the table's sentinels missing, brings longitudes within 180 degrees, and refuses a
/// position that is no place.
inline void clear_sentinels(Table& table, bool geographic) {
  Column across = table.extract("x");
  Numbers& x = std::get<Numbers>(across.values);
  const Numbers& y = table.numbers("y");
  std::map<double, bool> remote;
  for (std::size_t row = 0; row < x.size(); ++row) {
    if (is_missing(x[row] + y[row])) continue;
    const bool same = x[row] == y[row];
    if (!geographic) {
      if (!same || !(x[row] == 0 || is_nines(x[row]))) continue;
      if (!remote.contains(x[row])) remote[x[row]] = is_remote(x, y, x[row]);
      if (remote[x[row]]) x[row] = missing;
    } else if (std::abs(y[row]) > 90 || std::abs(x[row]) > 360) {
      // Ships' receivers write 181, 91.
      if (!same && !is_nines(x[row]) && !is_nines(y[row]) && (x[row] != 181 || y[row] != 91))
        throw InputError(
            table.place(static_cast<Index>(row)), ": longitude ", x[row], " and latitude ", y[row],
            " are no place on Earth; swap the columns, give them as planar x and y, or "
            "name that value as missing");
      x[row] = missing;
    } else if (same && x[row] == 0) {
      x[row] = missing;
    } else if (std::abs(x[row]) > 180) {
      x[row] = std::remainder(x[row], 360);
    }
  }
  table.set(std::move(across));
}

}  // namespace pugmark::detail
