// Bindings that several formulas share. The device's lock guards them.
#pragma once

#include "formula/tree.h"
#include "ops/formula/bound.h"

typedef struct Scope Scope;

Scope *scope_make(Device *device, Error *error);
// Both pass over NULL.
Scope *scope_retain(Scope *scope);
void scope_release(Scope *scope);

Device *scope_device(const Scope *scope);

bool scope_bind(const Call *call, Scope *scope, const char *name, Bound given);
// NULL if the name was never bound. Otherwise it follows later bindings, as long as the scope
// lasts.
const Bound *scope_find(const Scope *scope, const char *name);

bool scope_define(const Call *call, Scope *scope, const char *text);
// It needs no lock, and passes over NULL.
const Definitions *scope_definitions(const Scope *scope);
