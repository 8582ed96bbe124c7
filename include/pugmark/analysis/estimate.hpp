#pragma once

#include <pugmark/model/model.hpp>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

/// A value with its standard error and interval. An angle's interval wraps, and runs anticlockwise
/// from `lower` to `upper`.
struct Estimate {
  /// Why there is no standard error, if there is none.
  enum class Note : std::uint8_t { none, fixed, boundary, not_identified };

  double value = missing;
  double standard_error = missing;
  double lower = missing;
  double upper = missing;
  Note note = Note::none;
  /// If it is pooled over imputations, the share of its variance that lies between them.
  double location_share = missing;
};

using pugmark::to_text;

inline std::string_view to_text(Estimate::Note note) {
  constexpr std::array<std::string_view, 4> texts{"", "fixed", "on a boundary", "not identified"};
  return texts[static_cast<int>(note)];
}

/// One of a model's parameters, as tables list them. Indices count from 0, and are -1 where they
/// do not apply.
struct NamedParameter : Estimate {
  enum class Part : std::uint8_t { emission, transition, initial, group };

  Part part = Part::emission;
  std::string stream{};
  std::string name{};  ///< of the parameter or term
  int state = -1;
  int to = -1;
  int group = -1;
  Link link = Link::identity;
  std::string predictor{};  ///< what a transition's coefficient is of, such as "logit"

  /// Such as "step mean, state 1" or "logit 1 -> 2, cos".
  [[nodiscard]] std::string label() const {
    const std::string suffix = group < 0 ? "" : concatenate(", group ", group + 1);
    if (part == Part::transition)
      return concatenate(predictor, " ", state + 1, " -> ", to + 1, ", ", name, suffix);
    return concatenate(stream, stream.empty() ? "" : " ", name,
                       state < 0 ? "" : concatenate(", state ", state + 1), suffix);
  }
};

namespace detail {

/// Calls `visit(value, is_fixed, describe)` for each parameter, where `describe()` names it.
template <class Visit>
void each_transition_parameter(const Model& model, bool with_smooths, Visit visit) {
  const Names& terms = model.transition().terms();
  for (int group = 0; const Matrix& logits : model.parameters().logits) {
    for (int column = 0; column < logits.cols(); ++column) {
      const int from = column / model.states();
      const int to = column % model.states();
      for (Index k = 0; k < logits.rows() && model.has_coefficients(from, to, group); ++k) {
        const bool impossible = is_impossible(logits(k, column));
        if (model.transition().is_penalised(k) && !with_smooths) continue;
        visit(impossible ? -infinity : logits(k, column),
              impossible || model.is_forbidden(column, group), [&] {
                return NamedParameter{{},
                                      NamedParameter::Part::transition,
                                      "",
                                      terms[k],
                                      from,
                                      to,
                                      model.groups() > 1 ? group : -1,
                                      Link::identity,
                                      model.transition().rule().about.predictor};
              });
      }
    }
    ++group;
  }
}

template <class Visit>
void each_emission_parameter(const Model& model, bool with_smooths, Visit visit) {
  const auto each_state = [&](const std::string& column, const std::string& name, Link link,
                              Index row, auto value) {
    for (int state = 0; state < model.states(); ++state) {
      visit(value(state), row >= 0 && model.is_fixed(row, state), [&] {
        return NamedParameter{{},  NamedParameter::Part::emission, column, name, state, -1, -1,
                              link};
      });
    }
  };
  const Layout& layout = model.layout();
  for (Index part = 0; part < layout.parts(); ++part) {
    for (Index row = layout.part(part).first; row < layout.part(part).end(); ++row) {
      const auto holds_row = [&](const auto& smooth) {
        return row >= smooth.rows.first && row < smooth.rows.end();
      };
      if (!with_smooths && std::ranges::any_of(layout.smooths(), holds_row)) continue;
      const Layout::Row& own = layout.rows()[row];
      each_state(own.column, own.name, own.link, row,
                 [&](int state) { return model.parameters().emission(row, state); });
    }
    const Stream& stream =
        part < std::ssize(model.streams()) ? *model.streams()[part] : *layout.dwell();
    for (double level = 0; const std::string& name : stream.about.levels) {
      each_state(stream.about.column, concatenate("probability of ", name), Link::logit, -1,
                 [&](int state) {
                   return std::exp(stream.log_density(level, model.values(part, state)));
                 });
      ++level;
    }
  }
}

template <class Visit>
void each_parameter(const Model& model, bool with_smooths, Visit visit) {
  using Part = NamedParameter::Part;
  const Parameters& values = model.parameters();
  each_emission_parameter(model, with_smooths, visit);
  each_transition_parameter(model, with_smooths, visit);
  const bool has_initial = model.initial_kind() != Initial::Kind::stationary && model.states() > 1;
  for (int state = 0; state < model.states() && has_initial; ++state) {
    visit(values.initial[state], model.initial_kind() == Initial::Kind::fixed, [&] {
      return NamedParameter{{}, Part::initial, "", "initial probability", state, -1,
                            -1, Link::logit};
    });
  }
  for (int group = 0; group < model.groups() && model.groups() > 1; ++group) {
    visit(values.group_weights[group], false, [&] {
      return NamedParameter{{}, Part::group, "", "weight", -1, -1, group, Link::logit};
    });
  }
}

}  // namespace detail

/// Every parameter with its value: emissions, transition logits, initial and group probabilities.
/// A smooth's penalised coefficients are left out unless asked for.
inline std::vector<NamedParameter> named_parameters(const Model& model, bool with_smooths = false) {
  std::vector<NamedParameter> list;
  detail::each_parameter(model, with_smooths, [&](double value, bool fixed, auto describe) {
    list.push_back(describe());
    list.back().value = value;
    list.back().note = fixed ? Estimate::Note::fixed : Estimate::Note::none;
  });
  return list;
}

/// Their values alone, in the same order.
inline Vector parameter_values(const Model& model, bool with_smooths = false) {
  Numbers values;
  detail::each_parameter(model, with_smooths, [&](double value, bool /*fixed*/, auto /*describe*/) {
    values.push_back(value);
  });
  return detail::to_vector(values);
}

}  // namespace pugmark::inline PUGMARK_ISA
