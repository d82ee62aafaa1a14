// Compiles formulas and launches their kernels.
#include <stdlib.h>

#include "cuda/formula_source.h"
#include "cuda/gpu.h"
#include "cuda/launch/launch.h"
#include "cuda/loader/driver.h"
#include "cuda/loader/nvrtc.h"
#include "os/memory.h"

// Each block clears and flushes its tallies, so there are no more than can run at once.
#define TALLYING_BLOCKS_PER_MULTIPROCESSOR 6

typedef struct {
  CUmodule module;
  CUfunction elements, finish;
  int depth;
} GpuFormula;

static void destroy(Backend *backend, void *handle) {
  GpuFormula *formula = handle;
  ThreadState saved;
  if (formula->module && gpu_enter_idle(backend, &saved)) {
    driver.unload_module(formula->module);
    gpu_leave(saved);
  }
  free(formula);
}

typedef struct {
  Backend *backend;
  const Program *program;
  BackendPlan *made;
} Compilation;

static bool compile(void *context, Error *error) {
  const Compilation *job = context;
  size_t size = 0;
  char *source = formula_source(job->program, error);
  char *code = source
                   ? nvrtc_compile(source, ((const Gpu *)job->backend)->architecture, &size, error)
                   : NULL;
  GpuFormula *formula = code ? allocate_zeroed(sizeof *formula, error) : NULL;
  const char *doing = "loading a formula";
  bool ok = formula && gpu_check_driver(driver.load_module(&formula->module, code), doing, error) &&
            gpu_check_driver(driver.find_kernel(&formula->elements, formula->module, "elements"),
                             doing, error) &&
            gpu_check_driver(driver.find_kernel(&formula->finish, formula->module, "finish"), doing,
                             error);
  free(code);
  free(source);
  if (ok) {
    formula->depth = formula_depth(job->program);

    *job->made = (BackendPlan){formula, (int64_t)size, 0, destroy};
  } else if (formula) {
    destroy(job->backend, formula);
  }
  return ok;
}

bool gpu_plan_formula(Backend *backend, const Program *program, BackendPlan *made, Error *error) {
  return gpu_on_large_stack(backend, compile, &(Compilation){backend, program, made}, error);
}

static bool launch(Backend *backend, CUfunction kernel, int64_t blocks, BlockShape shape,
                   const FormulaRun *run, Error *error) {
  const Signature *signature = &run->program->signature;
  Table tables[MAX_FORMULA_TABLES];
  for (int name = 0; signature->tables && name < MAX_FORMULA_NAMES; name++) {
    const Binding *binding = &signature->bindings[name];
    if (binding->kind == BOUND_TABLE)
      tables[binding->ordinal] = *formula_table(&run->arguments, binding);
  }
  return launch_blocks(backend, kernel, blocks, shape, ARGUMENTS(&run->arguments, tables), error);
}

static bool launch_elements(Backend *backend, const FormulaRun *run, Error *error) {
  const GpuFormula *formula = run->plan;
  const FormulaArguments *a = &run->arguments;
  BlockShape shape = {FORMULA_THREADS, 1, 1};
  // A small job is over soonest with one element to a thread.
  int64_t blocks =
      divide_up(a->length, (int64_t)FORMULA_THREADS * (a->length > MIB ? formula->depth : 1));
  if (run->program->reductions) {
    shape.x = power_of_two_from(a->inner, FORMULA_THREADS);
    shape.y = power_of_two_from(min64(a->length, a->part_length) / 4, FORMULA_THREADS / shape.x);
    shape.z = (int)min64(FORMULA_THREADS / (shape.x * shape.y), 64);  // CUDA's limit
    blocks = divide_up(a->inner, shape.x) * a->parts * divide_up(a->outer, shape.z);
  }
  if (run->program->signature.tally_share)
    blocks = min64(blocks,
                   (int64_t)((Gpu *)backend)->multiprocessors * TALLYING_BLOCKS_PER_MULTIPROCESSOR);
  return launch(backend, formula->elements, blocks, shape, run, error);
}

bool gpu_formula(Backend *backend, const FormulaRun *run, Error *error) {
  const GpuFormula *formula = run->plan;
  const FormulaArguments *a = &run->arguments;
  if (!launch_elements(backend, run, error)) return false;
  if (!a->partials)
    return !a->random || launch(backend, formula->finish, 1, (BlockShape){1, 1, 1}, run, error);
  int y = power_of_two_from(a->parts, FORMULA_THREADS);
  int x = FORMULA_THREADS / y;
  return launch(backend, formula->finish, divide_up(a->outer * a->inner, x), (BlockShape){x, y, 1},
                run, error);
}
