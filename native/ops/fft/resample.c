#include "ops/fft/resample.h"

#include "ops/fft/fft_schedule.h"
#include "runtime/transfer/route.h"

typedef struct {
  DType dtype;
  const Shape *from, *to;
  bool real_is_aligned;
} Request;

// One axis, as the middle of [outer][length][inner].
typedef struct {
  int64_t outer, inner, from, to;
  // If there are `rows`, this many columns become those, and count as outer indices.
  int64_t columns;
  void *rows;
  FftSchedule forward, inverse;
  char *old_bins, *new_bins;
  void *result;  // NULL for the last stage
} ResampleStage;

typedef struct {
  Backend *backend;
  DType dtype;
  int64_t bytes;
  int count;
  ResampleStage stages[MAX_RANK];
} Prepared;

static int64_t bin_count(DType dtype, int64_t length) {
  return dtype_is_complex(dtype) ? length : length / 2 + 1;
}

static int64_t spectrum_bytes(const ResampleStage *stage, DType dtype, int64_t length) {
  return stage->outer * bin_count(dtype, length) * stage->inner * dtype_bytes(dtype_complex(dtype));
}

static FftSpec spec_of(const ResampleStage *stage, DType dtype, int64_t length) {
  return (FftSpec){{3, {stage->outer, length, stage->inner}},
                   1U << 1,
                   dtype_is_complex(dtype) ? NOT_HALVED : 1,
                   NORM_NONE};
}

static bool schedule_axis(Call *call, const Request *request, const ResampleStage *stage,
                          bool inverse, FftSchedule *schedule) {
  FftSpec spec = spec_of(stage, request->dtype, inverse ? stage->to : stage->from);
  FftOptions options = {dtype_real(request->dtype), inverse, 1, true,
                        request->real_is_aligned || stage->rows};
  return fft_schedule(call, &spec, options, schedule);
}

// This saves transposing both spectra.
static void prefer_rows(Call *call, DType dtype, ResampleStage *stage) {
  int64_t longer = max64(stage->from, stage->to);
  FftSpec spec = spec_of(stage, dtype, longer);
  stage->rows = NULL;
  if (!fft_transposes(call->backend, &spec, dtype_real(dtype))) return;
  stage->columns = stage->inner;
  stage->outer *= stage->inner;
  stage->inner = 1;
  stage->rows = call_scratch(call, stage->outer * longer * dtype_bytes(dtype));
}

static bool prepare(const void *self, Call *call, int64_t items, bool may_destroy_input,
                    void *state) {
  const Request *request = self;
  Prepared *prepared = state;
  Shape shape = *request->from;
  prepared->backend = call->backend;
  prepared->dtype = request->dtype;
  prepared->bytes = shape_size(&shape) * dtype_bytes(request->dtype);
  prepared->count = 0;
  // Shrinking axes go first, so that no stage is larger than both ends.
  for (int turn = 0; turn < 2 * shape.rank; turn++) {
    int axis = turn % shape.rank;
    int64_t length = request->to->dims[axis];
    if (length == shape.dims[axis] || (turn < shape.rank && length > shape.dims[axis])) continue;
    ResampleStage *stage = &prepared->stages[prepared->count++];
    stage->outer = shape_span(&shape, 0, axis);
    stage->inner = shape_span(&shape, axis + 1, shape.rank);
    stage->from = shape.dims[axis];
    stage->to = shape.dims[axis] = length;
    prefer_rows(call, request->dtype, stage);
    stage->old_bins = call_scratch(call, spectrum_bytes(stage, request->dtype, stage->from));
    stage->new_bins = call_scratch(call, spectrum_bytes(stage, request->dtype, stage->to));
    stage->result = shape_equal(&shape, request->to)
                        ? NULL
                        : call_scratch(call, shape_size(&shape) * dtype_bytes(request->dtype));
    if (!schedule_axis(call, request, stage, false, &stage->forward) ||
        !schedule_axis(call, request, stage, true, &stage->inverse)) {
      return false;
    }
  }
  return true;
}

// Takes `count` bins, starting at frequency `first`, to the new spectrum.
static bool take_bins(const Prepared *prepared, const ResampleStage *stage, RemapEffect effect,
                      int64_t first, int64_t count, double weight, Error *error) {
  if (count == 0) return true;
  DType complex = dtype_complex(prepared->dtype);
  int64_t bin_bytes = stage->inner * dtype_bytes(complex);
  Remap remap = remap_make(complex, stage->old_bins + modulo(first, stage->from) * bin_bytes,
                           complex, stage->new_bins + modulo(first, stage->to) * bin_bytes);
  remap.effect = effect;
  remap.scale = weight / (double)stage->from;
  remap_add(&remap, stage->outer, bin_count(prepared->dtype, stage->from) * stage->inner,
            bin_count(prepared->dtype, stage->to) * stage->inner);
  remap_add(&remap, count * stage->inner, 1, 1);
  return submit_simplified_remap(prepared->backend, &remap, error);
}

// The shorter spectrum's Nyquist bin stands for both signs: it splits in two, or gathers two.
static bool move_bins(const Prepared *prepared, const ResampleStage *stage, Error *error) {
  int64_t shorter = min64(stage->from, stage->to);
  int64_t pairs = (shorter - 1) / 2;
  int64_t nyquists = shorter % 2 == 0;
  bool complex = dtype_is_complex(prepared->dtype);
  bool grows = stage->to > stage->from;
  double weight = grows ? 0.5 : complex ? 1 : 2;
  Fill clear = {stage->new_bins, 0, spectrum_bytes(stage, prepared->dtype, stage->to)};
  return (!grows || submit_fill(prepared->backend, &clear, error)) &&
         take_bins(prepared, stage, REMAP_COPY, 0, pairs + 1, 1, error) &&
         take_bins(prepared, stage, REMAP_COPY, shorter / 2, nyquists, weight, error) &&
         (!complex ||
          (take_bins(prepared, stage, REMAP_COPY, -pairs, pairs, 1, error) &&
           take_bins(prepared, stage, REMAP_ADD, -shorter / 2, nyquists, weight, error)));
}

static bool transform(const Prepared *prepared, const ResampleStage *stage, void *in, void *out,
                      Error *error) {
  return fft_execute(&stage->forward, in, stage->old_bins, error) &&
         move_bins(prepared, stage, error) &&
         fft_execute(&stage->inverse, stage->new_bins, out, error);
}

static bool transform_as_rows(const Prepared *prepared, const ResampleStage *stage, void *in,
                              void *out, Error *error) {
  int64_t outer = stage->outer / stage->columns;
  return submit_transposition(prepared->backend, prepared->dtype, outer, stage->from,
                              stage->columns, in, stage->rows, error) &&
         transform(prepared, stage, stage->rows, stage->rows, error) &&
         submit_transposition(prepared->backend, prepared->dtype, outer, stage->columns, stage->to,
                              stage->rows, out, error);
}

static bool execute(const void *state, void *in, void *out, Error *error) {
  const Prepared *prepared = state;
  if (prepared->count == 0)
    return submit_copy(prepared->backend, &(Copy){out, in, prepared->bytes, prepared->dtype},
                       error);
  for (const ResampleStage *stage = prepared->stages; stage < prepared->stages + prepared->count;
       stage++) {
    if (!(stage->rows ? transform_as_rows : transform)(prepared, stage, in,
                                                       stage->result ? stage->result : out, error))
      return false;
    in = stage->result;
  }
  return true;
}

bool resample_check_shapes(const Shape *from, const Shape *to, Error *error) {
  return from->rank == to->rank ||
         REFUSE(error, "to: needed %d axes as in from, given %s", from->rank, shape_text(to).text);
}

bool resample_run(Call *call, const Shape *from, const Shape *to, DType dtype, Operand *in,
                  Operand *out) {
  if (!operand_check(call, in, dtype, from) || !operand_check(call, out, dtype, to) ||
      !operand_check_overlap(in, out, false, call->error))
    return false;
  Request request = {dtype, from, to, operand_is_aligned(in) && operand_is_aligned(out)};
  Prepared prepared;
  Operation operation = {.items = 1,
                         .self = &request,
                         .prepare = prepare,
                         .execute = execute,
                         .prepared = {&prepared}};
  return route_run(call, &operation, in, out);
}
