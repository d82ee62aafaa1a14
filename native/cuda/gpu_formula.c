// Compiles formulas and launches their kernels.
#include <stdlib.h>

#include "cuda/formula_source.h"
#include "cuda/gpu.h"
#include "cuda/launch/launch.h"
#include "cuda/loader/driver.h"
#include "cuda/loader/nvrtc.h"
#include "os/memory.h"

typedef struct {
  CUmodule module;
  CUfunction elements, finish;
  int depth;
  bool reduces;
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
    formula->reduces = job->program->reductions > 0;
    *job->made = (BackendPlan){formula, (int64_t)size, 0, destroy};
  } else if (formula) {
    destroy(job->backend, formula);
  }
  return ok;
}

bool gpu_plan_formula(Backend *backend, const Program *program, BackendPlan *made, Error *error) {
  return gpu_on_large_stack(backend, compile, &(Compilation){backend, program, made}, error);
}

static bool launch(Backend *backend, CUfunction kernel, int64_t blocks, int x, int y, int z,
                   const FormulaArguments *arguments, Error *error) {
  return launch_blocks(backend, kernel, blocks, (BlockShape){x, y, z}, ARGUMENTS(arguments), error);
}

static bool launch_elements(Backend *backend, const GpuFormula *formula, const FormulaArguments *a,
                            Error *error) {
  if (!formula->reduces) {
    // A small job is over soonest with one element to a thread.
    int64_t per_thread = a->length > MIB ? formula->depth : 1;
    return launch(backend, formula->elements, divide_up(a->length, FORMULA_THREADS * per_thread),
                  FORMULA_THREADS, 1, 1, a, error);
  }
  int x = power_of_two_from(a->inner, FORMULA_THREADS);
  int y = power_of_two_from(min64(a->length, a->part_length) / 4, FORMULA_THREADS / x);
  int z = (int)min64(FORMULA_THREADS / (x * y), 64);  // CUDA's limit
  return launch(backend, formula->elements,
                divide_up(a->inner, x) * a->parts * divide_up(a->outer, z), x, y, z, a, error);
}

bool gpu_formula(Backend *backend, const FormulaRun *run, Error *error) {
  const GpuFormula *formula = run->plan;
  const FormulaArguments *a = &run->arguments;
  if (!launch_elements(backend, formula, a, error)) return false;
  if (!a->partials) return !a->random || launch(backend, formula->finish, 1, 1, 1, 1, a, error);
  int y = power_of_two_from(a->parts, FORMULA_THREADS);
  int x = FORMULA_THREADS / y;
  return launch(backend, formula->finish, divide_up(a->outer * a->inner, x), x, y, 1, a, error);
}
