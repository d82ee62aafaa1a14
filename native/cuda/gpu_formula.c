// Compiles formulas and launches their kernels.
#include <cuda.h>
#include <dlfcn.h>
#include <stdlib.h>

#include "cuda/formula_source.h"
#include "cuda/gpu.h"
#include "cuda/nvrtc.h"

typedef struct {
  cudaKernel_t kernel;
  // A small formula costs little but its launch, and the driver's own is quicker than the
  // runtime's.
  CUfunction function;
  __typeof__(cuLaunchKernel) *launch_directly;
} Kernel;

typedef struct {
  cudaLibrary_t library;
  Kernel elements, finish;
  int depth;
} GpuFormula;

static void destroy(Backend *backend, void *handle) {
  GpuFormula *formula = handle;
  gpu_await_queue(backend);
  if (formula->library) cudaLibraryUnload(formula->library);
  free(formula);
}

static bool find_kernel(cudaLibrary_t library, const char *name, Kernel *found, Error *error) {
  if (!gpu_check(cudaLibraryGetKernel(&found->kernel, library, name), "loading a formula", error))
    return false;
  void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  if (!driver) return true;
  __typeof__(cuKernelGetFunction) *get_function = dlsym(driver, "cuKernelGetFunction");
  if (get_function && get_function(&found->function, found->kernel) == CUDA_SUCCESS)
    found->launch_directly = dlsym(driver, "cuLaunchKernel");
  dlclose(driver);  // the runtime keeps it loaded
  return true;
}

bool gpu_plan_formula(Backend *backend, const Program *program, BackendPlan *made, Error *error) {
  size_t size = 0;
  char *source = formula_source(program, error);
  char *code =
      source ? nvrtc_compile(source, ((const Gpu *)backend)->architecture, &size, error) : NULL;
  GpuFormula *formula = code ? allocate_zeroed(sizeof *formula, error) : NULL;
  const char *doing = "loading a formula";
  bool ok = formula &&
            gpu_check(cudaLibraryLoadData(&formula->library, code, NULL, NULL, 0, NULL, NULL, 0),
                      doing, error) &&
            find_kernel(formula->library, "elements", &formula->elements, error) &&
            find_kernel(formula->library, "finish", &formula->finish, error);
  free(code);
  free(source);
  if (ok) {
    formula->depth = formula_depth(program);
    *made = (BackendPlan){formula, (int64_t)size, 0, destroy};
  } else if (formula) {
    destroy(backend, formula);
  }
  return ok;
}

static bool launch(Backend *backend, const Kernel *kernel, int64_t blocks, int x, int y, int z,
                   const FormulaArguments *arguments, Error *error) {
  void *parameters[] = {(void *)arguments};
  dim3 grid = {grid_blocks(backend, blocks), 1, 1};
  dim3 block = {(unsigned)x, (unsigned)y, (unsigned)z};
  cudaStream_t stream = gpu_queue(backend);
  // The driver refuses a thread that has no context yet. The runtime mends that, or names the
  // fault.
  return (kernel->launch_directly &&
          kernel->launch_directly(kernel->function, grid.x, 1, 1, block.x, block.y, block.z, 0,
                                  stream, parameters, NULL) == CUDA_SUCCESS) ||
         gpu_check(cudaLaunchKernel(kernel->kernel, grid, block, parameters, 0, stream),
                   "launching a formula", error);
}

static bool launch_elements(Backend *backend, const GpuFormula *formula, const FormulaArguments *a,
                            Error *error) {
  if (!a->partials) {
    // A small job is over soonest with one element to a thread.
    int64_t per_thread = a->length > MIB ? formula->depth : 1;
    return launch(backend, &formula->elements, divide_up(a->length, FORMULA_THREADS * per_thread),
                  FORMULA_THREADS, 1, 1, a, error);
  }
  int x = power_of_two_from(a->inner, FORMULA_THREADS);
  int y = power_of_two_from(min64(a->length, a->part_length) / 4, FORMULA_THREADS / x);
  int z = (int)min64(FORMULA_THREADS / (x * y), 64);  // CUDA's limit
  return launch(backend, &formula->elements,
                divide_up(a->inner, x) * a->parts * divide_up(a->outer, z), x, y, z, a, error);
}

bool gpu_run_formula(Backend *backend, const FormulaRun *run, Error *error) {
  const GpuFormula *formula = run->plan;
  const FormulaArguments *a = &run->arguments;
  if (!launch_elements(backend, formula, a, error)) return false;
  if (!a->partials && !a->runs) return true;
  int y = power_of_two_from(a->parts, FORMULA_THREADS);
  int x = FORMULA_THREADS / y;
  return launch(backend, &formula->finish, divide_up(a->outer * a->inner, x), x, y, 1, a, error);
}
