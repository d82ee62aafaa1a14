#include "cuda/gpu_module.h"

#include <stdlib.h>

#include "cuda/loader/nvrtc.h"
#include "os/memory.h"

static void destroy(Backend *backend, void *handle) {
  GpuModule *loaded = handle;
  if (loaded->module) WHEN_IDLE(backend) driver.unload_module(loaded->module);
  free(loaded);
}

typedef struct {
  const Gpu *gpu;
  const char *source;
  const char *const *names;
  GpuModule *loaded;
  size_t size;
} Compilation;

static bool compile(void *context, Error *error) {
  Compilation *job = context;
  const char *doing = "loading a compiled kernel";
  char *code = nvrtc_compile(job->source, job->gpu->architecture, &job->size, error);
  bool ok = code && gpu_check(driver.load_module(&job->loaded->module, code), doing, error);
  for (int i = 0; ok && i < MODULE_KERNELS && job->names[i]; i++)
    ok = gpu_check(driver.find_kernel(&job->loaded->kernels[i], job->loaded->module, job->names[i]),
                   doing, error);
  free(code);
  return ok;
}

bool gpu_plan_module(Backend *backend, char *source, const char *const names[MODULE_KERNELS],
                     size_t handle_bytes, BackendPlan *made, Error *error) {
  Compilation job = {(const Gpu *)backend, source, names,
                     source ? allocate_zeroed(handle_bytes, error) : NULL, 0};
  bool ok = job.loaded && gpu_on_large_stack(backend, compile, &job, error);
  free(source);
  if (ok) {
    *made = (BackendPlan){job.loaded, (int64_t)job.size, 0, destroy};
  } else if (job.loaded) {
    destroy(backend, job.loaded);
  }
  return ok;
}
