#pragma once

#include <pugmark/chain/logit.hpp>
#include <pugmark/chain/policy.hpp>
#include <pugmark/detail/chain/differentiated_rule.hpp>
#include <pugmark/detail/simd/recursions.hpp>
#include <pugmark/emission/joint.hpp>

#include <memory>
#include <string>

namespace pugmark::inline PUGMARK_ISA {

/// Any chain policy, or any terms under a Logit, with the types erased. It is the Formula that the
/// predictors are linear in, with all that the chain makes of them.
class Transition : public detail::Formula {
 public:
  Transition() : rule_(Logit<>::rule()) {}

  template <class Policy>
  explicit Transition(const Policy& policy) : Transition() {
    take(policy);
  }

  [[nodiscard]] const detail::Rule& rule() const { return *rule_; }
  [[nodiscard]] int groups() const { return groups_; }
  void set_groups(int count) { groups_ = count; }
  [[nodiscard]] bool memoryless() const { return rule_->about.memoryless; }

  [[nodiscard]] bool is_continuous() const { return rule_->about.rates; }

  /// The family of a bout's rows after its first, or null.
  [[nodiscard]] const std::shared_ptr<const detail::Stream>& dwell() const { return dwell_; }

  /// Whether the next state depends on nothing before the current one, so that products of the
  /// transition matrices describe the chain.
  [[nodiscard]] bool is_markov() const { return !dwell_; }

  /// The recursions that it needs, if the ordinary ones will not do; else null.
  [[nodiscard]] const detail::Recursions* recursions() const { return recursions_; }

  /// Whether, given the same terms, it can do all that `smaller` does.
  [[nodiscard]] bool generalises(const Transition& smaller) const {
    const auto& own = rule_->about;
    const auto& other = smaller.rule_->about;
    return (own.softmax ? other.softmax : !other.softmax && own.name == other.name) &&
           smaller.groups_ <= groups_ && (smaller.is_markov() || !is_markov()) &&
           (other.memoryless || !own.memoryless) && smaller.wait_column() == wait_column();
  }

  /// Such as "sinusoidal(hour)", or under another chain than the logit,
  /// "mixture(sinusoidal(hour))".
  [[nodiscard]] std::string formula() const {
    const std::string& name = rule_->about.name;
    if (rule_->about.is_logit()) return Formula::formula();
    return std::ssize(terms()) == 1 && covariates().empty()
               ? name
               : concatenate(name, "(", Formula::formula(), ")");
  }

  /// The formula, for a sum, an effect or another chain. Throws if that would drop a part of this
  /// chain.
  [[nodiscard]] const Formula& terms_alone() const {
    if (rule_->about.is_logit() && is_markov() && groups_ == 1) return *this;
    throw InputError("only terms can stand here, and ", formula(),
                     " comes with a chain; a mixture is for transitions, as are dwell times and "
                     "groups, and does not go with continuous time");
  }

  /// The same chain over other terms.
  [[nodiscard]] Transition with_terms(const Formula& terms) const {
    Transition other = *this;
    static_cast<Formula&>(other) = terms;
    other.set_wait_column(wait_column());
    return other;
  }

 private:
  void take(const Transition& other) { *this = other; }

  template <class Policy>
  void take(const Policy& policy) {
    if constexpr (detail::HasInner<Policy>) {
      take(policy.inner);
    } else if constexpr (!detail::LooksLikeChain<Policy> && !detail::HasRow<Policy>) {
      add(policy);
    } else if constexpr (detail::check_chain<Policy>()) {
      add(policy.terms);
      if constexpr (detail::HasElapsed<Policy>) set_wait_column(policy.elapsed);
      if constexpr (detail::HasRule<Policy>) {
        rule_ = policy.rule();
      } else {
        rule_ = std::make_shared<const detail::DifferentiatedRule<Policy>>(policy);
      }
    }
    if constexpr (ChainPolicy<Policy> && detail::HasDwell<Policy>) {
      dwell_ = streams_of(policy.dwell).at(0);
      recursions_ = &detail::semi_markov_recursions<std::void_t<Policy>>();
    }
    if constexpr (ChainPolicy<Policy> && detail::HasGroups<Policy>) groups_ = policy.groups;
  }

  std::shared_ptr<const detail::Rule> rule_;
  std::shared_ptr<const detail::Stream> dwell_;
  const detail::Recursions* recursions_ = nullptr;
  int groups_ = 1;
};

}  // namespace pugmark::inline PUGMARK_ISA
