#include "cpu/formula_block.h"

#include <string.h>

#include "base/element.h"
#include "cpu/indexed_access.h"

static char *register_of(const Evaluator *evaluator, int instruction) {
  return evaluator->registers + evaluator->formula->registers[instruction] * REGISTER_BYTES;
}

static DType precision_of(const Evaluator *evaluator) {
  return dtype_real((DType)evaluator->formula->program->signature.precision);
}

SHARED_HOT void convert_as(DType to_type, void *restrict to, int64_t to_step, DType from_type,
                           const void *restrict from, int64_t from_step, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    element_store(to, to_type, i * to_step, element_load(from, from_type, i * from_step));
}

// Constant steps let the compiler vectorise.
SHARED_HOT void convert_by_step(DType to_type, void *to, int64_t to_step, DType from_type,
                                const void *from, int64_t from_step, int64_t count) {
  if (to_step == 1 && from_step == 1 && to_type == from_type) {
    memcpy(to, from, (size_t)(count * dtype_bytes(to_type)));
  } else if (to_step == 1 && from_step == 1) {
    convert_as(to_type, to, 1, from_type, from, 1, count);
  } else if (to_step == 1 && from_step == 2) {
    convert_as(to_type, to, 1, from_type, from, 2, count);
  } else if (to_step == 1 && from_step == 0) {
    convert_as(to_type, to, 1, from_type, from, 0, count);
  } else {
    convert_as(to_type, to, to_step, from_type, from, from_step, count);
  }
}

// Between real types; steps are in scalars.
static void convert(DType to_type, void *to, int64_t to_step, DType from_type, const void *from,
                    int64_t from_step, int64_t count) {
  if (to_type == FLOAT64 && from_type == FLOAT64) {
    convert_by_step(FLOAT64, to, to_step, FLOAT64, from, from_step, count);
  } else if (to_type == FLOAT64) {
    convert_by_step(FLOAT64, to, to_step, FLOAT32, from, from_step, count);
  } else if (from_type == FLOAT64) {
    convert_by_step(FLOAT32, to, to_step, FLOAT64, from, from_step, count);
  } else {
    convert_by_step(FLOAT32, to, to_step, FLOAT32, from, from_step, count);
  }
}

// The block's values of argument k of an instruction, in the wanted precision.
static const void *argument_of(const Evaluator *evaluator, const Instruction *instruction, int k,
                               DType wanted, int count) {
  int argument = instruction->arguments[k];
  if (argument == NO_VALUE) return NULL;
  const CpuFormula *formula = evaluator->formula;
  const Instruction *source = &formula->program->instructions[argument];
  bool uniform = source->phase == PHASE_UNIFORM;
  DType held = uniform ? precision_of(evaluator) : (DType)source->precision;
  if (held == wanted) return register_of(evaluator, argument);
  char *converted = evaluator->registers + (formula->register_count + k) * REGISTER_BYTES;
  if (uniform) {
    convert(wanted, converted, 1, FLOAT64, &evaluator->uniforms[argument], 0, count);
  } else {
    convert(wanted, converted, 1, held, register_of(evaluator, argument), 1, count);
  }
  return converted;
}

static void spread_uniforms(const Evaluator *evaluator) {
  const Program *program = evaluator->formula->program;
  for (int i = 0; i < program->count; i++) {
    if (program->instructions[i].phase == PHASE_UNIFORM &&
        evaluator->formula->registers[i] != NO_VALUE) {
      convert(precision_of(evaluator), register_of(evaluator, i), 1, FLOAT64,
              &evaluator->uniforms[i], 0, BLOCK_ELEMENTS);
    }
  }
}

typedef struct {
  int64_t offset;  // in elements, or OUTSIDE
  int64_t step, count;
} Source;

// Where `element` of the formula reads, and for how long those after it on `run_axis` go on in
// step.
static Source find_source(const Evaluator *evaluator, const Instruction *load, int run_axis,
                          int64_t element) {
  const Signature *signature = &evaluator->formula->program->signature;
  Source source = {0, 0, 1};
  int64_t stride = 1;
  bool outside = false;
  for (int axis = signature->rank - 1; axis >= 0; axis--) {
    int64_t length = evaluator->arguments->dims[axis];
    int64_t index = take_digit(&element, length);
    bool varies = (signature->bindings[load->number].axes >> axis) & 1;
    int64_t wanted = (varies ? index : 0) + load->offsets[axis];
    int64_t found = boundary_source((Boundary)signature->boundary, wanted, varies ? length : 1);
    if (axis == run_axis) {
      bool runs_on = (wanted >= 0 && wanted < length) || signature->boundary == BOUNDARY_WRAP;
      source.step = varies ? stride : 0;
      source.count = !varies ? length - index : runs_on ? length - max64(index, found) : 1;
    }
    outside |= found == OUTSIDE;
    source.offset += found * stride;
    stride *= varies ? length : 1;
  }
  if (outside) source.offset = OUTSIDE;
  return source;
}

// Short rows are read down their columns: along the axis that takes the fewest runs for a block.
static void choose_run_axis(Evaluator *evaluator) {
  int64_t fewest = INT64_MAX;
  int64_t columns = 1;
  for (int axis = evaluator->formula->program->signature.rank - 1; axis >= 0; axis--) {
    int64_t length = evaluator->arguments->dims[axis];
    int64_t runs = columns + BLOCK_ELEMENTS / length;
    if (2 * runs < fewest) {
      fewest = runs;
      evaluator->run_axis = axis;
      evaluator->run_columns = columns;
    }
    columns *= length;
  }
}

void evaluator_start(Evaluator *evaluator) {
  spread_uniforms(evaluator);
  choose_run_axis(evaluator);
}

static void load_block(const Evaluator *evaluator, const Instruction *load, int64_t first,
                       int count, char *out) {
  static const double zero = 0;
  const Program *program = evaluator->formula->program;
  DType dtype = (DType)program->signature.bindings[load->number].dtype;
  DType precision = precision_of(evaluator);
  const char *data = (const char *)evaluator->arguments->words[load->number].data +
                     load->part * dtype_bytes(dtype_real(dtype));
  if (program_is_dense(program, load)) {
    convert(precision, out, 1, dtype_real(dtype), data + first * dtype_bytes(dtype),
            dtype_parts(dtype), count);
    return;
  }
  int64_t columns = evaluator->run_columns;
  for (int64_t column = 0; column < columns; column++) {
    for (int64_t next = column, run; next < count; next += run * columns) {
      Source source = find_source(evaluator, load, evaluator->run_axis, first + next);
      char *to = out + next * dtype_bytes(precision);
      run = min64(source.count, quotient(count - next + columns - 1, columns));
      if (source.offset == OUTSIDE) {
        convert(precision, to, columns, FLOAT64, &zero, 0, run);
      } else {
        convert(precision, to, columns, dtype_real(dtype),
                data + source.offset * dtype_bytes(dtype), source.step * dtype_parts(dtype), run);
      }
    }
  }
}

static void store_block(const Evaluator *evaluator, const Instruction *store, int64_t first,
                        int count) {
  DType dtype = (DType)evaluator->formula->program->signature.bindings[store->number].dtype;
  char *data = (char *)evaluator->arguments->words[store->number].data + first * dtype_bytes(dtype);
  for (int part = 0; part < dtype_parts(dtype); part++) {
    DType real = dtype_real(dtype);
    convert(real, data + part * dtype_bytes(real), dtype_parts(dtype), real,
            argument_of(evaluator, store, part, real, count), 1, count);
  }
}

static void index_block(const Evaluator *evaluator, const Instruction *instruction, int64_t first,
                        int count, double *out) {
  const int64_t *dims = evaluator->arguments->dims;
  int64_t length = dims[instruction->number];
  int64_t inner = 1;
  for (int axis = instruction->number + 1; axis < evaluator->formula->program->signature.rank;
       axis++)
    inner *= dims[axis];
  int64_t within = take_digit(&first, inner);
  int64_t index = take_digit(&first, length);
  for (int i = 0; i < count; i++) {
    out[i] = (double)(instruction->op == OP_MODE ? fft_mode(index, length) : index);
    if (++within < inner) continue;
    within = 0;
    if (++index == length) index = 0;
  }
}

static void random_block(const Evaluator *evaluator, const Instruction *draw, int64_t first,
                         int count, char *out) {
  uint64_t stream = formula_stream(evaluator->arguments->random, draw->number);
  DType precision = (DType)draw->precision;
  for (int i = 0; i < count; i++)
    element_store(out, precision, i,
                  (Element){formula_random(stream, first + i, precision == FLOAT32), 0});
}

static void reduce_block(const Evaluator *evaluator, const Instruction *reduce, int64_t first,
                         int count) {
  const FormulaArguments *arguments = evaluator->arguments;
  Reduction reduction = (Reduction)reduce->part;
  const double *values = argument_of(evaluator, reduce, 0, FLOAT64, count);
  // A run lies either along the reduced axis or across it.
  bool along = arguments->inner == 1;
  for (int64_t done = 0, run; done < count; done += run) {
    int64_t outer = first + done;
    int64_t inner = take_digit(&outer, arguments->inner);
    int64_t position = take_digit(&outer, arguments->length);
    int64_t part = position;
    bool starts = take_digit(&part, arguments->part_length) == 0;
    Partial *partials = evaluator->partials + (int64_t)reduce->number * TILE_OUTPUTS +
                        (outer * arguments->inner + inner - evaluator->first_output);
    run = min64(count - done,
                along ? min64(arguments->length, (part + 1) * arguments->part_length) - position
                      : arguments->inner - inner);
    for (int64_t i = 0; i < (along ? 1 : run); i++) {
      Partial partial = starts ? partial_of(0, -1) : partials[i];
      for (int64_t j = 0; j < (along ? run : 1); j++) {
        partial = partial_extend(reduction, partial, values[done + i + j], (double)(position + j));
      }
      partials[i] = partial;
    }
  }
}

static void indexed_block(const Evaluator *evaluator, const Instruction *instruction, int count,
                          char *out) {
  const CpuFormula *formula = evaluator->formula;
  const double *given[MAX_ARGUMENTS];
  for (int k = 0; k < MAX_ARGUMENTS; k++)
    given[k] = argument_of(evaluator, instruction, k, FLOAT64, count);
  bool narrows = out && (DType)instruction->precision == FLOAT32;
  char *wide =
      narrows ? evaluator->registers + (formula->register_count + MAX_ARGUMENTS) * REGISTER_BYTES
              : out;
  run_indexed_access(evaluator->run, instruction, given, count, evaluator->tallies, (double *)wide);
  if (narrows) convert(FLOAT32, out, 1, FLOAT64, wide, 1, count);
}

void evaluator_run_block(const Evaluator *evaluator, int64_t visit, int64_t first, int count) {
  const Program *program = evaluator->formula->program;
  for (int i = 0; i < program->count; i++) {
    const Instruction *instruction = &program->instructions[i];
    if (instruction->op == OP_REDUCE) reduce_block(evaluator, instruction, visit, count);
    if (instruction->phase != PHASE_ELEMENT) continue;
    char *out = instruction_writes(instruction) ? NULL : register_of(evaluator, i);
    if (instruction->op == OP_STORE) {
      store_block(evaluator, instruction, first, count);
    } else if (is_indexed_access(instruction)) {
      indexed_block(evaluator, instruction, count, out);
    } else if (instruction->op == OP_LOAD) {
      load_block(evaluator, instruction, first, count, out);
    } else if (instruction->op == OP_INDEX || instruction->op == OP_MODE) {
      index_block(evaluator, instruction, first, count, (double *)out);
    } else if (instruction->op == OP_RAND) {
      random_block(evaluator, instruction, first, count, out);
    } else {
      DType precision = (DType)instruction->precision;
      const void *values[3];
      for (int k = 0; k < 3; k++)
        values[k] = argument_of(evaluator, instruction, k, precision, count);
      evaluator->formula->kernels[precision]->operate(instruction->op, out, values, count);
    }
  }
}
