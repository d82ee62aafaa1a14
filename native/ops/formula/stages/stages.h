// Cuts a formula into stages: passes over the elements, and functions of whole arrays. cutter.h
// tells how.
#pragma once

#include "ops/formula/stages/stage.h"

// Replaces the stages, unless it fails. The names have passed formula_check_names.
bool stages_cut(Stages *stages, const Tree *tree, const Use *uses, const Settings *settings,
                Error *error);
// Whether they were cut for bindings like these.
bool stages_suit(const Stages *stages, const Tree *tree, const Use *uses, const Settings *settings);
void stages_free(Stages *stages);
