#pragma once

#include <pugmark/emission/families.hpp>

#include <memory>
#include <string>
#include <tuple>
#include <vector>

namespace pugmark::detail {

/// The families that take a column and nothing else.
using PlainFamilies =
    std::tuple<Gamma, LogNormal, Weibull, Exponential, VonMises, WrappedCauchy, Normal, StudentT,
               Beta, InflatedBeta, Poisson, NegativeBinomial, Bernoulli>;

/// A stream as a command line or a model file names it.
struct StreamChoice {
  std::vector<std::string> columns;
  std::string family;
  bool zero_mass = false;
  double unit = 0;  ///< to round to
  double trials = missing;
  std::string trials_column{};
  std::vector<std::string> levels{};
};

/// A template only so that a build can compile every family once.
template <class Families = PlainFamilies>
std::shared_ptr<const Stream> stream_by_name(const StreamChoice& choice) {
  const std::string& family = choice.family;
  const std::string& column = choice.columns.at(0);
  Streams made;
  std::vector<std::string_view> names;
  const auto offer = [&](std::string_view name, auto make) {
    names.push_back(name);
    if (name == family) made = make();
  };
  const auto offer_plain = [&]<class F>(const F& /*type*/) {
    offer(F::name, [&] {
      if constexpr (F::support == Support::positive) {
        if (choice.zero_mass) return streams_of(ZeroInflated{F{column}});
      }
      return streams_of(F{column});
    });
  };
  std::apply([&](const auto&... type) { (offer_plain(type), ...); }, Families{});
  offer(Binomial::name, [&] {
    if (!choice.trials_column.empty()) return streams_of(Binomial{column, choice.trials_column});
    if (!is_missing(choice.trials)) return streams_of(Binomial{column, choice.trials});
    throw InputError("stream '", column,
                     "': give the trials, as in binomial(10) or binomial(COLUMN)");
  });
  offer("categorical", [&] { return streams_of(Categorical{column, choice.levels}); });
  offer("multivariate_normal", [&] { return streams_of(MultivariateNormal{choice.columns}); });
  if (made.empty())
    throw InputError("stream '", column, "': there is no family '", family, "'; there are ",
                     quoted_list(names));
  return (choice.unit == 0 ? made : streams_of(Rounded{made, choice.unit})).front();
}

#ifdef PUGMARK_COMPILED
extern template std::shared_ptr<const Stream> stream_by_name(const StreamChoice&);
#endif

}  // namespace pugmark::detail
