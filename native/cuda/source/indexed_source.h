// The source of a plain formula's `at` and tables.
#pragma once

#include "cuda/source/writer.h"
#include "formula/program.h"

void write_indexed_access(Writer *writer, const Program *program, const Instruction *instruction);
void write_addition_members(Writer *writer, const Program *program);
