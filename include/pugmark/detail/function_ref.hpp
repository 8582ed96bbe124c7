#pragma once

#include <pugmark/numeric/instruction_set.hpp>

namespace pugmark::detail {

template <class Signature>
class FunctionRef;

/// A callable that outlives this view of it, like C++26's std::function_ref. Unlike a template or a
/// std::function, it adds next to nothing to a program's build, and never allocates.
template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
 public:
  template <class Callable>
  FunctionRef(const Callable& callable)  // NOLINT(*-explicit-*): a view of its argument
      : callable_(&callable), call_([](const void* own, Arguments... arguments) -> Result {
          return (*static_cast<const Callable*>(own))(arguments...);
        }) {}

  Result operator()(Arguments... arguments) const { return call_(callable_, arguments...); }

 private:
  const void* callable_;
  Result (*call_)(const void*, Arguments...);
};

}  // namespace pugmark::detail
