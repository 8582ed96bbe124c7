#pragma once

#include <pugmark/data/table.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace pugmark {

/// The columns that divide a table into tracks. Without either, it is one track.
struct TrackKeys {
  std::string id{};     ///< the individual
  std::string track{};  ///< an unbroken run of one individual's rows
};

/// A table whose rows, in the order given, form tracks of individuals. Rows of different tracks
/// may be interleaved: every result with one entry per row is in the table's order.
class Tracks {
 public:
  struct Track {
    int individual = 0;
    Range span;  ///< its part of order()
  };

  explicit Tracks(Table table, TrackKeys keys = {})
      : table_(std::move(table)), keys_(std::move(keys)) {
    if (rows() == 0) throw InputError("there is no data: the table has no rows");
    Labels ids = key(keys_.id);
    const Labels runs = key(keys_.track);
    std::map<std::pair<int, int>, RowList> members;
    auto last = members.end();
    for (std::int32_t row = 0; row < rows(); ++row) {
      const std::pair<int, int> track{ids.codes[row], runs.codes[row]};
      if (last == members.end() || last->first != track) last = members.try_emplace(track).first;
      last->second.push_back(row);
    }
    order_.reserve(rows());
    for (const auto& [track, list] : members) {
      tracks_.push_back({track.first, {std::ssize(order_), std::ssize(list)}});
      order_.insert(order_.end(), list.begin(), list.end());
    }
    individuals_ = std::move(ids.levels);
    in_order_ = std::ranges::is_sorted(order_);
  }

  [[nodiscard]] Index rows() const { return table_.rows(); }
  [[nodiscard]] const Table& table() const { return table_; }
  [[nodiscard]] Table into_table() && { return std::move(table_); }
  [[nodiscard]] const TrackKeys& keys() const { return keys_; }
  /// Their labels, in order of first appearance.
  [[nodiscard]] const std::vector<std::string>& individuals() const { return individuals_; }
  /// Each individual's tracks stand together.
  [[nodiscard]] const std::vector<Track>& tracks() const { return tracks_; }
  /// The table's rows, track by track.
  [[nodiscard]] const RowList& order() const { return order_; }
  [[nodiscard]] std::span<const std::int32_t> rows(const Track& track) const {
    return std::span{order_}.subspan(track.span.first, track.span.size);
  }

  /// The number of rows in the longest track.
  [[nodiscard]] Index longest() const {
    return std::ranges::max(tracks_, {}, [](const Track& track) { return track.span.size; })
        .span.size;
  }

  /// Values in the table's order, track by track; and the reverse.
  template <class T>
  [[nodiscard]] std::vector<T> by_track(std::vector<T> values) const {
    if (in_order_) return values;
    std::vector<T> result(values.size());
    for (std::size_t t = 0; t < values.size(); ++t) result[t] = values[order_[t]];
    return result;
  }
  template <class T>
  [[nodiscard]] std::vector<T> by_row(std::vector<T> values) const {
    if (in_order_) return values;
    std::vector<T> result(values.size());
    for (std::size_t t = 0; t < values.size(); ++t) result[order_[t]] = values[t];
    return result;
  }

  /// For each row of the table, its individual's place in individuals().
  [[nodiscard]] std::vector<int> individual_of_rows() const {
    std::vector<int> result(rows());
    for (const Track& track : tracks_) {
      for (const auto row : rows(track)) result[row] = track.individual;
    }
    return result;
  }

  /// Adds or replaces a column other than the keys.
  void set(Column column) {
    if (column.name == keys_.id || column.name == keys_.track) {
      throw InputError("column '", column.name, "' divides the tracks and cannot be replaced");
    }
    table_.set(std::move(column));
  }

  /// Makes a column missing in the rows for which `unwanted(row)` holds.
  template <class Predicate>
  void erase(std::string_view name, Predicate unwanted) {
    Column column = table_.column(name);
    column.erase(unwanted);
    set(std::move(column));
  }

  /// The tracks for which `keep(track)` holds.
  template <class Predicate>
  [[nodiscard]] Tracks only(Predicate keep) const {
    RowList kept;
    for (const Track& track : tracks_) {
      if (keep(track)) kept.insert(kept.end(), rows(track).begin(), rows(track).end());
    }
    std::ranges::sort(kept);
    return Tracks{table_.take(kept), keys_};
  }

  [[nodiscard]] Tracks individual(std::string_view id) const {
    const auto found = std::ranges::find(individuals_, id);
    if (found == individuals_.end()) {
      throw InputError("there is no individual '", id, "'; there are ", quoted_list(individuals_));
    }
    return only([&](const Track& track) { return individuals_[track.individual] == id; });
  }

 private:
  [[nodiscard]] Labels key(const std::string& column) const {
    if (column.empty()) return {{"1"}, RowList(rows(), 0)};
    Labels labels = table_.labels(column);
    const auto gap = std::ranges::find(labels.codes, Labels::missing_code);
    if (gap != labels.codes.end()) {
      throw InputError("column '", column, "', ", table_.place(gap - labels.codes.begin()),
                       ": the value is missing; every row needs one to belong to a track");
    }
    return labels;
  }

  Table table_;
  TrackKeys keys_;
  std::vector<std::string> individuals_;
  std::vector<Track> tracks_;
  RowList order_;
  bool in_order_ = true;
};

}  // namespace pugmark
