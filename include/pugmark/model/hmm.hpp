#pragma once

#include <pugmark/detail/model/typed_access.hpp>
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

/// A Model composed from policies, which it keeps. The compiler checks them and their composition,
/// and builds the loops over rows for exactly these families and this state count. With an int for
/// the count, and Streams, Transition and Initial for the policies, all is chosen at run time.
template <int States, class EmissionPolicy, class Chain = Homogeneous,
          class InitialPolicy = EstimatedInitial>
class Hmm : public Model {
  static_assert(!(detail::chain_has_dwell<Chain> && States == 1),
                "dwell times need two or more states");
  static_assert(!(detail::chain_has_dwell<Chain> && detail::chain_is_periodic<Chain> &&
                  std::same_as<InitialPolicy, StationaryInitial>),
                "with dwell times and periodic terms, the start cannot be stationary");
  static_assert(std::constructible_from<Initial, InitialPolicy>,
                "the last policy must be EstimatedInitial, FixedInitial or StationaryInitial");

 public:
  using Emission = EmissionPolicy;

  Hmm(detail::StateCount<States> /*count*/, const EmissionPolicy& emission, const Chain& chain = {},
      const InitialPolicy& initial = {})
      : Hmm(States, detail::recursions<States>(), {emission, chain, initial}) {
    static_assert(States >= 1 && States <= max_states, "a model has 1 to 64 states");
  }

  Hmm(int count, const EmissionPolicy& emission, const Chain& chain = {},
      const InitialPolicy& initial = {})
    requires(States == detail::dynamic_states)
      : Hmm(count, detail::recursions_for(count), {emission, chain, initial}) {}

  /// The policies as they were composed. Later calls such as set_groups() change only the Model.
  [[nodiscard]] const EmissionPolicy& emission() const { return policies_->emission; }
  [[nodiscard]] const Chain& chain() const { return policies_->chain; }
  [[nodiscard]] const InitialPolicy& initial() const { return policies_->initial; }

  /// The family of stream K, before any rounding. That of any dwell times follows the streams.
  template <std::size_t K>
  [[nodiscard]] const auto& family() const {
    const auto all =
        std::tuple_cat(detail::families_of(emission()), detail::dwell_family_of(chain()));
    static_assert(K < std::tuple_size_v<decltype(all)>, "the model has no stream of this index");
    return std::get<K>(all);
  }

  /// One state's parameters, as that family's own functions take them.
  template <std::size_t K>
  [[nodiscard]] auto values_of(int state) const {
    detail::expect_index("state", state, states());
    ValuesOf<std::remove_cvref_t<decltype(family<K>())>> own{};
    std::copy_n(values(K, state), own.size(), own.begin());
    return own;
  }

  using Model::get;
  using Model::logits;
  using Model::set;

  /// A parameter in each state: an array, or with a count that is chosen at run time, a Vector.
  template <std::size_t K, detail::Literal Name>
  [[nodiscard]] auto get() const {
    Vector all = get(column_with<K, Name>(), Name.view());
    if constexpr (States == detail::dynamic_states) {
      return all;
    } else {
      Values<States> result{};
      std::copy_n(all.data(), States, result.begin());
      return result;
    }
  }

  template <std::size_t K, detail::Literal Name>
  void set(std::convertible_to<double> auto... each) {
    static_assert(
        States == detail::dynamic_states || sizeof...(each) == States || sizeof...(each) == 1,
        "give one value for each state, or one for all");
    set(column_with<K, Name>(), Name.view(), {static_cast<double>(each)...});
  }

  template <int From, int To>
  [[nodiscard]] Vector logits(int group = 0) const {
    static_assert(
        From >= 0 && To >= 0 && (States == detail::dynamic_states || std::max(From, To) < States),
        "the model has no state of this index");
    return logits(From, To, group);
  }

 private:
  struct Policies {
    EmissionPolicy emission;
    Chain chain;
    InitialPolicy initial;
  };

  Hmm(int count, const detail::Recursions& compiled, const Policies& given)
      : Model(count, compiled, streams_of(given.emission), Transition{given.chain},
              Initial{given.initial}),
        policies_(std::make_shared<const Policies>(given)) {}

  template <std::size_t K, detail::Literal Name>
  [[nodiscard]] const auto& column_with() const {
    detail::check_parameter<std::remove_cvref_t<decltype(family<K>())>, Name>();
    return family<K>().column;
  }

  // Shared, so that a model can be copied and assigned whether or not its policies can.
  std::shared_ptr<const Policies> policies_;
};

template <class... Policies>
Hmm(int, Policies...) -> Hmm<detail::dynamic_states, Policies...>;

template <class M>
concept AnyModel = std::derived_from<M, Model>;

}  // namespace pugmark::inline PUGMARK_ISA
