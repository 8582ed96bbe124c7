// The two functions that the library exports.

#include "calls.hpp"

#include <map>
#include <new>

namespace core {

namespace {

void dispatch(std::string_view name, Call& call) try {
  static const std::map<std::string_view, void (*)(Call&)> calls{{"read_table", read_table},
                                                                 {"prepare", prepare},
                                                                 {"locate", locate},
                                                                 {"dives", dives},
                                                                 {"dive_states", dive_states},
                                                                 {"fit", fit},
                                                                 {"select", select},
                                                                 {"read_model", read_model},
                                                                 {"write_model", write_model},
                                                                 {"decode", decode},
                                                                 {"forecast", forecast},
                                                                 {"simulate", simulate},
                                                                 {"report", report},
                                                                 {"intervals", intervals},
                                                                 {"curves", curves},
                                                                 {"residuals", residuals},
                                                                 {"check", check},
                                                                 {"bootstrap", bootstrap},
                                                                 {"percentiles", percentiles},
                                                                 {"compare", compare},
                                                                 {"separately", separately}};
  calls.at(name)(call);
  call.send("done", {});
} catch (const io::OptionError& error) {
  call.fail("input", error.message.text(call.spelling()), error.message.option());
} catch (const Unsound& error) {
  call.fail("fit", error.what());
} catch (const InputError& error) {
  call.fail("input", error.what());
} catch (const std::bad_alloc&) {
  call.fail("system", "out of memory; take fewer rows, or a smaller model");
} catch (const std::exception& error) {
  call.fail("system", error.what());
}

}  // namespace

}  // namespace core

extern "C" {

[[gnu::visibility("default")]] pugmark_caller pugmark_call;

void pugmark_call(const char* name, int64_t table_count, const pugmark_table* tables,
                  pugmark_receiver* receive, void* context) try {
  core::Call call{{tables, static_cast<std::size_t>(table_count)}, receive, context};
  core::dispatch(name, call);
  // NOLINTNEXTLINE(bugprone-empty-catch): the lack of "done" tells the caller that it failed
} catch (const std::exception&) {
}

/// The name of the best build for this processor. A package asks that of the one that runs on any.
[[gnu::visibility("default")]] void pugmark_best_build(const char** name) {
  *name = "pugmark_core";
#ifdef PUGMARK_EVERY_X86
  const auto has_v3 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                      __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  const auto has_v4 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512cd");
  if (has_v3) *name = has_v4 ? "pugmark_core_avx512" : "pugmark_core_avx2";
#endif
}
}
