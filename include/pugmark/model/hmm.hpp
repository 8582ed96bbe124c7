#pragma once

#include <pugmark/emission/joint.hpp>
#include <pugmark/model/model.hpp>
#include <pugmark/transition/homogeneous.hpp>

#include <concepts>

namespace pugmark {

template <int Count>
struct StateCount {};

/// A state count that is fixed at compile time.
template <int Count>
inline constexpr StateCount<Count> states{};

/// A Model composed from policies. The compiler checks them, and builds the loops over rows for
/// exactly these families and this state count. With an int for the count, and Streams, Transition
/// and Initial for the policies, everything is chosen at run time.
template <int States, class EmissionPolicy, class TransitionPolicy = Homogeneous,
          class InitialPolicy = EstimatedInitial>
class Hmm : public Model {
 public:
  using Emission = EmissionPolicy;

  Hmm(StateCount<States> /*count*/, const EmissionPolicy& emission,
      const TransitionPolicy& transition = {}, const InitialPolicy& initial = {})
      : Model(States, pugmark::recursions<States>(), streams_of(emission), Transition{transition},
              Initial{initial}) {
    static_assert(States >= 1 && States <= max_states, "a model has 1 to 64 states");
  }

  Hmm(int count, const EmissionPolicy& emission, const TransitionPolicy& transition = {},
      const InitialPolicy& initial = {})
    requires(States == dynamic_states)
      : Model(count, recursions_for(count), streams_of(emission), Transition{transition},
              Initial{initial}) {}
};

template <class... Policies>
Hmm(int, Policies...) -> Hmm<dynamic_states, Policies...>;

template <class M>
concept AnyModel = std::derived_from<M, Model>;

}  // namespace pugmark
