#include "cpu/indexed_access.h"

#include <string.h>

#include "cpu/cpu_lookup.h"

// NOLINTNEXTLINE(bugprone-macro-parentheses): Real is a type
#define ADD_ATOMICALLY(Real, address, value)                                       \
  do {                                                                             \
    Real old;                                                                      \
    Real sum;                                                                      \
    __atomic_load(address, &old, __ATOMIC_RELAXED);                                \
    do sum = (Real)(old + (value));                                                \
    while (!__atomic_compare_exchange(address, &old, &sum, true, __ATOMIC_RELAXED, \
                                      __ATOMIC_RELAXED));                          \
  } while (0)

static void add_scalar(void *data, DType dtype, int64_t index, double value) {
  if (dtype_real(dtype) == FLOAT64) {
    ADD_ATOMICALLY(double, (double *)data + index, value);
  } else {
    ADD_ATOMICALLY(float, (float *)data + index, value);
  }
}

static int64_t first_tally(const FormulaRun *run, const Binding *binding) {
  return binding->ordinal * (int64_t)run->program->signature.tally_share;
}

static int64_t indexed_scalars(const FormulaRun *run, const Binding *binding) {
  return indexed_elements(&run->arguments, binding) * dtype_parts((DType)binding->dtype);
}

void tallies_clear(const FormulaRun *run, double *tallies) {
  const Signature *signature = &run->program->signature;
  for (int name = 0; signature->tally_share && name < MAX_FORMULA_NAMES; name++) {
    const Binding *binding = &signature->bindings[name];
    if (binding->tallied)
      memset(tallies + first_tally(run, binding), 0,
             (size_t)indexed_scalars(run, binding) * sizeof *tallies);
  }
}

void tallies_flush(const FormulaRun *run, const double *tallies) {
  const Signature *signature = &run->program->signature;
  for (int name = 0; signature->tally_share && name < MAX_FORMULA_NAMES; name++) {
    const Binding *binding = &signature->bindings[name];
    int64_t scalars = binding->tallied ? indexed_scalars(run, binding) : 0;
    for (int64_t i = 0; i < scalars; i++) {
      double total = tallies[first_tally(run, binding) + i];
      if (total != 0) add_scalar(run->arguments.words[name].data, (DType)binding->dtype, i, total);
    }
  }
}

static void scatter(const FormulaRun *run, int name, const double *const *given, int count,
                    double *tallies) {
  const Binding *binding = &run->program->signature.bindings[name];
  DType dtype = (DType)binding->dtype;
  int parts = dtype_parts(dtype);
  for (int part = 0; part < parts && given[1 + part]; part++) {
    for (int i = 0; i < count; i++) {
      if (given[0][i] < 0) continue;
      int64_t index = (int64_t)given[0][i] * parts + part;
      if (binding->tallied) {
        tallies[first_tally(run, binding) + index] += given[1 + part][i];
      } else {
        add_scalar(run->arguments.words[name].data, dtype, index, given[1 + part][i]);
      }
    }
  }
}

static void gather(const void *data, DType dtype, int part, const double *offsets, int count,
                   double *out) {
  for (int i = 0; i < count; i++) {
    int64_t offset = (int64_t)offsets[i];
    out[i] = offset >= 0
                 ? element_load(data, dtype_real(dtype), offset * dtype_parts(dtype) + part).re
             : offset == OUTSIDE ? 0
                                 : NAN;
  }
}

void run_indexed_access(const FormulaRun *run, const Instruction *instruction,
                        const double *const *given, int count, double *tallies, double *out) {
  const Signature *signature = &run->program->signature;
  const Binding *binding = &signature->bindings[instruction->number];
  const FormulaArguments *a = &run->arguments;
  const void *data = a->words[instruction->number].data;
  if (instruction->op == OP_PLACE) {
    int64_t length = a->words[binding->extra + instruction->part].length;
    for (int i = 0; i < count; i++) {
      out[i] = (double)offset_at(signature->bounds_indices, (Boundary)signature->boundary,
                                 given[1] ? (int64_t)given[1][i] : 0, given[0][i], length);
    }
  } else if (instruction->op == OP_GATHER) {
    gather(data, (DType)binding->dtype, instruction->part, given[0], count, out);
  } else if (instruction->op == OP_SCATTER) {
    scatter(run, instruction->number, given, count, tallies);
  } else {
    Lookup lookup = formula_lookup(formula_table(a, binding), data, (DType)signature->precision,
                                   binding->clamps, a->words[binding->extra].value);
    cpu_call_table(&lookup, &(TableCalls){binding->stacked, instruction->part, given, out}, count);
  }
}
