// Shares a formula's blocks among the threads, and runs its uniform and final phases.
#include <stdlib.h>

#include "cpu/cpu_backend.h"
#include "cpu/cpu_commands.h"
#include "cpu/formula_block.h"

static bool runs_on_elements(const Instruction *instruction) {
  return instruction->phase == PHASE_ELEMENT || instruction->op == OP_REDUCE;
}

// A register is reused after its last reader, which keeps a long formula within the cache. Uniform
// values are spread once, so theirs are never reused.
static void assign_registers(CpuFormula *formula) {
  const Program *program = formula->program;
  int16_t last_reader[MAX_INSTRUCTIONS] = {0};
  int16_t spare[MAX_INSTRUCTIONS];
  int spare_count = 0;
  for (int i = 0; i < program->count; i++) {
    const Instruction *instruction = &program->instructions[i];
    for (int k = 0; k < 3 && runs_on_elements(instruction); k++) {
      if (instruction->arguments[k] != NO_VALUE)
        last_reader[instruction->arguments[k]] = (int16_t)i;
    }
  }
  for (int i = 0; i < program->count; i++) {
    const Instruction *instruction = &program->instructions[i];
    formula->registers[i] = NO_VALUE;
    if (last_reader[i]) {
      bool reuses = instruction->phase == PHASE_ELEMENT && spare_count > 0;
      formula->registers[i] = (int16_t)(reuses ? spare[--spare_count] : formula->register_count++);
    }
    for (int k = 0; k < 3; k++) {
      int argument = instruction->arguments[k];
      if (argument == NO_VALUE || last_reader[argument] != i ||
          program->instructions[argument].phase != PHASE_ELEMENT)
        continue;
      spare[spare_count++] = formula->registers[argument];
      last_reader[argument] = 0;
    }
  }
}

// The work area holds the uniform values, and then for each thread its registers and final values.
static int64_t values_bytes(const CpuFormula *formula) {
  return round_up(formula->program->count * (int64_t)sizeof(double), 64);
}

static int64_t thread_bytes(const CpuFormula *formula) {
  return max64(formula->register_count * REGISTER_BYTES, values_bytes(formula));
}

static void destroy(Backend *backend, void *handle) {
  free(handle);
}

bool cpu_plan_formula(Backend *backend, const Program *program, BackendPlan *made, Error *error) {
  CpuFormula *formula =
      allocate_zeroed(sizeof *formula + (size_t)program->count * sizeof(int16_t), error);
  if (!formula) return false;
  formula->program = program;
  formula->kernels = cpu_kernels((DType)program->signature.precision);
  assign_registers(formula);
  int64_t work_bytes =
      values_bytes(formula) + workers_threads(cpu_workers(backend)) * thread_bytes(formula);
  *made = (BackendPlan){formula, (int64_t)program_bytes(program), work_bytes, destroy};
  return true;
}

// One instruction of the uniform or final phase, for one output.
static double evaluate(const FormulaRun *run, const Instruction *instruction, const double *values,
                       int64_t output) {
  const FormulaArguments *arguments = &run->arguments;
  const Binding *bindings = ((const CpuFormula *)run->plan)->program->signature.bindings;
  const double *given[3];
  static const double zero = 0;
  for (int k = 0; k < 3; k++)
    given[k] = instruction->arguments[k] == NO_VALUE ? &zero : &values[instruction->arguments[k]];
  int number = instruction->number;
  double result = instruction->constant;
  if (instruction->op == OP_SIZE) return (double)arguments->dims[number];
  if (instruction->op == OP_LOAD) {
    if (!bindings[number].is_array) return arguments->names[number].value;
    return element_load(arguments->names[number].data, dtype_real((DType)bindings[number].dtype),
                        instruction->part)
        .re;
  }
  if (instruction->op == OP_REDUCE) {
    Partial total = partial_of(0, -1);
    for (int64_t part = 0; part < arguments->parts; part++) {
      total = partial_combine((Reduction)instruction->part, total,
                              *partial_at(arguments, number, part, output));
    }
    return partial_result((Reduction)instruction->part, total);
  }
  if (instruction->op == OP_STORE) {
    element_store(arguments->names[number].data, (DType)bindings[number].dtype, output,
                  (Element){*given[0], *given[1]});
  } else if (instruction->op != OP_CONSTANT) {
    cpu_kernels(FLOAT64)->operate(instruction->op, &result,
                                  (const void *const[]){given[0], given[1], given[2]}, 1);
  }
  return result;
}

static char *thread_work(const FormulaRun *run, int thread) {
  return (char *)run->work + values_bytes(run->plan) + thread * thread_bytes(run->plan);
}

// A task is one part of a reduction, which no two threads may share, or else one element.
static int64_t task_start(const FormulaArguments *arguments, int64_t task) {
  if (!arguments->partials) return task;
  int64_t part = take_digit(&task, arguments->parts);
  return (task * arguments->length + part * arguments->part_length) * arguments->inner;
}

static void run_elements(const void *context, int thread, int64_t begin, int64_t end) {
  const FormulaRun *run = context;
  Evaluator evaluator = {run->plan, &run->arguments, run->work, thread_work(run, thread)};
  evaluator_spread_uniforms(&evaluator);
  int64_t stop = task_start(&run->arguments, end);
  for (int64_t first = task_start(&run->arguments, begin); first < stop; first += BLOCK_ELEMENTS) {
    evaluator_run_block(&evaluator, first, (int)min64(BLOCK_ELEMENTS, stop - first));
  }
}

static void finish_outputs(const void *context, int thread, int64_t begin, int64_t end) {
  const FormulaRun *run = context;
  const Program *program = ((const CpuFormula *)run->plan)->program;
  const double *uniforms = run->work;
  double *values = (double *)thread_work(run, thread);
  for (int64_t output = begin; output < end; output++) {
    for (int i = 0; i < program->count; i++) {
      const Instruction *instruction = &program->instructions[i];
      if (instruction->phase != PHASE_ELEMENT)
        values[i] = instruction->phase == PHASE_FINAL ? evaluate(run, instruction, values, output)
                                                      : uniforms[i];
    }
  }
}

void cpu_run_formula(Workers *workers, const FormulaRun *run) {
  const FormulaArguments *arguments = &run->arguments;
  const Program *program = ((const CpuFormula *)run->plan)->program;
  double *uniforms = run->work;
  for (int i = 0; i < program->count; i++) {
    if (program->instructions[i].phase == PHASE_UNIFORM)
      uniforms[i] = evaluate(run, &program->instructions[i], uniforms, 0);
  }
  int64_t size = arguments->outer * arguments->length * arguments->inner;
  int64_t tasks = arguments->partials ? arguments->outer * arguments->parts : size;
  workers_for(workers, tasks, divide_up(GRAIN / 4, divide_up(size, tasks)), run_elements, run);
  if (arguments->partials)
    workers_for(workers, arguments->outer * arguments->inner, GRAIN / 16, finish_outputs, run);
  if (arguments->runs) ++*arguments->runs;
}
