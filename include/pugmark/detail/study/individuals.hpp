#pragma once

#include <pugmark/detail/data/series.hpp>
#include <pugmark/detail/io/key_names.hpp>
#include <pugmark/detail/study/columns.hpp>
#include <pugmark/detail/study/sample.hpp>

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

// Whose each row is. Names propose columns, and what their labels do to the tracks decides.

namespace pugmark::inline PUGMARK_ISA::study::detail {

class Individuals {
 public:
  /// `table` is as for Sample. The `taken` columns
  /// have other roles.
  Individuals(const io::Sheet& sheet, const Table& table, bool geographic, Indices taken)
      : sheet_(&sheet), taken_(std::move(taken)), sample_(sheet, table, geographic) {}

  Indices id;
  Labels labels;  ///< of the id

  void take(Indices columns) {
    id = std::move(columns);
    labels = labels_of(*sheet_, id);
    sample_.arrange(labels.codes);
  }

  /// Starts from the column that was `expected`, or else one that is plainly named, and moves to
  /// any that tells apart the individuals which that one merges.
  void find(const Indices& expected) {
    const auto named = expected.empty() ? io::detail::named_id(*sheet_) : std::nullopt;
    const auto first = named ? named : sheet_->file_column();
    take(!expected.empty() || !first ? expected : Indices{*first});
    Indices earlier;
    for (int round = 0; round < 4 && refine(earlier);) ++round;
    if (id.empty()) take_lone_label();
    if (const auto pair = alike_labels(labels.levels))
      throw io::OptionError(sheet_->source(), ": ", quoted_list(names_of(*sheet_, id)),
                            " has both ", quoted_list(*pair),
                            "; spell them alike, or if they are two individuals, give ",
                            option::id(list_of(*sheet_, id)));
  }

  /// Those of the columns that are named for trips or deployments, and that follow one another.
  [[nodiscard]] Indices find_tracks() const {
    Indices tracks;
    for (Index column = 0; column < std::ssize(sheet_->names()); ++column) {
      const io::detail::KeyName name{sheet_->names()[column]};
      if (!name.is_track() || is_taken(column)) continue;
      const Labels own = sample_.cells->labels(column);
      const Separation parts{sample_.sightings, own, placed()};
      // `track` is also what prepare() writes, whatever its rows.
      const bool plain = name.key == "track" && (!timed() || sheet_->find("inserted"));
      if (plain || (!own.levels.empty() && 3 * own.levels.size() <= sample_.sightings.size() &&
                    (parts.resolves_clashes() ||
                     (parts.is_sequence() && !(timed() && parts.numbers_bursts())))))
        tracks.push_back(column);
    }
    return tracks;
  }

  /// Refuses rows that cannot be one individual's, when they are also divided by `tracks`.
  void require_separate(const Indices& tracks, bool id_given, bool interval_given) {
    if (!placed() || (id_given && interval_given)) return;
    if (!tracks.empty())
      sample_.arrange(
          pugmark::detail::paired_codes(labels.codes, labels_of(*sheet_, tracks).codes));
    Index clashes = 0;
    std::size_t first = 0;
    for (std::size_t k = sample_.sightings.size(); k-- > 1;) {
      if (sample_.sightings[k - 1].group != sample_.sightings[k].group ||
          !Separation::clash(sample_.sightings[k - 1], sample_.sightings[k], true))
        continue;
      ++clashes;
      first = k;
    }
    const std::string whose =
        id.empty() ? "the rows"
                   : concatenate("the rows of one ", quoted_list(names_of(*sheet_, id)));
    const io::OptionValue same = option::id(id.empty() ? std::string{none} : list_of(*sheet_, id));
    if (clashes >= 3 && 5 * clashes > std::ssize(sample_.sightings))
      throw io::OptionError(
          sheet_->source(), ": ", whose, " repeat their times at other positions, as ",
          sheet_->place(sample_.sightings[first - 1].row), " and ",
          sheet_->place(sample_.sightings[first].row), " do, and ",
          std::round(100.0 * static_cast<double>(clashes) /
                     static_cast<double>(sample_.sightings.size())),
          "% of them would be lost. Name the individual with ", option::id,
          ", the whole time with ", option::time, ", or one tag with ", option::where,
          "; or to keep the first fix at each time, give ", same, " with an ", option::interval);
    if (!id_given && pugmark::detail::alternates(sample_.sightings))
      throw io::OptionError(
          sheet_->source(), ": ", whose,
          " leap to and fro, as those of several individuals would. Name the individual with ",
          option::id, ", or if there is only one, give ", same);
  }

 private:
  using Separation = pugmark::detail::Separation;
  using Sighting = pugmark::detail::Sighting;
  using IdName = io::detail::IdName;

  [[nodiscard]] bool timed() const { return sample_.timed(); }
  [[nodiscard]] bool placed() const { return sample_.placed(); }
  [[nodiscard]] bool is_taken(Index column) const {
    return std::ranges::count(taken_, column) + std::ranges::count(id, column) > 0;
  }
  [[nodiscard]] std::pair<IdName, Index> rank_of(Index column) const {
    return column == sheet_->file_column() ? std::pair<IdName, Index>{IdName::possible, 0}
                                           : io::detail::KeyName{sheet_->names()[column]}.as_id();
  }

  /// The columns that could label individuals, the likeliest names first.
  [[nodiscard]] Indices candidates() const {
    Indices columns;
    for (Index column = 0; column < std::ssize(sheet_->names()) && columns.size() < 200; ++column) {
      const io::detail::KeyName name{sheet_->names()[column]};
      if (is_taken(column) || name.is_temporal() || (name.is_track() && !id.empty())) continue;
      const Words values = io::detail::first_values(*sample_.cells, column);
      const auto measured = [](const std::string& cell) {
        return (cell.find_first_of(".,") != cell.npos && io::detail::spells_number(cell)) ||
               io::detail::spells_date(cell) || io::detail::clock_time(cell);
      };
      if (!values.empty() && (!io::detail::mostly(values, measured) ||
                              4 * std::set(values.begin(), values.end()).size() <= values.size()))
        columns.push_back(column);
    }
    std::ranges::stable_sort(columns, {}, [&](Index column) { return rank_of(column); });
    return columns;
  }

  /// Whether each label has one stretch of time, with a leap or a long gap to the next. That is the
  /// mark of individuals that were tracked one after another, or that a file without times lists in
  /// turn.
  [[nodiscard]] bool follows_in_turn(Index column, bool proposed) const {
    Numbers moves;
    Numbers waits;
    for (std::size_t k = 1; k < sample_.sightings.size(); ++k) {
      moves.push_back(sample_.sightings[k].spot.to(sample_.sightings[k - 1].spot));
      waits.push_back(sample_.sightings[k].time - sample_.sightings[k - 1].time);
    }
    using pugmark::detail::order_statistic;
    const double far = std::min(3 * order_statistic(moves, 0.9), 30 * order_statistic(moves, 0.75));
    const double late = 24 * order_statistic(waits, 0.5);
    const Labels own = sheet_->labels(column);
    std::vector<bool> seen(own.levels.size());
    Index changes = 0;
    Index breaks = 0;
    // A column of which the name says nothing must give each label a fair share of the rows.
    const std::size_t fewest =
        proposed ? 0 : std::max<std::size_t>(10, sample_.order.size() / own.levels.size() / 5);
    std::size_t start = 0;
    for (std::size_t k = 0; k < sample_.order.size(); ++k) {
      const auto code = own.codes[sample_.order[k]];
      if (code < 0) return false;
      if (k > 0 && code == own.codes[sample_.order[k - 1]]) continue;
      const bool within =
          k > 0 && labels.codes[sample_.order[k]] == labels.codes[sample_.order[k - 1]];
      if ((seen[code] && within) || (k > 0 && k - start < fewest)) return false;
      seen[code] = true;
      start = k;
      if (!within) continue;
      const Sighting before = sample_.at(sample_.order[k - 1], 0);
      const Sighting after = sample_.at(sample_.order[k], 0);
      const bool gap = timed() && after.time - before.time > late;
      ++changes;
      breaks += gap || before.spot.to(after.spot) > far ? 1 : 0;
    }
    // A name is believed unless the track runs straight on through every change.
    return changes > 0 && sample_.order.size() - start >= fewest &&
           (proposed ? breaks > 0 || !timed() || (!placed() && rank_of(column).second == 0)
                     : 10 * breaks >= 8 * changes);
  }

  /// Whether the file lists each label's events in turn, over the same times. Events keep no
  /// schedule that could tell individuals apart.
  [[nodiscard]] bool restarts_clock(const Labels& own) const {
    const auto& rows = sample_.sightings;
    std::vector<std::int32_t> last(own.levels.size() + 1, -1);
    std::vector<std::int32_t> first = last;
    Numbers waits;
    for (std::size_t k = 0; k < rows.size(); ++k) {
      const std::size_t code = own.codes[k] + 1;
      if (first[code] < 0) first[code] = rows[k].row;
      if (std::exchange(last[code], rows[k].row) > rows[k].row) return false;
      if (k > 0) waits.push_back(rows[k].time - rows[k - 1].time);
    }
    std::erase(first, -1);
    std::erase(last, -1);
    std::ranges::sort(first);
    std::ranges::sort(last);
    return std::equal(first.begin() + 1, first.end(), last.begin(), std::greater{}) &&
           is_missing(pugmark::detail::Cadence{waits}.interval);
  }

  /// Whether the labels could as well be day and night.
  [[nodiscard]] bool follows_the_hour(const Labels& own) const {
    std::map<int, std::int32_t> by_hour;
    for (std::size_t k = 0; k < sample_.sightings.size(); ++k) {
      if (by_hour
              .try_emplace(static_cast<int>(hour_of_day(sample_.sightings[k].time)), own.codes[k])
              .first->second != own.codes[k])
        return false;
    }
    return own.levels.size() == 2 && by_hour.size() <= 6 &&
           sample_.sightings.back().time - sample_.sightings.front().time > 2 * seconds_per_day;
  }

  /// The column whose labels make the best tracks, of those that separate individuals.
  [[nodiscard]] std::optional<Index> best_separator(IdName strength) const {
    std::optional<Index> best;
    double least = infinity;
    bool doubtful = false;
    const double merged =
        Separation{sample_.sightings, {{""}, RowList(sample_.sightings.size())}, placed()}
            .roughness();
    for (const Index column : candidates()) {
      const Labels own = sample_.cells->labels(column);
      if (own.levels.size() < 2 || 2 * own.levels.size() > sample_.sightings.size()) continue;
      const bool proposed = rank_of(column).first <= IdName::possible;
      const Separation parts{sample_.sightings, own, placed()};
      // An animal with two tags interleaves their schedules too.
      const bool by_time = timed() && (strength != IdName::animal || !placed()) &&
                           parts.interleaves_schedules() &&
                           ((proposed && strength != IdName::animal) || parts.resolves_clashes());
      const bool in_turn =
          parts.is_sequence()
              ? (id.empty() || names_bearer(column, strength)) && follows_in_turn(column, proposed)
              : id.empty() && timed() && !placed() && restarts_clock(own);
      // A telling name outweighs a small difference.
      const double roughness = parts.roughness() - (proposed ? 0.1 : 0);
      // The rows of one animal are never nearer for being further apart in time.
      const bool by_place = parts.undoes_zigzags() ||
                            (timed() && parts.interleaves_schedules() &&
                             parts.roughness() < merged - 0.2 && strength != IdName::animal);
      if (!(by_time || in_turn || by_place) || roughness >= least) continue;
      best = column;
      least = roughness;
      doubtful = !by_time && !in_turn && !proposed && timed() && follows_the_hour(own);
    }
    if (doubtful) refuse_doubt(*best);
    return best;
  }

  /// Moves to a column that separates the individuals which the id merges, if there is one. If that
  /// leads back to an earlier id, it takes both to name an individual, as a site and a number may.
  bool refine(Indices& earlier) {
    const IdName strength = id.empty() ? IdName::silent : rank_of(id.front()).first;
    const auto best = best_separator(strength);
    if (!best) return false;
    if (strength == IdName::animal) {
      const Labels own = sheet_->labels(*best);
      if (std::ranges::max(pugmark::detail::paired_codes(labels.codes, own.codes)) >=
          std::ssize(own.levels))
        refuse_doubt(*best);
    }
    Indices columns = std::ranges::count(earlier, *best) > 0 ? id : Indices{};
    columns.push_back(*best);
    earlier.insert(earlier.end(), id.begin(), id.end());
    take(std::move(columns));
    return true;
  }

  /// Whether a column such as `deer_id` may name the animals that wore the id's tags.
  [[nodiscard]] bool names_bearer(Index column, IdName strength) const {
    return strength == IdName::tag && column != sheet_->file_column() &&
           rank_of(column) == std::pair<IdName, Index>{IdName::possible, 0};
  }

  [[noreturn]] void refuse_doubt(Index column) const {
    Indices with = id;
    with.push_back(column);
    throw io::OptionError(
        sheet_->source(), ": the values of '", sheet_->names()[column],
        "' part the rows as those of different individuals would. If they are, give ",
        option::id(list_of(*sheet_, with)), "; if not, ",
        option::id(id.empty() ? std::string{none} : list_of(*sheet_, id)));
  }

  /// A file of one individual may still name it.
  void take_lone_label() {
    for (Index column = 0; column < std::ssize(sheet_->names()); ++column) {
      const bool generic =
          io::detail::ColumnName{sheet_->names()[column]}.is({"no", "nr", "num", "number"});
      if (generic || is_taken(column) || rank_of(column).first != IdName::possible ||
          sample_.cells->labels(column).levels.size() != 1)
        continue;
      const Labels own = sheet_->labels(column);
      if (own.levels.size() == 1 && std::ranges::min(own.codes) == 0) return take({column});
    }
  }

  const io::Sheet* sheet_;
  Indices taken_;
  Sample sample_;
};

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
