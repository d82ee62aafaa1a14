#include "cpu/formula/indexed_access.h"

#include <string.h>

#include "base/element.h"
#include "cpu/cpu_lookup.h"
#include "cpu/kernels/kernels.h"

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

Sink sink_of(const FormulaRun *run, int name, int part, double *tallies, bool is_alone) {
  const Binding *binding = &run->program->signature.bindings[name];
  const DType precision = binding->tallied ? FLOAT64 : dtype_real((DType)binding->dtype);
  char *data = binding->tallied ? (char *)(tallies + first_tally(run, binding))
                                : run->arguments.words[name].data;
  return (Sink){data + part * dtype_bytes(precision), precision, dtype_parts((DType)binding->dtype),
                !is_alone && !binding->tallied};
}

SHARED_HOT void add_to(Sink sink, int64_t offset, double value) {
  const int64_t index = offset * sink.parts;
  if (sink.is_shared) {
    add_scalar(sink.data, sink.precision, index, value);
  } else {
    element_store(sink.data, sink.precision, index,
                  (Element){element_load(sink.data, sink.precision, index).re + value, 0});
  }
}

SHARED_HOT void add_each(Sink sink, const double *offsets, const double *values, int count) {
  for (int i = 0; i < count; i++) {
    int64_t offset = (int64_t)offsets[i];
    if (offset >= 0) add_to(sink, offset, values[i]);
  }
}

void add_at_offsets(const Sink *sink, const double *offsets, const double *values, int count) {
  if (sink->is_shared) {
    add_each(*sink, offsets, values, count);
  } else if (sink->precision == FLOAT32) {
    add_each((Sink){sink->data, FLOAT32, sink->parts, false}, offsets, values, count);
  } else {
    add_each((Sink){sink->data, FLOAT64, sink->parts, false}, offsets, values, count);
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses): Real is a type
#define ADD_ROW(Real) \
  for (int64_t i = 0; i < count; i++) ((Real *)own.data)[first + i] += ((const Real *)values)[i]
// NOLINTEND(bugprone-macro-parentheses)

void add_in_step(const Sink *sink, int64_t first, int64_t step, const void *values, DType precision,
                 int64_t count) {
  const Sink own = *sink;
  if (own.is_shared || step * own.parts != 1 || precision != own.precision) {
    for (int64_t i = 0; i < count; i++)
      add_to(own, first + i * step, element_load(values, precision, i).re);
  } else if (precision == FLOAT32) {
    ADD_ROW(float);
  } else {
    ADD_ROW(double);
  }
}

SHARED_HOT void gather(const void *data, DType precision, int parts, int part,
                       const double *offsets, int count, double *out) {
  for (int i = 0; i < count; i++) {
    int64_t offset = (int64_t)offsets[i];
    out[i] = offset >= 0         ? element_load(data, precision, offset * parts + part).re
             : offset == OUTSIDE ? 0
                                 : NAN;
  }
}

void read_indexed(const FormulaRun *run, const Instruction *instruction, const double *const *given,
                  int count, double *out) {
  const Signature *signature = &run->program->signature;
  const Binding *binding = &signature->bindings[instruction->number];
  const FormulaArguments *a = &run->arguments;
  const void *data = a->words[instruction->number].data;
  const DType dtype = (DType)binding->dtype;
  if (instruction->op == OP_PLACE) {
    int64_t length = a->words[binding->extra + instruction->part].length;
    if (cpu_kernels(FLOAT64)->place(out, given[0], given[1], length, count)) return;
    for (int i = 0; i < count; i++) {
      out[i] = (double)offset_at(signature->bounds_indices, (Boundary)signature->boundary,
                                 given[1] ? (int64_t)given[1][i] : 0, given[0][i], length);
    }
  } else if (instruction->op == OP_GATHER) {
    dtype_real(dtype) == FLOAT32
        ? gather(data, FLOAT32, dtype_parts(dtype), instruction->part, given[0], count, out)
        : gather(data, FLOAT64, dtype_parts(dtype), instruction->part, given[0], count, out);
  } else {
    Lookup lookup = formula_lookup(formula_table(a, binding), data, (DType)signature->precision,
                                   binding->clamps, a->words[binding->extra].value);
    cpu_call_table(&lookup, &(TableCalls){binding->stacked, instruction->part, given, out}, count);
  }
}
