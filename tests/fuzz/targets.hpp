#pragma once

#include <pugmark/core.hpp>
#include <pugmark/detail/io/key_names.hpp>
#include <pugmark/detail/io/position_columns.hpp>
#include <pugmark/detail/io/time_columns.hpp>
#include <pugmark/io/io.hpp>
#include <pugmark/io/model_file.hpp>

#include <map>
#include <stdexcept>
#include <string>

// What the parsers must do with any text: refuse it with an InputError, or give something sound.

namespace fuzz {

using namespace pugmark;

inline void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

/// Runs a step that may refuse its input.
template <class Step>
void attempt(Step step) try {
  step();
} catch (const InputError& refusal) {
  require(*refusal.what() != '\0', "a refusal has no message");
}

inline void table(const std::string& text) {
  attempt([&] {
    io::detail::Decoder decode{"UTF-8", "text"};
    const io::Sheet sheet{decode(text), "text"};
    for (Index column = 0; column < std::min<Index>(std::ssize(sheet.names()), 8); ++column) {
      require(std::ssize(sheet.labels(column).codes) == sheet.rows(), "a column lost rows");
      attempt([&] {
        require(std::ssize(io::detail::numbers_or_hours(sheet, column)) == sheet.rows(),
                "a column lost rows");
      });
    }
    io::detail::named_id(sheet);
    io::detail::position_candidates(sheet);
    for (const auto& choice : io::detail::TimeFinder{sheet, {}}.find())
      io::read_times(sheet, choice.columns);
  });
}

inline void timestamps(const std::string& text) {
  attempt([&] { io::parse_duration(text); });
  attempt([&] {
    const io::Sheet sheet{"date;clock\n" + text, "text"};
    for (const std::vector<Index>& columns : {std::vector<Index>{0}, {0, 1}}) {
      const io::Times times = io::read_times(sheet, columns);
      for (const double seconds : times.seconds) {
        require(!std::isinf(seconds), "a time is infinite");
        if (!times.calendar || is_missing(seconds)) continue;
        const auto again = io::detail::Moment::parse(timestamp_text(seconds));
        require(again && std::abs(again->time(io::DateOrder::ymd) - seconds) < 0.01,
                "a time does not read back");
      }
    }
  });
}

inline void terms(const std::string& text) {
  const io::Vocabulary vocabulary{.levels =
                                      [](const std::string& column, bool forced) {
                                        return forced || column == "habitat" ? Names{"fen", "wood"}
                                                                             : Names{};
                                      },
                                  .range = [](const std::string&) { return std::array{0.0, 1.0}; }};
  attempt([&] { io::parse_effect(text, vocabulary); });
  attempt([&] {
    const Transition transition = io::parse_transition(text, vocabulary);
    // A model file holds the formula, so it must read back.
    Names again;
    attempt([&] { again = io::parse_transition(transition.formula(), vocabulary).terms(); });
    require(again == transition.terms(), "a formula does not read back");
    static_cast<void>(transition.basis(Matrix::Ones(std::ssize(transition.covariates()), 1),
                                       [](Index) { return "here"; }));
  });
}

inline void model_file(const std::string& text) {
  attempt([&] {
    const Model model = io::parse_model(text, "text").model;
    const std::string saved = io::json_text(io::to_json(model));
    std::string again;
    attempt([&] { again = io::json_text(io::to_json(io::parse_model(saved, "text").model)); });
    require(again == saved, "a model does not read back");
  });
}

inline const std::map<std::string, void (*)(const std::string&)>& targets() {
  static const std::map<std::string, void (*)(const std::string&)> all{
      {"table", table}, {"timestamps", timestamps}, {"terms", terms}, {"model_file", model_file}};
  return all;
}

}  // namespace fuzz
