#pragma once

#include <pugmark/detail/emission/family_stream.hpp>

#include <memory>
#include <tuple>
#include <utility>

namespace pugmark::inline PUGMARK_ISA {

/// The emission policy of a model that is chosen at run time.
using Streams = detail::Streams;

/// Several streams, independent of each other given the state.
template <class... Parts>
struct Joint {
  static_assert(sizeof...(Parts) > 0, "a model needs at least one stream");

  std::tuple<Parts...> parts;

  explicit Joint(Parts... given) : parts(std::move(given)...) {}
};

/// An emission policy is a Family, a Joint of emission policies, or anything else with an overload
/// of this function.
template <class F>
Streams streams_of(const F& family) {
  if constexpr (detail::check_family<F>())
    return {std::make_shared<const detail::FamilyStream<F>>(family)};
  return {};
}

inline Streams streams_of(const Streams& streams) { return streams; }

template <class... Parts>
Streams streams_of(const Joint<Parts...>& joint) {
  Streams all;
  const auto add = [&](const Streams& more) { all.insert(all.end(), more.begin(), more.end()); };
  std::apply([&](const auto&... part) { (add(streams_of(part)), ...); }, joint.parts);
  return all;
}

namespace detail {

/// Whether every family in an emission policy can be sampled. Streams find out at run time.
template <class Emission>
inline constexpr bool can_sample = detail::HasSampler<Emission> || std::same_as<Emission, Streams>;
template <class... Parts>
inline constexpr bool can_sample<Joint<Parts...>> = (can_sample<Parts> && ...);

}  // namespace detail

}  // namespace pugmark::inline PUGMARK_ISA
