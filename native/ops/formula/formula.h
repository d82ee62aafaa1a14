// A formula and its bindings. It is checked against them, and compiled, when it runs.
#pragma once

#include "base/random.h"
#include "ops/formula/scope.h"

typedef struct Formula Formula;

// A name that the formula does not bind is looked up in `scope`, which may be NULL.
Formula *formula_parse(Device *device, Scope *scope, const char *text, Error *error);
void formula_release(Formula *formula);

Device *formula_device(const Formula *formula);

// These three take effect at once, so their call is UNRECORDED.
bool formula_bind(const Call *call, Formula *formula, const char *name, Bound given);
void formula_set_boundary(const Call *call, Formula *formula, Boundary boundary);
void formula_set_shape(const Call *call, Formula *formula, Shape shape);

bool formula_set_random(Call *call, const Formula *formula, RandomState position);
// Gives zeros for a formula that draws no random numbers.
bool formula_get_random(Call *call, const Formula *formula, RandomState *position);
bool formula_run(Call *call, Formula *formula);
