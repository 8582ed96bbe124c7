#pragma once

#include <pugmark/emission/bernoulli.hpp>
#include <pugmark/emission/beta.hpp>
#include <pugmark/emission/exponential.hpp>
#include <pugmark/emission/gamma.hpp>
#include <pugmark/emission/joint.hpp>
#include <pugmark/emission/lognormal.hpp>
#include <pugmark/emission/poisson.hpp>
#include <pugmark/emission/von_mises.hpp>
#include <pugmark/emission/weibull.hpp>
#include <pugmark/emission/wrapped_cauchy.hpp>
#include <pugmark/emission/zero_inflated.hpp>

#include <array>
#include <memory>
#include <string>
#include <tuple>

namespace pugmark {

using BuiltInFamilies = std::tuple<Gamma, LogNormal, Weibull, Exponential, VonMises, WrappedCauchy,
                                   Normal, Beta, Poisson, Bernoulli>;

/// A stream whose family is chosen at run time, with a mass at zero if asked.
template <class Families = BuiltInFamilies>
std::shared_ptr<const Stream> stream_by_name(const std::string& column, const std::string& family,
                                             bool zero_mass) {
  std::shared_ptr<const Stream> stream;
  std::vector<std::string_view> names;
  const auto offer = [&]<class F>(const F& /*type*/) {
    names.push_back(F::name);
    if (F::name != family) return;
    if (!zero_mass) {
      stream = streams_of(F{column}).front();
    } else if constexpr (F::support == Support::positive) {
      stream = streams_of(ZeroInflated{F{column}}).front();
    } else {
      throw InputError("stream '", column, "': the ", family, " family takes no zero mass");
    }
  };
  std::apply([&](const auto&... type) { (offer(type), ...); }, Families{});
  if (!stream)
    throw InputError("stream '", column, "': there is no family '", family, "'; there are ",
                     quoted_list(names));
  return stream;
}

#ifdef PUGMARK_COMPILED
extern template std::shared_ptr<const Stream> stream_by_name(const std::string&, const std::string&,
                                                             bool);
#endif

}  // namespace pugmark
