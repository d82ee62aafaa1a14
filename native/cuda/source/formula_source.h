// The kernels of a plain formula, around its instructions.
#pragma once

#include "cuda/kernels/formula_walk.h"
#include "formula/program.h"

// Defines the kernels "elements" and "finish". For free().
char *formula_source(const Program *program, Error *error);

// The elements that a thread loads at once.
int formula_depth(const Program *program);

// Whether its threads go as a March says.
bool formula_marches(const Program *program);
// If one thread takes all of each reduction, its length; else 0.
int formula_short_length(const Program *program);
