#pragma once

#include "call.hpp"

#include <pugmark/study/plan.hpp>

// Each is a few calls of the study layer. bindings/README.md says what they take and send.

namespace core {

void read_table(Call& call);
void prepare(Call& call);
void locate(Call& call);
void dives(Call& call);
void dive_states(Call& call);
study::Plan plan_in(Call& call, study::Specification specification);

void fit(Call& call);
void select(Call& call);
void read_model(Call& call);
void write_model(Call& call);

void decode(Call& call);
void forecast(Call& call);
void simulate(Call& call);
void report(Call& call);

void intervals(Call& call);
void curves(Call& call);
void residuals(Call& call);
void check(Call& call);
void bootstrap(Call& call);
void percentiles(Call& call);
void compare(Call& call);
void separately(Call& call);

}  // namespace core
