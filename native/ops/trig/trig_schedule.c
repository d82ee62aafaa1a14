#include "ops/trig/trig_schedule.h"

// That of the real FFT which would give the same numbers along one axis.
static int64_t period_of(const TrigSpec *spec, int64_t length) {
  return 2 * (spec->type > 1 ? length : length + (spec->sine ? 1 : -1));
}

// An axis of length 1 only scales the data, so it gets no passes, unless it is the only one left.
static unsigned axes_with_passes(const TrigSpec *spec) {
  unsigned axes = spec->along.axes;
  for (int a = 0; a < spec->along.shape.rank; a++) {
    if (spec->along.shape.dims[a] == 1 && axes != 1U << a) axes &= ~(1U << a);
  }
  return axes;
}

static int type_towards(const TrigSpec *spec, bool inverse) {
  return inverse && (spec->type == 2 || spec->type == 3) ? 5 - spec->type : spec->type;
}

static double norm_along(const TrigSpec *spec, unsigned axes, bool inverse) {
  FftSpec periods = spec->along;
  periods.axes = axes;
  for (int a = 0; a < periods.shape.rank; a++)
    periods.shape.dims[a] = period_of(spec, periods.shape.dims[a]);
  return fft_scale(&periods, inverse);
}

static double gain_of_unit_axes(const TrigSpec *spec, bool inverse) {
  static const double DOUBLINGS[] = {[1] = 1, [2] = 1, [3] = 0, [4] = 0.5};
  unsigned axes = spec->along.axes & ~axes_with_passes(spec);
  if (spec->along.norm == NORM_ORTHO) return 1;
  return norm_along(spec, axes, inverse) *
         exp2(DOUBLINGS[type_towards(spec, inverse)] * __builtin_popcount(axes));
}

// Takes the last axes out of `axes`, and gives them.
static unsigned take_step(const TrigSpec *spec, unsigned *axes, Makhoul *passes) {
  const Shape *shape = &spec->along.shape;
  *passes = (Makhoul){.type = spec->type, .sine = spec->sine, .inner = 1};
  for (int a = 0; a < MAX_TRIG_AXES; a++)
    passes->axes[a] = (TrigAxis){.batch = 1, .length = 1, .bins = 1};
  unsigned taken = 0;
  int64_t *batch = &passes->inner;
  for (int axis = shape->rank - 1; axis >= 0; axis--) {
    int64_t length = shape->dims[axis];
    if (!((*axes >> axis) & 1) || passes->rank == (spec->type == 1 ? 1 : MAX_TRIG_AXES)) {
      *batch *= length;
      continue;
    }
    TrigAxis *along = &passes->axes[LAST_TRIG_AXIS - passes->rank];
    along->length = length;
    along->bins = passes->rank++ == 0 && spec->type != 4
                      ? period_of(spec, length) / (spec->type == 1 ? 2 : 4) + 1
                      : length;
    batch = &along->batch;
    taken |= 1U << axis;  // NOLINT(clang-analyzer-core.Undefined*): the rank is within MAX_RANK
  }
  *axes &= ~taken;
  return taken;
}

bool trig_take_room(Call *call, const TrigSpec *spec, DType precision, TrigRoom *room) {
  int64_t bytes = 0;
  for (unsigned axes = axes_with_passes(spec); axes;) {
    Makhoul passes;
    take_step(spec, &axes, &passes);
    passes.precision = precision;
    bytes = max64(bytes, makhoul_spectrum_bytes(&passes));
  }
  // A half spectrum is at least as large as its samples. Type 4 transforms them where they lie.
  room->spectrum = call_scratch(call, bytes);
  room->samples = spec->type == 4 ? room->spectrum : call_scratch(call, bytes);
  return call->error->status == STATUS_OK;
}

static void add_run(Twiddles *twiddles, TwiddleRun run) {
  twiddles->runs[twiddles->run_count++] = run;
  twiddles->count += run.count;
}

static const void *add_twiddles(Twiddles *twiddles, int rank, TwiddleRun run) {
  const void *table = (const Element *)twiddles->out + twiddles->count;
  add_run(twiddles, (TwiddleRun){min64(run.count, fine_twiddles(rank)), run.first, run.half_turn});
  int64_t coarse = coarse_twiddles(rank, run.count);
  if (coarse)
    add_run(twiddles, (TwiddleRun){coarse, 0, run.half_turn / (double)fine_twiddles(rank)});
  return table;
}

static bool prepare_twiddles(Call *call, TrigStep *step) {
  Makhoul *passes = &step->passes;
  bool shifts = passes->type == 4;
  int64_t bytes = 0;
  TrigAxis *first = passes->axes + MAX_TRIG_AXES - passes->rank;
  for (const TrigAxis *axis = first; axis < passes->axes + MAX_TRIG_AXES; axis++)
    bytes += twiddle_table_bytes(passes->rank, group_count(passes->type, axis->length)) +
             (shifts ? twiddle_table_bytes(passes->rank, axis->length) : 0);
  step->twiddles = (Twiddles){.out = call_scratch(call, bytes)};
  for (TrigAxis *axis = first; step->twiddles.out && axis < passes->axes + MAX_TRIG_AXES; axis++) {
    double length = (double)axis->length;
    axis->twiddles = add_twiddles(
        &step->twiddles, passes->rank,
        (TwiddleRun){group_count(passes->type, axis->length), shifts ? 0.5 : 0, 2 * length});
    if (shifts)
      axis->shifts =
          add_twiddles(&step->twiddles, passes->rank, (TwiddleRun){axis->length, 0, length});
  }
  return step->twiddles.out;
}

static bool prepare_fft(Call *call, const TrigSpec *spec, unsigned axes, TrigStep *step) {
  Makhoul *passes = &step->passes;
  FftSpec fft = {spec->along.shape, axes, passes->type == 4 ? NOT_HALVED : 31 - __builtin_clz(axes),
                 NORM_NONE};
  passes->lays_rows = fft_transposes(call->backend, &fft, passes->precision);
  if (passes->type == 1 || passes->lays_rows) {
    const TrigAxis *axis = &passes->axes[LAST_TRIG_AXIS];
    int64_t length = passes->type == 1 ? period_of(spec, axis->length) : axis->length;
    fft = (FftSpec){{2, {axis->batch * passes->inner, length}},
                    2,
                    passes->type == 4 ? NOT_HALVED : 1,
                    NORM_NONE};
  }
  FftOptions options = {passes->precision, passes->type == 3, 1, .may_destroy_input = true,
                        .real_is_aligned = true};
  return fft_schedule(call, &fft, options, &step->fft);
}

bool trig_schedule(Call *call, const TrigSpec *spec, DType precision, bool inverse, TrigRoom room,
                   TrigSchedule *schedule) {
  schedule->whole = (Transform){.shape = spec->along.shape,
                                .axes = axes_with_passes(spec),
                                .halved = NOT_HALVED,
                                .precision = precision,
                                .trig_type = spec->type,
                                .inverse = inverse,
                                .sine = spec->sine,
                                .ortho = spec->along.norm == NORM_ORTHO,
                                .scale = 1};
  schedule->room = room;
  schedule->step_count = 0;
  for (unsigned axes = schedule->whole.axes; axes;) {
    TrigStep *step = &schedule->steps[schedule->step_count++];
    Makhoul *passes = &step->passes;
    unsigned taken = take_step(spec, &axes, passes);
    passes->type = type_towards(spec, inverse);
    passes->precision = precision;
    passes->scale =
        norm_along(spec, taken, inverse) * (axes ? 1 : gain_of_unit_axes(spec, inverse));
    schedule->whole.scale *= passes->scale;
    passes->first_weight = spec->along.norm != NORM_ORTHO ? 1 : sqrt(passes->type == 2 ? 0.5 : 2);
    if (!prepare_fft(call, spec, taken, step) || (spec->type > 1 && !prepare_twiddles(call, step)))
      return false;
  }
  return true;
}

static bool run_makhoul(const TrigStep *step, TrigRoom room, const void *in, void *out,
                        Error *error) {
  Backend *backend = step->fft.backend;
  bool backwards = step->passes.type == 3;
  void *before_fft = backwards ? room.spectrum : room.samples;
  void *after_fft = backwards ? room.samples : room.spectrum;
  Makhoul first = step->passes;
  Makhoul last = step->passes;
  first.combines = backwards;
  last.combines = !backwards;
  first.from = in;
  first.to = before_fft;
  last.from = after_fft;
  last.to = out;
  return submit_dct_twiddles(backend, &step->twiddles, error) &&
         submit_dct_pass(backend, &first, error) &&
         fft_execute(&step->fft, before_fft, after_fft, error) &&
         submit_dct_pass(backend, &last, error);
}

// Columns are first made rows, in whichever half of the room is free.
static bool run_mirrored(const TrigStep *step, TrigRoom room, const void *in, void *out,
                         Error *error) {
  Backend *backend = step->fft.backend;
  const Makhoul *passes = &step->passes;
  const TrigAxis *axis = &passes->axes[LAST_TRIG_AXIS];
  bool columns = passes->inner > 1;
  Mirror extend = {columns ? room.spectrum : in,
                   room.samples,
                   passes->precision,
                   passes->sine,
                   false,
                   axis->batch * passes->inner,
                   axis->length,
                   1,
                   passes->first_weight};
  Mirror extract = {room.spectrum,
                    columns ? room.samples : out,
                    passes->precision,
                    passes->sine,
                    true,
                    extend.lines,
                    axis->length,
                    passes->scale,
                    1 / passes->first_weight};
  return (!columns || submit_transposition(backend, passes->precision, axis->batch, axis->length,
                                           passes->inner, in, room.spectrum, error)) &&
         submit_mirror(backend, &extend, error) &&
         fft_execute(&step->fft, room.samples, room.spectrum, error) &&
         submit_mirror(backend, &extract, error) &&
         (!columns || submit_transposition(backend, passes->precision, axis->batch, passes->inner,
                                           axis->length, room.samples, out, error));
}

static bool run_steps(const void *context, const Transform *whole, Error *error) {
  const TrigSchedule *schedule = context;
  bool ok = true;
  for (const TrigStep *step = schedule->steps; ok && step < schedule->steps + schedule->step_count;
       step++) {
    ok = (step->passes.type == 1 ? run_mirrored : run_makhoul)(
        step, schedule->room, step == schedule->steps ? whole->in : whole->out, whole->out, error);
  }
  return ok;
}

bool trig_execute(const TrigSchedule *schedule, const void *in, void *out, Error *error) {
  Transform whole = schedule->whole;
  whole.in = (char *)in;
  whole.out = whole.between = out;
  return backend_transform(schedule->steps[0].fft.backend, &whole, run_steps, schedule, error);
}
