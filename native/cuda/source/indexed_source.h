// The source of a plain formula's `at` and tables.
#pragma once

#include "cuda/source/writer.h"
#include "formula/program.h"

void write_indexed_access(Writer *writer, const Program *program, const Instruction *instruction);
void write_addition_members(Writer *writer, const Program *program);

#define INCLUDE_INDEXED "#include \"cuda/kernels/indexed.cuh\"\n"

// The arguments of formula_lookup come between these.
void open_table_call(Writer *writer, const Binding *table);
void close_table_call(Writer *writer, const Instruction *call);
