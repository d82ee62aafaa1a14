#include "ops/fft/fft_schedule.h"

#include "base/fast_size.h"

// A loop of passes beats two transposes if it is short or if each pass fills the GPU.
#define MAX_SHORT_LOOP 4
#define MIN_LOOPED_BYTES (4 * MIB)
// Beyond this, cuFFT takes longer over many columns of an odd length than two transposes would.
#define LONG_COLUMN 2048
// cuFFT refuses a huge batch if a length has a larger prime factor.
#define MAX_HUGE_FACTOR 127

// Takes up to `most` neighbouring axes out of `axes`, ending at `last`. Axes of length 1 are no
// gap.
static FftPass take_pass(const Shape *shape, unsigned *axes, int last, int most) {
  int64_t reversed[MAX_PASS_RANK];
  FftPass pass = {.inner = shape_span(shape, last + 1, shape->rank)};
  int axis = last;
  for (; axis >= 0; axis--) {
    if (shape->dims[axis] == 1) continue;
    if (!((*axes >> axis) & 1U) || pass.rank == most) break;
    reversed[pass.rank++] = shape->dims[axis];
    *axes &= ~(1U << axis);
  }
  pass.outer = shape_span(shape, 0, axis + 1);
  for (int i = 0; i < pass.rank; i++) pass.lengths[i] = reversed[pass.rank - 1 - i];
  return pass;
}

static bool is_column(const Backend *backend, int64_t length) {
  return length <= backend->abilities.max_column_length && is_smooth(length, 7);
}

static bool takes_all_at_once(const Backend *backend, const FftPass *pass) {
  return backend->abilities.fft_takes_two_batch_axes ||
         (pass->rank == 1 && is_column(backend, pass->lengths[0]));
}

static bool is_real_column(const Backend *backend, const FftPass *pass) {
  return pass->kind != COMPLEX_TO_COMPLEX && backend->abilities.columns_may_be_real &&
         takes_all_at_once(backend, pass);
}

// Columns cannot be split into pieces, so they must become rows.
static bool has_too_many_columns(const Backend *backend, const FftPass *pass) {
  return pass_points(pass) * pass->inner > backend->abilities.max_pass_elements &&
         !is_smooth(pass_points(pass), MAX_HUGE_FACTOR);
}

static bool is_slow_in_columns(const Backend *backend, const FftPass *pass) {
  int64_t length = pass->lengths[0];
  return !backend->abilities.fft_takes_two_batch_axes && pass->rank == 1 && length > LONG_COLUMN &&
         pass->inner > LONG_COLUMN && length % 2 == 1;
}

static StepMethod choose_method(const Backend *backend, const FftPass *pass) {
  if (pass->inner == 1 || is_real_column(backend, pass)) return STEP_DIRECT;
  if (pass->kind != COMPLEX_TO_COMPLEX || has_too_many_columns(backend, pass) ||
      is_slow_in_columns(backend, pass))
    return STEP_TRANSPOSED;
  int64_t bytes = pass_points(pass) * pass->inner * dtype_bytes(dtype_complex(pass->precision));
  return takes_all_at_once(backend, pass) || pass->outer <= MAX_SHORT_LOOP ||
                 bytes >= MIN_LOOPED_BYTES
             ? STEP_DIRECT
             : STEP_TRANSPOSED;
}

static void add_step(FftSchedule *schedule, FftPass pass, FftKind kind, DType precision) {
  pass.kind = kind;
  pass.precision = precision;
  StepMethod method = pass.lengths[0] == 1 ? STEP_CONVERT : choose_method(schedule->backend, &pass);
  schedule->steps[schedule->step_count++] = (FftStep){.pass = pass, .method = method};
}

static void list_steps(FftSchedule *schedule, const FftSpec *spec, DType precision) {
  unsigned axes = spec->axes;
  if (fft_spec_is_real(spec)) {
    FftPass pass = {.rank = 1, .lengths = {1}, .outer = shape_size(&spec->shape), .inner = 1};
    int64_t length = spec->shape.dims[spec->halved];
    bool goes_alone = schedule->backend->abilities.columns_may_be_real &&
                      is_column(schedule->backend, length) &&
                      shape_span(&spec->shape, spec->halved + 1, spec->shape.rank) > 1;
    if (length > 1)
      pass = take_pass(&spec->shape, &axes, spec->halved, goes_alone ? 1 : MAX_PASS_RANK);
    add_step(schedule, pass, schedule->inverse ? COMPLEX_TO_REAL : REAL_TO_COMPLEX, precision);
  }
  Shape spectrum = fft_spectrum_shape(spec);
  for (int axis = spectrum.rank - 1; axis >= 0; axis--) {
    if (((axes >> axis) & 1U) && spectrum.dims[axis] > 1) {
      unsigned left = axes;
      FftPass pass = take_pass(&spectrum, &left, axis, MAX_PASS_RANK);
      bool goes_alone =
          pass_takes_columns(&pass) && is_column(schedule->backend, spectrum.dims[axis]);
      add_step(schedule, take_pass(&spectrum, &axes, axis, goes_alone ? 1 : MAX_PASS_RANK),
               COMPLEX_TO_COMPLEX, precision);
    }
  }
}

bool fft_transposes(Backend *backend, const FftSpec *spec, DType precision) {
  FftSchedule schedule = {.backend = backend};
  list_steps(&schedule, spec, precision);
  return __builtin_popcount(spec->axes) == 1 && schedule.steps[0].method == STEP_TRANSPOSED;
}

static int64_t choose_piece(const Backend *backend, const FftPass *pass) {
  if (pass->inner > 1) return takes_all_at_once(backend, pass) ? pass->outer : 1;
  if (pass->outer * pass_points(pass) <= backend->abilities.max_pass_elements) return pass->outer;
  int64_t piece = max64(backend->abilities.max_pass_elements / pass_points(pass), 1);
  // Each piece of real data must start on a complex element's boundary.
  return pass->kind == COMPLEX_TO_COMPLEX ? piece : min64(round_up(piece, 2), pass->outer);
}

// The pass as the back end meets it, before it is cut into pieces.
static FftPass whole_pass(const FftStep *step) {
  FftPass pass = step->pass;
  if (step->method == STEP_TRANSPOSED) {
    pass.outer *= pass.inner;
    pass.inner = 1;
  }
  return pass;
}

static const Plan *plan_piece(Call *call, FftPass pass, int64_t outer, int64_t *work_bytes) {
  pass.outer = outer;
  const Plan *plan = call_plan(call, &(PlanKey){.pass = pass});
  if (plan) *work_bytes = max64(*work_bytes, plan->made.work_bytes);
  return plan;
}

static bool plan_step(Call *call, FftStep *step, int64_t *work_bytes) {
  FftPass pass = whole_pass(step);
  step->piece = choose_piece(call->backend, &pass);
  step->plan = plan_piece(call, pass, step->piece, work_bytes);
  if (step->piece < pass.outer && pass.outer % step->piece != 0)
    step->rest_plan = plan_piece(call, pass, pass.outer % step->piece, work_bytes);
  return call->error->status == STATUS_OK;
}

bool fft_schedule(Call *call, const FftSpec *spec, FftOptions options, FftSchedule *schedule) {
  Shape spectrum = fft_spectrum_shape(spec);
  int64_t complex_bytes = shape_size(&spectrum) * dtype_bytes(dtype_complex(options.precision));
  int64_t real_bytes = shape_size(&spec->shape) * dtype_bytes(options.precision);
  schedule->backend = call->backend;
  schedule->spec = *spec;
  schedule->inverse = options.inverse;
  schedule->scale = options.scale;
  schedule->precision = options.precision;
  schedule->step_count = 0;
  list_steps(schedule, spec, options.precision);

  int64_t work_bytes = 0;
  bool transposes = false;
  for (int i = 0; i < schedule->step_count; i++) {
    FftStep *step = &schedule->steps[i];
    if (step->method == STEP_CONVERT) continue;
    if (!plan_step(call, step, &work_bytes)) return false;
    transposes |= step->method == STEP_TRANSPOSED;
  }
  bool real = fft_spec_is_real(spec);
  bool transposes_real = real && schedule->steps[0].method == STEP_TRANSPOSED;
  bool aligns =
      real && !call->backend->abilities.fft_takes_any_alignment && !options.real_is_aligned;
  bool keeps = real && options.inverse && !options.may_destroy_input;
  schedule->work = work_bytes ? call_scratch(call, work_bytes) : NULL;
  schedule->spectrum = keeps ? call_scratch(call, complex_bytes) : NULL;
  schedule->aligned = aligns ? call_scratch(call, real_bytes) : NULL;
  schedule->transposed_real = transposes_real ? call_scratch(call, real_bytes) : NULL;
  schedule->transposed_complex = transposes ? call_scratch(call, complex_bytes) : NULL;
  return call->error->status == STATUS_OK;
}

static bool run_pieces(Backend *backend, const FftStep *step, int64_t outer, FftRun run,
                       Error *error) {
  for (int64_t left = outer;; left -= step->piece) {
    const Plan *plan = left < step->piece ? step->rest_plan : step->plan;
    run.pass = &plan->key.pass;
    run.plan = plan->made.handle;
    run.work_bytes = plan->made.work_bytes;
    if (!submit_fft(backend, &run, error)) return false;
    if (left <= step->piece) return true;
    int64_t in_bytes = pass_side_bytes(run.pass, pass_input_type(run.pass));
    run.in = (const char *)run.in + in_bytes;
    if (run.input_scratch) run.input_scratch = (char *)run.input_scratch + in_bytes;
    run.out = (char *)run.out + pass_side_bytes(run.pass, pass_output_type(run.pass));
  }
}

static Hermitian hermitian_for(const FftPass *pass, const FftRun *run) {
  int64_t length = pass->lengths[pass->rank - 1];
  return (Hermitian){.from = run->in,
                     .to = run->input_scratch,
                     .precision = pass->precision,
                     .factor = run->scale,
                     .rows = pass->outer * pass_points(pass) / length,
                     .planes = pass->rank > 2 ? pass->lengths[pass->rank - 3] : 1,
                     .plane_rows = pass->rank > 1 ? pass->lengths[pass->rank - 2] : 1,
                     .bins = length / 2 + 1,
                     .nyquist = length % 2 ? 0 : length / 2};
}

// What the back end's transform cannot do by itself is a command before or after it.
static bool run_pass(Backend *backend, const FftStep *step, FftRun run, Error *error) {
  FftPass pass = whole_pass(step);
  if (pass_takes_columns(&step->plan->key.pass))
    return run_pieces(backend, step, pass.outer, run, error);
  if (pass.kind == COMPLEX_TO_REAL && !backend->abilities.fft_takes_any_spectrum) {
    Hermitian repair = hermitian_for(&pass, &run);
    if (!submit_hermitian(backend, &repair, error)) return false;
    run.in = repair.to;
    run.scale = 1;
  }
  if (run.scale == 1 || backend->abilities.fft_scales)
    return run_pieces(backend, step, pass.outer, run, error);
  Scale scale = {run.out, pass.precision, pass.outer * pass_bins(&pass) * pass.inner, run.scale};
  run.scale = 1;
  return run_pieces(backend, step, pass.outer, run, error) && submit_scale(backend, &scale, error);
}

static bool run_transposed(const FftSchedule *schedule, const FftStep *step, FftRun run,
                           Error *error) {
  Backend *backend = schedule->backend;
  const FftPass *pass = &step->pass;
  DType from = pass_input_type(pass);
  DType to = pass_output_type(pass);
  FftRun transposed = run;
  transposed.input_scratch =
      dtype_is_complex(from) ? schedule->transposed_complex : schedule->transposed_real;
  transposed.in = transposed.input_scratch;
  transposed.out = dtype_is_complex(to) ? schedule->transposed_complex : schedule->transposed_real;
  return submit_transposition(backend, from, pass->outer, pass_side_points(pass, from), pass->inner,
                              run.in, transposed.input_scratch, error) &&
         run_pass(backend, step, transposed, error) &&
         submit_transposition(backend, to, pass->outer, pass->inner, pass_side_points(pass, to),
                              transposed.out, run.out, error);
}

static bool run_direct(const FftSchedule *schedule, const FftStep *step, FftRun run, Error *error) {
  Backend *backend = schedule->backend;
  const FftPass *pass = &step->pass;

  const void *real = pass->kind == REAL_TO_COMPLEX ? run.in : run.out;
  if (pass->kind == COMPLEX_TO_COMPLEX || pass->inner > 1 || !schedule->aligned ||
      (intptr_t)real % dtype_bytes(dtype_complex(pass->precision)) == 0) {
    return run_pass(backend, step, run, error);
  }
  int64_t bytes = pass->outer * pass_points(pass) * dtype_bytes(pass->precision);
  FftRun moved = run;
  if (pass->kind == REAL_TO_COMPLEX) {
    moved.in = schedule->aligned;
    return submit_copy(backend, &(Copy){schedule->aligned, run.in, bytes, pass->precision},
                       error) &&
           run_pass(backend, step, moved, error);
  }
  moved.out = schedule->aligned;
  return run_pass(backend, step, moved, error) &&
         submit_copy(backend, &(Copy){run.out, schedule->aligned, bytes, pass->precision}, error);
}

static bool run_step(const FftSchedule *schedule, int index, const void *in, void *out,
                     void *input_scratch, Error *error) {
  Backend *backend = schedule->backend;
  const FftStep *step = &schedule->steps[index];
  if (step->method == STEP_CONVERT) {
    Remap convert =
        remap_make(pass_input_type(&step->pass), in, pass_output_type(&step->pass), out);
    remap_add(&convert, step->pass.outer, 1, 1);
    return submit_simplified_remap(backend, &convert, error);
  }
  int scaled = schedule->steps[0].method == STEP_CONVERT ? 1 : 0;
  FftRun run = {.in = in,
                .out = out,
                .input_scratch = input_scratch,
                .work = schedule->work,
                .inverse = schedule->inverse,
                .scale = index == scaled ? schedule->scale : 1};
  return (step->method == STEP_DIRECT ? run_direct : run_transposed)(schedule, step, run, error);
}

static bool run_steps(const void *context, const Transform *transform, Error *error) {
  const FftSchedule *schedule = context;
  bool real_last = transform->inverse && transform->halved != NOT_HALVED;
  const void *in = transform->in;
  for (int i = real_last ? 1 : 0; i < schedule->step_count; i++, in = transform->between) {
    if (!run_step(schedule, i, in, transform->between, NULL, error)) return false;
  }
  return !real_last || run_step(schedule, 0, in, transform->out, transform->between, error);
}

bool fft_execute(const FftSchedule *schedule, void *in, void *out, Error *error) {
  const FftSpec *spec = &schedule->spec;
  if (schedule->step_count == 0) {
    DType dtype = dtype_complex(schedule->precision);
    return in == out ||
           submit_copy(schedule->backend,
                       &(Copy){out, in, shape_size(&spec->shape) * dtype_bytes(dtype), dtype},
                       error);
  }
  Transform transform = {spec->shape,
                         spec->axes,
                         spec->halved,
                         schedule->precision,
                         .inverse = schedule->inverse,
                         .scale = schedule->scale,
                         .in = in,
                         .out = out,
                         .between = out};
  if (schedule->inverse && fft_spec_is_real(spec))
    transform.between = schedule->spectrum ? schedule->spectrum : in;
  return backend_transform(schedule->backend, &transform, run_steps, schedule, error);
}
