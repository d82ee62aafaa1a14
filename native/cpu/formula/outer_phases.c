#include "cpu/formula/outer_phases.h"

#include "cpu/formula/block.h"
#include "cpu/formula/convert.h"
#include "cpu/formula/indexed_access.h"

// From the work area, if there is one part, and else from all the parts' results.
static void find_totals(const FormulaRun *run, const Instruction *reduce, const double *own,
                        int64_t first, int count, double *out) {
  const FormulaArguments *a = &run->arguments;
  const Reduction reduction = (Reduction)reduce->part;
  if (!a->partials) {
    convert_reals(FLOAT64, out, 1, FLOAT64,
                  own + (2 * reduce->number + (reduction >= REDUCE_ARGMIN)) * (int64_t)TILE_OUTPUTS,
                  1, count);
    return;
  }
  for (int i = 0; i < count; i++) {
    Partial total = partial_of(0, -1);
    for (int64_t part = 0; part < a->parts; part++)
      total = partial_combine(
          reduction, total,
          a->partials[(reduce->number * a->parts + part) * a->outer * a->inner + first + i]);
    out[i] = partial_result(reduction, total);
  }
}

// One instruction of the uniform or final phase, other than a reduction, for `count` outputs. Each
// instruction has `width` of the values.
static void evaluate(const FormulaRun *run, const Instruction *instruction, double *values,
                     int width, int64_t output, int count) {
  static const double zeros[FINAL_OUTPUTS];
  const FormulaArguments *arguments = &run->arguments;
  const int number = instruction->number;
  const double *given[MAX_ARGUMENTS];
  for (int k = 0; k < MAX_ARGUMENTS; k++)
    given[k] = instruction->arguments[k] == NO_VALUE
                   ? zeros
                   : values + (int64_t)instruction->arguments[k] * width;
  double *out = values + (instruction - run->program->instructions) * width;
  const Binding *binding = &run->program->signature.bindings[number];
  if (instruction->op == OP_LOAD && binding->kind == BOUND_SCALAR) {
    *out = arguments->words[number].value;
  } else if (instruction->op == OP_LOAD || instruction->op == OP_STORE) {
    const DType real = dtype_real((DType)binding->dtype);
    const int parts = dtype_parts((DType)binding->dtype);
    char *data =
        (char *)arguments->words[number].data + output * dtype_bytes((DType)binding->dtype);
    if (instruction->op == OP_LOAD)
      convert_reals(FLOAT64, out, 1, real, data + instruction->part * dtype_bytes(real), parts,
                    count);
    for (int part = 0; part < parts && instruction->op == OP_STORE; part++)
      convert_reals(real, data + part * dtype_bytes(real), parts, FLOAT64, given[part], 1, count);
  } else if (is_indexed_access(instruction)) {
    read_indexed(run, instruction, given, count, out);
  } else if (instruction->op == OP_SIZE || instruction->op == OP_COUNT) {
    *out = (double)(instruction->op == OP_SIZE ? arguments->dims[number] : arguments->length);
  } else if (instruction->op == OP_CONSTANT) {
    *out = instruction->constant;
  } else {
    cpu_kernels(FLOAT64)->operate(instruction->op, out,
                                  (const void *const[]){given[0], given[1], given[2]}, count);
  }
}

void find_uniforms(const FormulaRun *run) {
  FOR_EACH_INSTRUCTION(at, run->program) {
    if (at->phase == PHASE_UNIFORM) evaluate(run, at, run->work, 1, 0, 1);
  }
}

void finish_reductions(const FormulaRun *run, double *values, int64_t first, int64_t outputs,
                       const double *own) {
  const double *uniforms = run->work;
  for (int64_t done = 0; done < outputs; done += FINAL_OUTPUTS) {
    const int count = (int)min64(FINAL_OUTPUTS, outputs - done);
    FOR_EACH_INSTRUCTION(at, run->program) {
      const int64_t index = at - run->program->instructions;
      double *out = values + index * FINAL_OUTPUTS;
      for (int i = 0; done == 0 && at->phase == PHASE_UNIFORM && i < count; i++)
        out[i] = uniforms[index];
      if (at->op == OP_REDUCE) {
        find_totals(run, at, own ? own + done : NULL, first + done, count, out);
      } else if (at->phase == PHASE_FINAL) {
        evaluate(run, at, values, FINAL_OUTPUTS, first + done, count);
      }
    }
  }
}
