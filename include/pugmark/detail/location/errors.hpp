#pragma once

#include <pugmark/detail/location/estimation.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

namespace pugmark::inline PUGMARK_ISA::location_detail {

/// The error of each of a table's fixes, from the best that its row says. locate() lists the
/// columns.
class ErrorReader {
 public:
  /// Rough standard deviations of the Argos classes, in metres. They are only the centres of
  /// priors.
  static constexpr std::array<std::pair<std::string_view, double>, 7> argos_classes{
      {{"3", 150}, {"2", 350}, {"1", 1000}, {"0", 2500}, {"A", 1500}, {"B", 3000}, {"Z", 10000}}};

  /// `stated` is for the fixes that have no error of their own. If it is missing, `guess` is where
  /// the search for their error starts.
  ErrorReader(const Table& table, double stated, double guess)
      : table_(&table),
        classes_(table.has("class") ? table.labels("class") : Labels{}),
        sensors_(table.has("sensor") ? table.labels("sensor") : Labels{}),
        stated_(stated),
        guess_(guess) {}

  std::vector<ErrorKind> kinds;
  std::vector<Index> counts;  ///< of the fixes of each

  /// Sets the fix's kind and errors.
  void read(Index row, NoisyFix& fix) {
    const auto take = [&](const ErrorKind& kind, Covariance error, Covariance further = {}) {
      fix.kind =
          static_cast<int>(std::ranges::find(kinds, kind.name, &ErrorKind::name) - kinds.begin());
      if (fix.kind == std::ssize(kinds)) kinds.push_back(kind);
      counts.resize(kinds.size());
      ++counts[fix.kind];
      fix.error = error;
      fix.further = further;
    };
    const auto round = [](double sd) { return Covariance::of_sds(sd, sd); };
    const std::string_view sensor = sensors_.codes.empty() ? "" : sensors_[row];
    const std::string_view grade = classes_.codes.empty() ? "" : classes_[row];
    const auto* const known =
        std::ranges::find_if(argos_classes, [&](const auto& one) { return one.first == grade; });
    const double dilution = positive("dop", row) > 0 ? positive("dop", row) : 1;
    if (const double major = positive("semi_major", row);
        major > 0 && number("semi_minor", row) >= 0 &&
        std::abs(number("orientation", row)) <= 360) {
      // Ellipses can be far thinner than their errors, down to a line.
      take({"Argos ellipses", {0.5, 1}, true, true},
           Covariance::of_argos_ellipse(major, number("semi_minor", row),
                                        number("orientation", row)),
           round(100));
    } else if (positive("sd_x", row) > 0 && positive("sd_y", row) > 0) {
      const double correlation = number("correlation", row);
      take(
          {"standard deviations", {0.3, 0}, false, true},
          Covariance::of_sds(number("sd_x", row), number("sd_y", row),
                             is_missing(correlation) ? 0 : std::clamp(correlation, -0.999, 0.999)));
    } else if (known != argos_classes.end() && sensor != "GPS") {
      // Longitudes are worse than latitudes.
      take({concatenate("Argos class ", grade), {1, 1}, true}, round(known->second),
           Covariance::of_sds(known->second, 0));
    } else if (stated_ > 0) {
      take({"the stated error"}, round(stated_ * dilution));
    } else if (positive("accuracy", row) > 0) {
      take({"accuracies", {1, 0}}, round(number("accuracy", row)));
    } else if (positive("dop", row) > 0) {
      take({"dilutions of precision", {1, 0}}, round(5 * dilution));
    } else if (sensor == "GPS" || grade == "G") {
      take({"GPS of unknown error", {1, 0}}, round(30));
    } else {
      take({concatenate(sensor, sensor.empty() ? "an" : " of", " unknown error"), {2, 0}, true},
           round(guess_));
    }
  }

 private:
  [[nodiscard]] double number(const char* name, Index row) const {
    return table_->has(name) ? table_->numbers(name)[row] : missing;
  }
  /// Tags write 0 or a negative number for no value.
  [[nodiscard]] double positive(const char* name, Index row) const {
    const double value = number(name, row);
    return value > 0 && value < infinity ? value : 0;
  }

  const Table* table_;
  Labels classes_;
  Labels sensors_;
  double stated_;
  double guess_;
};

}  // namespace pugmark::inline PUGMARK_ISA::location_detail
