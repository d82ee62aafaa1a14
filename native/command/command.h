// One piece of work for a back end's queue. It is plain data that points only to device memory, so
// it can be kept and run again. Both back ends compile this header.
#pragma once

#include "command/fft_pass.h"
#include "command/lookup.h"
#include "command/product.h"
#include "command/remap.h"
#include "command/stencil.h"
#include "formula/operations.h"

typedef struct {
  void *to;
  const void *from;  // NULL to fill with `byte`
  int64_t bytes;
  int byte;
} Fill;

// out[i] = in[indices[i]]. The indices are whole, and within -size..size-1.
typedef struct {
  const void *in;
  const double *indices;
  void *out;
  DType dtype;
  int64_t size, count;
} Take;

SHARED void take_element(const Take *take, int64_t i) {
  int64_t index = (int64_t)take->indices[i];
  element_store(take->out, take->dtype, i,
                element_load(take->in, take->dtype, index < 0 ? index + take->size : index));
}

typedef struct {
  void *plan, *work;
  FormulaArguments arguments;
} FormulaRun;

typedef struct {
  RandomState *state;
  uint64_t seed;
} Reseed;

SHARED void reseed(const Reseed *job) {
  job->state->seed = job->seed;
  job->state->runs = 0;
}

typedef enum {
  COMMAND_FILL,
  COMMAND_REMAP,
  COMMAND_TAKE,
  COMMAND_FFT,
  COMMAND_STENCIL,
  COMMAND_FOLD,
  COMMAND_LOOKUP,
  COMMAND_RANGE_CHECK,
  COMMAND_PRODUCT,
  COMMAND_POWER_STEP,
  COMMAND_FORMULA,
  COMMAND_RESEED,
} CommandKind;

typedef struct {
  CommandKind kind;
  union {
    Fill fill;
    Remap remap;
    Take take;
    FftRun fft;
    Stencil stencil;
    Fold fold;
    Lookup lookup;
    RangeCheck range_check;
    Product product;
    PowerStep power_step;
    FormulaRun formula;
    Reseed reseed;
  };
} Command;
