#pragma once

#include <pugmark/emission/joint.hpp>
#include <pugmark/model/model.hpp>
#include <pugmark/terms/homogeneous.hpp>

#include <concepts>

namespace pugmark::inline PUGMARK_ISA {

namespace detail {

template <int Count>
struct StateCount {};

}  // namespace detail

/// A state count that is fixed at compile time.
template <int Count>
inline constexpr detail::StateCount<Count> states{};

/// A Model composed from policies. The compiler checks them, and builds the loops over rows for
/// exactly these families and this state count. With an int for the count, and Streams, Transition
/// and Initial for the policies, everything is chosen at run time.
template <int States, class EmissionPolicy, class TransitionPolicy = Homogeneous,
          class InitialPolicy = EstimatedInitial>
class Hmm : public Model {
 public:
  using Emission = EmissionPolicy;

  Hmm(detail::StateCount<States> /*count*/, const EmissionPolicy& emission,
      const TransitionPolicy& transition = {}, const InitialPolicy& initial = {})
      : Model(States, pugmark::detail::recursions<States>(), streams_of(emission),
              Transition{transition}, Initial{initial}) {
    static_assert(States >= 1 && States <= detail::max_states, "a model has 1 to 64 states");
  }

  Hmm(int count, const EmissionPolicy& emission, const TransitionPolicy& transition = {},
      const InitialPolicy& initial = {})
    requires(States == detail::dynamic_states)
      : Model(count, detail::recursions_for(count), streams_of(emission), Transition{transition},
              Initial{initial}) {}
};

template <class... Policies>
Hmm(int, Policies...) -> Hmm<detail::dynamic_states, Policies...>;

template <class M>
concept AnyModel = std::derived_from<M, Model>;

}  // namespace pugmark::inline PUGMARK_ISA
