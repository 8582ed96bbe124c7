#pragma once

#include <pugmark/detail/pass/observations.hpp>
#include <pugmark/detail/pass/timeline.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

// Under one parameter set, each row of a recursion waits for the last. So the tracks are laid end
// to end and cut into stretches, and each element of a Pack runs a stretch of its own.

namespace pugmark::detail {

/// The data of a Problem, interleaved so that a pack of rows holds one step of `pack_width`
/// stretches. Those make a sheet, which is short enough to stay in the cache.
class Weave {
 public:
  /// The class of a row that belongs to no track.
  static constexpr std::int32_t idle = std::numeric_limits<std::int32_t>::min();

  /// Its margins repeat the rows on either side of each stretch, in which the recursions forget
  /// how they began.
  struct Sheet {
    Range lead_in;
    Range body;
    Range lead_out;
    Range items;  ///< of the design
    /// The items that start a track or are idle. Each takes a matrix whose rows are all the same,
    /// the initial distribution at a start, so that the recursions need not know.
    RowList openings{};
  };

  /// Null for a model or data that stretches do not suit.
  static std::unique_ptr<const Weave> of(const Model& model, const Design& whole,
                                         const Observations& all, int threads) {
    const auto by_level = [](const Effect& effect) { return !effect.terms.levels().empty(); };
    if (model.groups() > 1 || !model.transition().is_markov() || !is_connected(model) ||
        std::ranges::any_of(model.layout().effects(), by_level) ||
        std::ssize(whole.moves) < 3 * forgetting_rows * pack_width)
      return nullptr;
    auto weave = std::make_unique<Weave>();
    weave->cut(whole, all, whole.per_row || !model.layout().effects().empty());
    // Stretches that are seldom in step would need more matrices than they save.
    if (!whole.per_row && 3 * weave->classes.size() > weave->rows.size()) return nullptr;
    parallel_for(2, weave->shares > 1 ? threads : 1, [&](Index part, int /*worker*/) {
      if (part == 0) weave->take_terms(whole);
      if (part == 1) weave->observations.emplace(all, weave->rows);
    });
    return weave;
  }

  std::vector<Sheet> sheets;
  Index shares = 1;  ///< equal runs of sheets, for threads
  RowList rows;      ///< the Problem's, or -1
  RowList moves;     ///< for each step, its pack of items
  RowList classes;   ///< for each item, its entry in Design::moves, or `idle`
  DesignTerms design;
  std::optional<Observations> observations;

 private:
  /// Observed rows. Fitted filters mostly forget their start to 1e-14 within a third of this.
  static constexpr Index forgetting_rows = 64;
  static constexpr Index most_steps = 2048;  // in a sheet's body

  /// Whether every state leads to every other in the end. If not, the chain never forgets.
  static bool is_connected(const Model& model) {
    const Index n = model.states();
    std::vector<std::uint64_t> reached(n);  // a bit for each state
    for (Index k = 0; k < n * n; ++k) {
      if (!model.is_forbidden(k % (n * model.parameters().origins()), 0))
        reached[k / n] |= std::uint64_t{1} << k % n;
    }
    for (Index via = 0; via < n; ++via) {
      for (std::uint64_t& own : reached) own |= (own >> via & 1U) != 0 ? reached[via] : 0;
    }
    return std::ranges::all_of(reached, [&](std::uint64_t own) { return std::popcount(own) == n; });
  }

  void cut(const Design& whole, const Observations& all, bool costly) {
    const Timeline line{whole};
    const Index size = std::ssize(line.rows);
    const auto divide_up = [](Index a, Index b) { return (a + b - 1) / b; };
    const Index least_rows = costly ? 8192 : 32768;  // worth starting a thread for
    shares = static_cast<Index>(
        std::bit_floor<std::size_t>(std::clamp<Index>(size / least_rows, 1, 32)));
    const Index count = shares * divide_up(size, shares * most_steps * pack_width);
    const Index steps = line.period * divide_up(size, count * pack_width * line.period);
    for (Index s = 0; s < count; ++s) {
      const auto place = [&](int lane) { return (s * pack_width + lane) * steps; };
      Index before = 1;
      Index after = 1;
      for (int lane = 0; lane < pack_width; ++lane) {
        before = std::max(before, margin(line, whole, all, place(lane) - 1, -1));
        after = std::max(after, margin(line, whole, all, place(lane) + steps, 1));
      }
      const Range lead_in{std::ssize(rows), before * pack_width};
      const Range body{lead_in.end(), steps * pack_width};
      for (Index step = -before; step < steps + after; ++step) {
        for (int lane = 0; lane < pack_width; ++lane) rows.push_back(line.at(place(lane) + step));
      }
      sheets.push_back({lead_in, body, {body.end(), after * pack_width}, {}});
      classify(whole, sheets.back());
    }
  }

  /// How far from a place, in one direction, there are enough observed rows or a track's end.
  static Index margin(const Timeline& line, const Design& whole, const Observations& all,
                      Index place, Index direction) {
    Index steps = 1;
    for (Index seen = 0; steps < 8 * forgetting_rows; ++steps, place += direction) {
      const std::int32_t row = line.at(place);
      if (row < 0 || whole.moves[row] < 0 || (all.has_value(row) && ++seen == forgetting_rows))
        break;
    }
    return steps;
  }

  /// Steps whose rows are of the same classes share a pack of matrices.
  void classify(const Design& whole, Sheet& sheet) {
    Matrix codes(pack_width, (sheet.lead_out.end() - sheet.lead_in.first) / pack_width);
    for (Index k = 0; k < codes.size(); ++k) {
      const std::int32_t row = rows[sheet.lead_in.first + k];
      codes(k) = row < 0 ? idle : whole.moves[row];
    }
    const Classes packs{codes, whole.per_row ? 0 : codes.cols()};
    sheet.items = {std::ssize(classes), packs.size() * pack_width};
    for (const std::int32_t pack : packs.of_column)
      moves.push_back(static_cast<std::int32_t>(sheet.items.first / pack_width) + pack);
    for (const std::int32_t step : packs.first_member) {
      for (const double code : column_of(codes, step)) {
        if (code < 0) sheet.openings.push_back(static_cast<std::int32_t>(classes.size()));
        classes.push_back(static_cast<std::int32_t>(code));
      }
    }
  }

  void take_terms(const Design& whole) {
    design = {Matrix::Zero(std::ssize(classes) + DesignTerms::padding, whole.terms.cols()),
              whole.overlaps, whole.places, whole.sampling_stride};
    for (Index k = 0; k < whole.terms.cols(); ++k) {
      for (Index item = 0; const std::int32_t own : classes)
        design.terms(item++, k) = whole.terms(std::max(own, 0), k);
    }
    if (whole.waits.empty()) return;
    for (const std::int32_t own : classes) design.waits.push_back(whole.waits[std::max(own, 0)]);
    design.waits.resize(design.terms.rows());
  }
};

}  // namespace pugmark::detail
