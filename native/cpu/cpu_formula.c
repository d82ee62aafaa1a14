// Shares a formula's blocks among the threads, and runs its uniform and final phases.
#include <stdlib.h>
#include <string.h>

#include "cpu/cpu_backend.h"
#include "cpu/cpu_commands.h"
#include "cpu/formula_block.h"
#include "cpu/indexed_access.h"
#include "os/memory.h"

static bool runs_on_elements(const Instruction *instruction) {
  return instruction->phase == PHASE_ELEMENT || instruction->op == OP_REDUCE;
}

// A register is reused after its last reader, which keeps a long formula within the cache. Uniform
// values are spread once, so theirs are never reused.
static void assign_registers(CpuFormula *formula) {
  const Program *program = formula->program;
  int16_t last_reader[MAX_INSTRUCTIONS] = {0};
  int16_t free_registers[MAX_INSTRUCTIONS];
  int free_count = 0;
  for (int i = 0; i < program->count; i++) {
    const Instruction *instruction = &program->instructions[i];
    for (int k = 0; k < MAX_ARGUMENTS && runs_on_elements(instruction); k++) {
      if (instruction->arguments[k] != NO_VALUE)
        last_reader[instruction->arguments[k]] = (int16_t)i;
    }
  }
  for (int i = 0; i < program->count; i++) {
    const Instruction *instruction = &program->instructions[i];
    formula->registers[i] = NO_VALUE;
    if (last_reader[i]) {
      bool reuses = instruction->phase == PHASE_ELEMENT && free_count > 0;
      formula->registers[i] =
          (int16_t)(reuses ? free_registers[--free_count] : formula->register_count++);
    }
    for (int k = 0; k < MAX_ARGUMENTS; k++) {
      int argument = instruction->arguments[k];
      if (argument == NO_VALUE || last_reader[argument] != i ||
          program->instructions[argument].phase != PHASE_ELEMENT)
        continue;
      free_registers[free_count++] = formula->registers[argument];
      last_reader[argument] = 0;
    }
  }
}

// The work area holds the uniform values, and then for each thread its final values, registers,
// tallies and partial results.
static int64_t values_bytes(const CpuFormula *formula) {
  return round_up(formula->program->count * (int64_t)sizeof(double), 64);
}

static int64_t registers_bytes(const CpuFormula *formula) {
  return (formula->register_count + CONVERSION_REGISTERS) * REGISTER_BYTES;
}

static int64_t tallies_bytes(const CpuFormula *formula) {
  return formula->program->signature.tally_share ? TALLY_SCALARS * (int64_t)sizeof(double) : 0;
}

static int64_t thread_bytes(const CpuFormula *formula) {
  return values_bytes(formula) + registers_bytes(formula) + tallies_bytes(formula) +
         (int64_t)sizeof(Partial) * formula->program->reductions * TILE_OUTPUTS;
}

static void destroy(Backend *backend, void *handle) {
  free(handle);
}

bool cpu_plan_formula(Backend *backend, const Program *program, BackendPlan *made, Error *error) {
  CpuFormula *formula =
      allocate_zeroed(sizeof *formula + (size_t)program->count * sizeof(int16_t), error);
  if (!formula) return false;
  formula->program = program;
  formula->kernels[FLOAT32] = cpu_kernels(FLOAT32);
  formula->kernels[FLOAT64] = cpu_kernels(FLOAT64);
  assign_registers(formula);
  int64_t work_bytes =
      values_bytes(formula) + workers_threads(cpu_workers(backend)) * thread_bytes(formula);
  *made = (BackendPlan){formula, (int64_t)program_bytes(program), work_bytes, destroy};
  return true;
}

// Where the partial results of one output lie.
typedef struct {
  const Partial *first;
  int64_t reduction_step, part_step;
} Partials;

static double total_of(const FormulaRun *run, const Instruction *reduce, Partials partials) {
  const Partial *first = partials.first + reduce->number * partials.reduction_step;
  Partial total = partial_of(0, -1);
  for (int64_t part = 0; part < run->arguments.parts; part++)
    total = partial_combine((Reduction)reduce->part, total, first[part * partials.part_step]);
  return partial_result((Reduction)reduce->part, total);
}

// One instruction of the uniform or final phase, other than a reduction, for one output.
static double evaluate(const FormulaRun *run, const Instruction *instruction, const double *values,
                       int64_t output) {
  const FormulaArguments *arguments = &run->arguments;
  const Binding *bindings = run->program->signature.bindings;
  const double *given[MAX_ARGUMENTS];
  static const double zero = 0;
  for (int k = 0; k < MAX_ARGUMENTS; k++)
    given[k] = instruction->arguments[k] == NO_VALUE ? &zero : &values[instruction->arguments[k]];
  int number = instruction->number;
  double result = instruction->constant;
  if (instruction->op == OP_SIZE) return (double)arguments->dims[number];
  if (instruction->op == OP_COUNT) return (double)arguments->length;
  if (instruction->op == OP_LOAD) {
    if (bindings[number].kind == BOUND_SCALAR) return arguments->words[number].value;
    Element value =
        element_load(arguments->words[number].data, (DType)bindings[number].dtype, output);
    return instruction->part ? value.im : value.re;
  }
  if (is_indexed_access(instruction)) {
    run_indexed_access(run, instruction, given, 1, NULL, &result);
  } else if (instruction->op == OP_STORE) {
    element_store(arguments->words[number].data, (DType)bindings[number].dtype, output,
                  (Element){*given[0], *given[1]});
  } else if (instruction->op != OP_CONSTANT) {
    cpu_kernels(FLOAT64)->operate(instruction->op, &result,
                                  (const void *const[]){given[0], given[1], given[2]}, 1);
  }
  return result;
}

static double *thread_values(const FormulaRun *run, int thread) {
  return (double *)((char *)run->work + values_bytes(run->plan) + thread * thread_bytes(run->plan));
}

static Evaluator start_evaluator(const FormulaRun *run, int thread) {
  char *registers = (char *)thread_values(run, thread) + values_bytes(run->plan);
  char *tallies = registers + registers_bytes(run->plan);
  Evaluator evaluator = {.formula = run->plan,
                         .run = run,
                         .arguments = &run->arguments,
                         .uniforms = run->work,
                         .run_columns = 1,
                         .registers = registers,
                         .tallies = (double *)tallies,
                         .partials = (Partial *)(tallies + tallies_bytes(run->plan))};
  evaluator_start(&evaluator);
  tallies_clear(run, evaluator.tallies);
  return evaluator;
}

// Visits follow each other in memory up to the end of the last group of reduced axes.
static int64_t unbroken_visits(const Signature *signature, const int64_t *dims) {
  unsigned reduced = signature->parted_axes;
  int64_t visits = 1;
  for (int axis = signature->rank - 1; (reduced >> axis) % 2 == 1 || reduced >> axis == 0; axis--)
    visits *= dims[axis];
  return visits;
}

static void run_stretch(const Evaluator *evaluator, int64_t visit, int64_t count) {
  const Signature *signature = &evaluator->formula->program->signature;
  const int64_t *dims = evaluator->arguments->dims;
  int64_t unbroken = signature->parted_axes ? unbroken_visits(signature, dims) : 0;
  for (int64_t end = visit + count, block; visit < end; visit += block) {
    block = min64(min64(BLOCK_ELEMENTS, end - visit),
                  unbroken ? unbroken - visit % unbroken : INT64_MAX);
    int64_t first =
        unbroken ? visited_element(dims, NULL, signature->rank, signature->parted_axes, visit)
                 : visit;
    evaluator_run_block(evaluator, visit, first, (int)block);
  }
}

static void run_elements(const void *context, int thread, int64_t begin, int64_t end) {
  Evaluator evaluator = start_evaluator(context, thread);
  run_stretch(&evaluator, begin, end - begin);
  tallies_flush(context, evaluator.tallies);
}

static void finish_output(const FormulaRun *run, int thread, int64_t output, Partials partials) {
  const Program *program = run->program;
  const double *uniforms = run->work;
  double *values = thread_values(run, thread);
  for (int i = 0; i < program->count; i++) {
    const Instruction *instruction = &program->instructions[i];
    if (instruction->phase == PHASE_UNIFORM) {
      values[i] = uniforms[i];
    } else if (instruction->phase == PHASE_FINAL) {
      values[i] = instruction->op == OP_REDUCE ? total_of(run, instruction, partials)
                                               : evaluate(run, instruction, values, output);
    }
  }
}

static void finish_outputs(const void *context, int thread, int64_t begin, int64_t end) {
  const FormulaRun *run = context;
  int64_t outputs = run->arguments.outer * run->arguments.inner;
  for (int64_t output = begin; output < end; output++) {
    finish_output(
        run, thread, output,
        (Partials){run->arguments.partials + output, run->arguments.parts * outputs, outputs});
  }
}

// A tile is one part of the reductions into neighbouring outputs: several short lines, or some of
// the columns of one outer index.
static int64_t tile_lines(const FormulaArguments *a) {
  return a->parts > 1 ? 1 : clamp64(GRAIN / 4 / a->length, 1, TILE_OUTPUTS) / a->inner;
}

static int64_t tile_count(const FormulaArguments *a) {
  return divide_up(a->outer, max64(tile_lines(a), 1)) * a->parts *
         divide_up(a->inner, TILE_OUTPUTS);
}

static void reduce_tile(const FormulaRun *run, int thread, Evaluator *evaluator, int64_t tile) {
  const FormulaArguments *a = &run->arguments;
  int64_t column = take_digit(&tile, divide_up(a->inner, TILE_OUTPUTS)) * TILE_OUTPUTS;
  int64_t part = take_digit(&tile, a->parts);
  int64_t outer = tile * max64(tile_lines(a), 1);
  int64_t lines = clamp64(tile_lines(a), 1, a->outer - outer);
  int64_t width = min64(TILE_OUTPUTS, a->inner - column);
  int64_t rows = lines * min64(a->part_length, a->length - part * a->part_length);
  int64_t first = (outer * a->length + part * a->part_length) * a->inner + column;
  evaluator->first_output = outer * a->inner + column;
  bool contiguous = width == a->inner;
  for (int64_t row = 0; row < (contiguous ? 1 : rows); row++)
    run_stretch(evaluator, first + row * a->inner, contiguous ? rows * width : width);

  for (int64_t i = 0; !a->partials && i < lines * width; i++) {
    finish_output(run, thread, evaluator->first_output + i,
                  (Partials){evaluator->partials + i, TILE_OUTPUTS, 0});
  }
  for (int64_t r = 0; a->partials && r < evaluator->formula->program->reductions; r++) {
    memcpy(a->partials + (r * a->parts + part) * a->outer * a->inner + evaluator->first_output,
           evaluator->partials + r * TILE_OUTPUTS, (size_t)(lines * width) * sizeof(Partial));
  }
}

static void reduce_tiles(const void *context, int thread, int64_t begin, int64_t end) {
  Evaluator evaluator = start_evaluator(context, thread);
  for (int64_t tile = begin; tile < end; tile++) reduce_tile(context, thread, &evaluator, tile);
  tallies_flush(context, evaluator.tallies);
}

void cpu_formula(Workers *workers, const FormulaRun *run) {
  const FormulaArguments *arguments = &run->arguments;
  const Program *program = run->program;
  double *uniforms = run->work;
  for (int i = 0; i < program->count; i++) {
    if (program->instructions[i].phase == PHASE_UNIFORM)
      uniforms[i] = evaluate(run, &program->instructions[i], uniforms, 0);
  }
  int64_t size = arguments->outer * arguments->length * arguments->inner;
  int64_t tasks = program->reductions ? tile_count(arguments) : size;
  workers_for(workers, tasks, divide_up(GRAIN / 4, divide_up(size, tasks)),
              program->reductions ? reduce_tiles : run_elements, run);
  if (arguments->partials)
    workers_for(workers, arguments->outer * arguments->inner, GRAIN / 16, finish_outputs, run);
  if (arguments->random) arguments->random->runs++;
}

void cpu_reseed(Workers *workers, const Reseed *job) {
  reseed(job);
}
