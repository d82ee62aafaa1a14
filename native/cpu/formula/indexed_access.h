// A formula's reads and additions through `at`, and its calls of tables, for several elements at
// once. Offsets are doubles, which hold them exactly.
#pragma once

#include "command/formula_run.h"

// For OP_PLACE, OP_GATHER and OP_TABLE. `given` has the arguments' values, and NULL for those that
// it lacks.
void read_indexed(const FormulaRun *run, const Instruction *instruction, const double *const *given,
                  int count, double *out);

// Where one part of a name's additions goes: into its array, or into a thread's tallies.
typedef struct {
  char *data;
  DType precision;
  int parts;
  bool is_shared;  // with other threads
} Sink;

Sink sink_of(const FormulaRun *run, int name, int part, double *tallies, bool is_alone);
// Offsets below 0 are passed over.
void add_at_offsets(const Sink *sink, const double *offsets, const double *values, int count);
void add_in_step(const Sink *sink, int64_t first, int64_t step, const void *values, DType precision,
                 int64_t count);

// A thread does these before and after its elements.
void tallies_clear(const FormulaRun *run, double *tallies);
void tallies_flush(const FormulaRun *run, const double *tallies);
