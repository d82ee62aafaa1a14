// Finishes a program that has been emitted.
#pragma once

#include "formula/program.h"

// A copy without the instructions that no store needs. For free().
Program *program_prune(Program *program, Error *error);
