// Runs a pass through cuFFT.
#include <stdlib.h>

#include "cuda/graph/capture.h"
#include "cuda/loader/cufft_library.h"
#include "os/memory.h"

// cuFFT does not say what a plan's own tables take; this is a nominal charge for them.
#define NOMINAL_TABLE_BYTES (64 * KIB)
#define AMPLE_PLANNING_BYTES (1024 * MIB)

typedef struct {
  CufftHandle handle;
  void *work;
  CUstream stream;
} GpuPlan;

static bool check(const Backend *backend, CufftResult result, const char *doing, Error *error) {
  if (result == CUFFT_DONE) return true;
  // cuFFT hides the CUDA error behind its own, and that one may be fatal.
  Error hidden = {0};
  gpu_check(driver.query_stream(gpu_queue(backend)), doing, &hidden);
  return gpu_check_alive(error) && cufft_fail(result, doing, error);
}

// With no room for its tables or kernels, cuFFT blames itself or the size.
static bool check_planning(const Backend *backend, CufftResult result, Error *error) {
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  if (result != CUFFT_DONE && driver.free_memory(&free_bytes, &total_bytes) == CUDA_SUCCESS &&
      free_bytes < AMPLE_PLANNING_BYTES) {
    return FAIL(error, STATUS_OUT_OF_MEMORY,
                "out of memory on %s: cuFFT cannot plan with %zu of %zu bytes free (code %d)",
                backend->name, free_bytes, total_bytes, result);
  }
  return check(backend, result, "planning", error);
}

static bool fill_plan(const Backend *backend, const FftPass *pass, GpuPlan *plan,
                      size_t *work_bytes, Error *error) {
  long long lengths[MAX_PASS_RANK];
  for (int axis = 0; axis < pass->rank; axis++) lengths[axis] = pass->lengths[axis];
  // With no embedding cuFFT takes the data to be dense, and ignores strides and distances.
  long long *embed = pass->inner > 1 ? lengths : NULL;
  // Plans share one work area from the pool, since they run on one stream.
  return check_planning(backend, cufft.set_auto_allocation(plan->handle, 0), error) &&
         check_planning(
             backend,
             cufft.make_plan(plan->handle, pass->rank, lengths, embed, pass->inner, 1, embed,
                             pass->inner, 1, cufft_type(pass->kind, pass->precision),
                             pass->outer * pass->inner, work_bytes),
             error) &&
         // Planning uploads tables on the default stream, which ours does not wait for.
         gpu_check(driver.synchronize(CU_STREAM_LEGACY), "planning", error);
}

static void destroy_plan(Backend *backend, void *handle) {
  GpuPlan *plan = handle;
  WHEN_IDLE(backend) {
    captures_pause();
    cufft.destroy(plan->handle);
    captures_resume();
  }
  free(plan);
}

typedef struct {
  const Backend *backend;
  const FftPass *pass;
  BackendPlan *made;
} Planning;

static bool make_plan(void *context, Error *error) {
  const Planning *job = context;
  GpuPlan *plan = allocate_zeroed(sizeof *plan, error);
  if (!plan) return false;
  if (check_planning(job->backend, cufft.create(&plan->handle), error)) {
    size_t work_bytes = 0;
    if (fill_plan(job->backend, job->pass, plan, &work_bytes, error)) {
      *job->made = (BackendPlan){plan, NOMINAL_TABLE_BYTES, (int64_t)work_bytes, destroy_plan};
      return true;
    }
    cufft.destroy(plan->handle);
  }
  free(plan);
  return false;
}

static void destroy_nothing(Backend *backend, void *handle) {}

bool gpu_plan_fft(Backend *backend, const FftPass *pass, BackendPlan *made, Error *error) {
  if (pass_takes_columns(pass)) {
    *made = (BackendPlan){.destroy = destroy_nothing};
    return true;
  }
  captures_pause();
  bool planned = gpu_on_large_stack(backend, make_plan, &(Planning){backend, pass, made}, error);
  captures_resume();
  return planned;
}

bool gpu_fft(Backend *backend, const FftRun *run, Error *error) {
  if (pass_takes_columns(run->pass)) return gpu_column_fft(backend, run, error);
  GpuPlan *plan = run->plan;
  const char *doing = "transforming";
  if (plan->stream != gpu_queue(backend)) {
    if (!check(backend, cufft.set_stream(plan->handle, gpu_queue(backend)), doing, error))
      return false;
    plan->stream = gpu_queue(backend);
  }
  if (run->work_bytes > 0 && plan->work != run->work) {
    if (!check(backend, cufft.set_work_area(plan->handle, run->work), doing, error)) return false;
    plan->work = run->work;
  }
  int sign = run->inverse ? CUFFT_SIGN_INVERSE : CUFFT_SIGN_FORWARD;
  return check(backend, cufft.execute(plan->handle, (void *)run->in, run->out, sign), doing, error);
}
