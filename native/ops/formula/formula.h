// A formula and its bindings. It is checked against them, and compiled, when it runs.
#pragma once

#include "runtime/array.h"

typedef struct Formula Formula;

Formula *formula_parse(Device *device, const char *text, Error *error);
void formula_release(Formula *formula);

Device *formula_device(const Formula *formula);

// These two take effect at once. With no array, binds `value`.
bool formula_bind(Formula *formula, const char *name, const Array *array, double value,
                  Error *error);
bool formula_set_boundary(Formula *formula, Boundary boundary, Error *error);

// Also starts the random numbers afresh.
bool formula_set_seed(Call *call, const Formula *formula, uint64_t seed);
bool formula_run(Call *call, Formula *formula);
