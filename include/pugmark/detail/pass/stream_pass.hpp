#pragma once

#include <pugmark/detail/pass/observations.hpp>

#include <algorithm>
#include <vector>

namespace pugmark::detail {

/// One stream's share of a pass: densities on the way forward, weighted statistics on the way back.
class StreamPass {
 public:
  StreamPass(const Model& model, std::size_t stream, const Matrix& features, Lanes lanes)
      : values(model.states() * model.layout().part(static_cast<Index>(stream)).size),
        sums(Index{model.states()} * model.streams()[stream]->about.statistics),
        stream_(model.streams()[stream].get()),
        features_(&features),
        lanes_(lanes),
        states_(model.states()),
        size_(std::ssize(values) / states_),
        common_(model.layout().common_rows(model.layout().part(static_cast<Index>(stream)))),
        coefficients_(Index{states_} * stream_->about.coefficients),
        scores_(states_ * score_size()) {}
  StreamPass(const StreamPass&) = delete;
  StreamPass& operator=(const StreamPass&) = delete;
  virtual ~StreamPass() = default;

  std::vector<Pack> values;  ///< each state's part of the parameters
  std::vector<Pack> sums;    ///< each state's statistics

  /// Works out what the family needs of `values`. Call it after they are loaded.
  virtual void begin() {
    for (int state = 0; state < states_; ++state)
      stream_->coefficients(&values[state * size_], coefficients_of(state));
  }
  virtual void add_log_densities(Range rows, Pack* table) {
    stream_->add_log_densities(block(rows), table);
    // Under one set a block is soon done, and long data comes from memory: ask for the next now.
    if (lanes_.many() || features_->rows() < rows.end() + 256 * longest_block) return;
    for (Index k = 0; k < features_->cols(); ++k) {
      for (Index row = rows.end(); row < rows.end() + rows.size; row += 8)
        __builtin_prefetch(&(*features_)(row, k));
    }
  }

  virtual void clear_sums(Information /*wanted*/) { std::ranges::fill(sums, Pack{}); }
  virtual void add_statistics(Range rows, const Pack* weights) {
    stream_->add_statistics(block(rows), weights, sums.data());
  }
  /// Leaves each set's sums and score in that set's element.
  virtual void finish() {
    lanes_.complete(sums);
    for (int state = 0; state < states_; ++state)
      stream_->score(&values[state * size_], sums_of(state), score(state));
  }

  /// The gradient on the link scales, then the lower triangle of the information of the rows that
  /// are not of a level, then by row the diagonal of those that are.
  Pack* score(int state) { return &scores_[state * score_size()]; }

 protected:
  [[nodiscard]] const Stream& stream() const { return *stream_; }
  [[nodiscard]] Lanes lanes() const { return lanes_; }
  [[nodiscard]] int states() const { return states_; }
  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] Index common() const { return common_; }
  [[nodiscard]] StreamBlock block(Range rows) const {
    return {lanes_, *features_, rows, states_, coefficients_.data()};
  }
  Pack* coefficients_of(int state) {
    return &coefficients_[Index{state} * stream_->about.coefficients];
  }
  Pack* sums_of(int state) { return &sums[Index{state} * stream_->about.statistics]; }
  std::vector<Pack>& scores() { return scores_; }

 private:
  [[nodiscard]] Index score_size() const {
    return size_ + triangle(common_) + (common_ < size_ ? size_ : 0);
  }

  const Stream* stream_;
  const Matrix* features_;
  Lanes lanes_;
  int states_;
  Index size_;
  Index common_;
  std::vector<Pack> coefficients_;
  std::vector<Pack> scores_;
};

/// For a costly stream whose values repeat: the family sees each value once per pass, and a row
/// only looks its density up and adds its weight to its value's.
class RepeatsPass final : public StreamPass {
 public:
  RepeatsPass(const Model& model, std::size_t stream, const Repeats& repeats, Lanes lanes)
      : StreamPass(model, stream, repeats.features, lanes),
        codes_(&repeats.codes),
        distinct_{0, repeats.features.rows() - pack_width},
        densities_(lanes, distinct_.size, model.states()),
        weights_(densities_) {}

  void begin() override {
    StreamPass::begin();
    densities_.fill(distinct_.size, 0);
    StreamPass::add_log_densities(distinct_, densities_.pack(0));
  }
  void add_log_densities(Range rows, Pack* table) override {
    each_entry(rows, table, densities_.pack(0), [](auto& row, const auto& value) { row += value; });
  }
  void clear_sums(Information information) override {
    StreamPass::clear_sums(information);
    weights_.fill(distinct_.size, 0);
  }
  void add_statistics(Range rows, const Pack* weights) override {
    each_entry(rows, weights, weights_.pack(0), [](const auto& row, auto& value) { value += row; });
  }
  void finish() override {
    StreamPass::add_statistics(distinct_, weights_.pack(0));
    StreamPass::finish();
  }

 private:
  /// Visits each state's entries for a row and for that row's value.
  template <class RowPack, class Visit>
  void each_entry(Range rows, RowPack* by_row, Pack* by_value, Visit visit) const {
    using Number = std::conditional_t<std::is_const_v<RowPack>, const double, double>;
    const Index n = states();
    const bool many = lanes().many();
    const std::int32_t* codes = &(*codes_)[rows.first];
    for (Index t = 0; t < rows.size; ++t) {
      if (codes[t] < 0) continue;
      if (many) {
        for (Index j = 0; j < n; ++j) visit(by_row[t * n + j], by_value[codes[t] * n + j]);
        continue;
      }
      auto* const row = reinterpret_cast<Number*>(by_row) + PackTable::row_offset(false, t, n);
      auto* const value =
          reinterpret_cast<double*>(by_value) + PackTable::row_offset(false, codes[t], n);
      for (Index j = 0; j < n; ++j) visit(row[j * pack_width], value[j * pack_width]);
    }
  }

  const RowList* codes_;
  Range distinct_;
  PackTable densities_;
  PackTable weights_;
};

}  // namespace pugmark::detail
