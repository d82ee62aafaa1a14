// Runs a program's element phase on one block of neighbouring elements, an instruction at a time.
#pragma once

#include "cpu/formula/strided_access.h"
#include "cpu/kernels/kernels.h"
#include "os/thread.h"

#define BLOCK_ELEMENTS 256
#define REGISTER_BYTES (BLOCK_ELEMENTS * (int64_t)sizeof(double))

// Beyond a formula's own, for the arguments and the result that must change their precision.
#define CONVERSION_REGISTERS (MAX_ARGUMENTS + 1)
// The outputs of a reduction that a thread works on at once.
#define TILE_OUTPUTS 1024

typedef struct {
  const Program *program;
  const Kernels *kernels[2];  // by precision
  int register_count;
  bool uses_at;
  struct {
    int16_t number;  // NO_VALUE if the element phase does not use it
    int16_t target;  // a real array of its precision that it is stored in, or NO_VALUE
  } registers[];     // for each instruction
} CpuFormula;

typedef struct {
  const CpuFormula *formula;
  const FormulaRun *run;
  const FormulaArguments *arguments;
  const double *uniforms;  // by instruction
  const Linear *linear;    // likewise, or NULL if nothing is used through `at`
  bool is_alone;           // no other thread adds to the arrays
  char *registers;
  char *
      *homes;  // of each register's values: the register itself, or an array that needs no copying
  uint64_t updated;  // a bit for each name whose memory is both loaded and stored
  double *partials;  // [reduction][values, positions][TILE_OUTPUTS]
  double *tallies;
  int64_t first_output;
  int run_axis;         // along which broadcasts and neighbours are read
  int64_t run_columns;  // elements between two steps on it
} Evaluator;

// Once before any blocks.
void evaluator_start(Evaluator *evaluator);
// `visit` is where the block lies in [outer][length][inner], and `first` where it lies in memory.
void evaluator_run_block(const Evaluator *evaluator, int64_t visit, int64_t first, int count);
