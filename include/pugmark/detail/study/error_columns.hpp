#pragma once

#include <pugmark/data/geodesy.hpp>
#include <pugmark/detail/io/column_kinds.hpp>
#include <pugmark/detail/io/names.hpp>
#include <pugmark/detail/study/columns.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

namespace pugmark::inline PUGMARK_ISA::study::detail {

/// The columns in which a sheet states its fixes' errors. They are only read when asked for.
class ErrorColumns {
 public:
  ErrorColumns(const io::Sheet& sheet, const std::string& given, bool geographic) : sheet_(&sheet) {
    if (given == none) return;
    if (const auto number = io::plain_number(given); number && !sheet.find(given)) {
      if (!(*number > 0 && *number < infinity))
        throw io::OptionError(option::location_error(given),
                              ": give a positive standard deviation, or its column");
      stated = *number;
    } else if (!given.empty()) {
      const Indices columns = columns_named(sheet, {given});
      if (columns.empty() || columns.size() > 2)
        throw io::OptionError(option::location_error(given), ": name one column, or two as X,Y");
      sds_ = {columns.front(), columns.back()};
      return;
    }
    find_argos();
    find_deviations(geographic);
    dop_ = numbers_named([](const Name& name) {
      return name.is({"hdop", "gpshdop", "dop", "gpsdop", "horizontaldilution"});
    });
    accuracy_ = numbers_named([](const Name& name) {
      return name.contains({"horizontalaccuracy", "errorradius"}) ||
             name.is({"accuracy", "locationerrornumerical", "ehpe"});
    });
  }

  double stated = missing;

  /// Those of Argos and of standard deviations. GPS's own measures are no reason to distrust it.
  [[nodiscard]] Indices decisive() const {
    Indices columns = ellipse_;
    columns.insert(columns.end(), sds_.begin(), sds_.end());
    if (class_) columns.push_back(*class_);
    columns.erase(std::ranges::unique(columns).begin(), columns.end());
    return columns;
  }

  [[nodiscard]] Indices all() const {
    Indices columns = decisive();
    for (const auto& column : {correlation_, dop_, accuracy_}) {
      if (column) columns.push_back(*column);
    }
    return columns;
  }

  /// Whether most of the rows with an `x` have a value in one of those.
  [[nodiscard]] bool cover(const Numbers& x) const {
    const Indices columns = decisive();
    Index balance = 0;
    for (Index row = 0; row < std::ssize(x) && !columns.empty(); ++row) {
      const auto says = [&](Index column) {
        const std::string cell = sheet_->text(row, column);
        return !io::detail::spells_missing(cell) && !io::same_letters(cell, "G");
      };
      if (!is_missing(x[row])) balance += std::ranges::any_of(columns, says) ? 1 : -1;
    }
    return balance > 0;
  }

  /// Adds them to a table of the sheet's fixes, as locate() takes them.
  void add_to(Table& table) const {
    const auto add = [&](const char* name, std::optional<Index> column) {
      if (column) table.set({name, io::numbers(*sheet_, *column)});
    };
    for (std::size_t k = 0; k < ellipse_.size(); ++k)
      add(std::array{"semi_major", "semi_minor", "orientation"}[k], ellipse_[k]);
    for (std::size_t axis = 0; axis < sds_.size(); ++axis) {
      Numbers sds = io::numbers(*sheet_, sds_[axis]);
      const Numbers& latitudes = table.numbers("y");
      for (std::size_t row = 0; row < sds.size(); ++row) {
        if (scale_ == Scale::logs) sds[row] = std::exp(sds[row]);
        if (scale_ == Scale::degrees)
          sds[row] *= metres_per_degree * (axis == 0 ? std::cos(latitudes[row] * pi / 180) : 1);
      }
      table.set({axis == 0 ? "sd_x" : "sd_y", std::move(sds)});
    }
    add("correlation", correlation_);
    add("dop", dop_);
    add("accuracy", accuracy_);
    if (!class_) return;
    Labels classes = sheet_->labels(*class_);
    io::detail::rename_levels(classes, argos_class);
    table.set({"class", std::move(classes)});
  }

 private:
  using Name = io::detail::ColumnName;
  enum class Scale : std::uint8_t { lengths, logs, degrees };

  /// Some programs write the letters as negative numbers. Empty for what is no class.
  static std::string argos_class(const std::string& cell) {
    for (const char* name : {"3", "2", "1", "0", "A", "B", "Z", "G"}) {
      if (io::same_letters(cell, name)) return name;
    }
    return cell == "-1" ? "A" : (cell == "-2" ? "B" : (cell == "-9" ? "Z" : ""));
  }

  template <class Test>
  [[nodiscard]] std::optional<Index> numbers_named(Test test) const {
    for (Index column = 0; column < std::ssize(sheet_->names()); ++column) {
      if (test(Name{sheet_->names()[column]}) && io::detail::holds_numbers(*sheet_, column))
        return column;
    }
    return std::nullopt;
  }

  void find_argos() {
    const auto major = numbers_named(
        [](const Name& name) { return name.contains({"semimaj"}) || name.is({"smaj"}); });
    const auto minor = numbers_named(
        [](const Name& name) { return name.contains({"semimin"}) || name.is({"smin"}); });
    const auto bearing = numbers_named([](const Name& name) {
      return name.is({"eor", "orientation"}) ||
             (name.contains({"orient"}) && name.contains({"ellipse", "argos", "error"}));
    });
    if (major && minor && bearing) ellipse_ = {*major, *minor, *bearing};
    for (Index column = 0; column < std::ssize(sheet_->names()) && !class_; ++column) {
      const Name name{sheet_->names()[column]};
      const bool telling = name.is({"lc", "argoslc", "argosclass", "argoslocationclass"});
      if (!telling && !name.is({"class", "locationclass", "locclass", "quality", "locationquality",
                                "locquality", "argosquality", "lq"}))
        continue;
      // Under a vague name, grades such as 1 to 3 or A to C could be anyone's.
      std::string seen;
      const Words cells = io::detail::first_values(*sheet_, column, 1000);
      for (const std::string& cell : cells) seen += argos_class(cell);
      if (2 * seen.size() > cells.size() && (telling || (seen.find_first_of("AB") != seen.npos &&
                                                         seen.find_first_of("0123") != seen.npos)))
        class_ = column;
    }
  }

  void find_deviations(bool geographic) {
    // Such as sd_x or x.error. The x of se_x is no axis: that is the animal's sex.
    const auto of = [&](io::detail::WordList axes, io::detail::WordList measures) {
      return numbers_named([&](const Name& name) {
        for (const auto axis : axes) {
          for (const auto measure : measures) {
            if (name.key != "sex" &&
                name.is({concatenate(axis, measure), concatenate(measure, axis)}))
              return true;
          }
        }
        return false;
      });
    };
    const auto take = [&](std::optional<Index> x, std::optional<Index> y, Scale scale) {
      if (!x || !y || !sds_.empty()) return;
      sds_ = {*x, *y};
      scale_ = scale;
    };
    const io::detail::WordList spreads{"sd", "se", "err", "error", "sigma"};
    take(of({"x"}, spreads), of({"y"}, spreads), Scale::lengths);
    take(of({"x"}, {"lnsd", "logsd"}), of({"y"}, {"lnsd", "logsd"}), Scale::logs);
    if (geographic)
      take(of({"lon", "longitude"}, spreads), of({"lat", "latitude"}, spreads), Scale::degrees);
    correlation_ = numbers_named([](const Name& name) {
      return name.is({"errorcorr", "errorcorrelation", "corrxy", "xycorr"});
    });
  }

  const io::Sheet* sheet_;
  Indices ellipse_;
  Indices sds_;
  Scale scale_ = Scale::lengths;
  std::optional<Index> class_;
  std::optional<Index> correlation_;
  std::optional<Index> dop_;
  std::optional<Index> accuracy_;
};

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
