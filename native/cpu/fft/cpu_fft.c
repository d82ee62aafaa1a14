// A pass of up to three axes, one axis at a time.
#include <stdlib.h>

#include "cpu/cpu_backend.h"
#include "cpu/cpu_commands.h"
#include "cpu/fft/real_fft.h"
#include "os/memory.h"

// Smaller passes finish before a second thread could help.
#define MIN_THREADED_POINTS 32768

typedef struct {
  Tables tables;
  FftKind kind;
  bool threaded;
  ScratchSize scratch;
  RealFft real;
  int axis_count;
  AxisFft axes[MAX_PASS_RANK];  // innermost first
} CpuPlan;

static void include_scratch(CpuPlan *plan, ScratchSize size) {
  plan->scratch.shared = max64(plan->scratch.shared, size.shared);
  plan->scratch.each = max64(plan->scratch.each, size.each);
}

static bool make_axes(CpuPlan *plan, const FftPass *pass) {
  int64_t outer = pass->outer * pass_points(pass);
  int64_t inner = pass->inner;
  for (int axis = pass->rank - 1; axis >= 0; axis--) {
    int64_t length = pass->lengths[axis];
    outer /= length;
    if (axis == pass->rank - 1 && pass->kind != COMPLEX_TO_COMPLEX) {
      if (!real_fft_make(&plan->tables, outer, length, pass->kind == COMPLEX_TO_REAL,
                         &plan->real)) {
        return false;
      }
      include_scratch(plan, plan->real.scratch);
      inner = length / 2 + 1;
      continue;
    }
    AxisFft *fft = &plan->axes[plan->axis_count++];
    AxisShape shape = {outer, length, inner, length * inner, length * inner};
    if (!axis_fft_make(&plan->tables, shape, fft)) return false;
    include_scratch(plan, fft->scratch);
    inner *= length;
  }
  return true;
}

static void destroy_plan(Backend *backend, void *handle) {
  CpuPlan *plan = handle;
  tables_free(&plan->tables);
  free(plan);
}

bool cpu_plan_fft(Backend *backend, const FftPass *pass, BackendPlan *made, Error *error) {
  CpuPlan *plan = allocate_zeroed(sizeof *plan, error);
  if (!plan) return false;
  plan->tables = (Tables){
      .precision = pass->precision, .kernels = cpu_kernels(pass->precision), .error = error};
  plan->kind = pass->kind;
  plan->threaded = pass->outer * pass_points(pass) * pass->inner >= MIN_THREADED_POINTS;
  if (!make_axes(plan, pass)) {
    destroy_plan(backend, plan);
    return false;
  }
  int threads = plan->threaded ? workers_threads(cpu_workers(backend)) : 1;
  *made = (BackendPlan){plan, (int64_t)sizeof *plan + plan->tables.bytes,
                        plan->scratch.shared + threads * plan->scratch.each, destroy_plan};
  return true;
}

void cpu_fft(Workers *workers, const FftRun *run) {
  const CpuPlan *plan = run->plan;
  Team team = {.kernels = plan->tables.kernels,
               .point_bytes = dtype_bytes(dtype_complex(plan->tables.precision)),
               .workers = plan->threaded ? workers : NULL};
  team = team_with_scratch(team, run->work, plan->scratch);
  const char *from = run->in;
  char *to = plan->kind == COMPLEX_TO_REAL ? run->input_scratch : run->out;
  if (plan->kind == REAL_TO_COMPLEX) {
    real_fft_run(&plan->real, team, from, to, run->scale);
    from = to;
  }
  for (int i = 0; i < plan->axis_count; i++) {
    bool scales = i == 0 && plan->kind == COMPLEX_TO_COMPLEX;
    Finish finish = {run->inverse, run->inverse, scales ? run->scale : 1};
    axis_fft_run(&plan->axes[i], team, from, to, finish);
    from = to;
  }
  if (plan->kind == COMPLEX_TO_REAL) real_fft_run(&plan->real, team, from, run->out, run->scale);
}
