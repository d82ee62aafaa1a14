// Writes a program as CUDA source. A program holds only operations and numbers, so no text of the
// user's can reach the compiler.
#pragma once

#include "formula/program.h"

#define FORMULA_THREADS 256

// Defines the kernels "elements" and "finish". For free().
char *formula_source(const Program *program, Error *error);

// The elements that a thread loads at once.
int formula_depth(const Program *program);
