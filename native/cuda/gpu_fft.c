// Runs a pass through cuFFT.
#include <stdlib.h>

#include "cuda/cufft_library.h"

// cuFFT does not say what a plan's own tables take; this is a nominal charge for them.
#define NOMINAL_TABLE_BYTES (64 * KIB)

typedef struct {
  CufftHandle handle;
  FftPass pass;
  bool needs_work;
  void *work;
  cudaStream_t stream;
} GpuPlan;

static bool make_plan(GpuPlan *plan, size_t *work_bytes, Error *error) {
  const FftPass *pass = &plan->pass;
  long long lengths[MAX_PASS_RANK];
  for (int axis = 0; axis < pass->rank; axis++) lengths[axis] = pass->lengths[axis];
  // With no embedding cuFFT takes the data to be dense, and ignores strides and distances.
  long long *embed = pass->inner > 1 ? lengths : NULL;
  const char *doing = "planning";
  // Plans share one work area from the pool, since they run on one stream.
  return cufft_check(cufft.set_auto_allocation(plan->handle, 0), doing, error) &&
         cufft_check(cufft.make_plan(plan->handle, pass->rank, lengths, embed, pass->inner, 1,
                                     embed, pass->inner, 1, cufft_type(pass->kind, pass->precision),
                                     pass->outer * pass->inner, work_bytes),
                     doing, error) &&

         // Planning uploads tables on the default stream, which ours does not wait for.
         gpu_check(cudaStreamSynchronize(cudaStreamLegacy), doing, error);
}

static void destroy_plan(Backend *backend, void *handle) {
  GpuPlan *plan = handle;
  gpu_await_queue(backend);
  cufft.destroy(plan->handle);
  free(plan);
}

bool gpu_plan_fft(Backend *backend, const FftPass *pass, BackendPlan *made, Error *error) {
  GpuPlan *plan = allocate_zeroed(sizeof *plan, error);
  if (!plan) return false;
  plan->pass = *pass;
  if (cufft_check(cufft.create(&plan->handle), "planning", error)) {
    size_t work_bytes = 0;
    if (make_plan(plan, &work_bytes, error)) {
      plan->needs_work = work_bytes > 0;
      *made = (BackendPlan){plan, NOMINAL_TABLE_BYTES, (int64_t)work_bytes, destroy_plan};
      return true;
    }
    cufft.destroy(plan->handle);
  }
  free(plan);
  return false;
}

bool gpu_run_fft(Backend *backend, const FftRun *run, Error *error) {
  GpuPlan *plan = run->plan;
  const FftPass *pass = &plan->pass;
  const char *doing = "transforming";
  if (plan->stream != gpu_queue(backend)) {
    if (!cufft_check(cufft.set_stream(plan->handle, gpu_queue(backend)), doing, error))
      return false;
    plan->stream = gpu_queue(backend);
  }
  if (plan->needs_work && plan->work != run->work) {
    if (!cufft_check(cufft.set_work_area(plan->handle, run->work), doing, error)) return false;
    plan->work = run->work;
  }
  int sign = run->inverse ? CUFFT_SIGN_INVERSE : CUFFT_SIGN_FORWARD;
  if (pass->kind == COMPLEX_TO_REAL) {
    // cuFFT overwrites this input, and goes wrong at some sizes unless it is Hermitian.
    return gpu_make_hermitian(backend, pass, run->in, run->spare, run->scale, error) &&
           cufft_check(cufft.execute(plan->handle, run->spare, run->out, sign), doing, error);
  }
  int64_t bins = pass->outer * pass_bins(pass) * pass->inner;
  return cufft_check(cufft.execute(plan->handle, (void *)run->in, run->out, sign), doing, error) &&
         (run->scale == 1 ||
          gpu_scale(backend, pass->precision, run->out, bins, run->scale, error));
}
