#include "ops/formula/stages/run.h"

#include "ops/fft/fft_schedule.h"
#include "ops/formula/command.h"

typedef struct {
  const Plan *plan;
  FftSchedule *fft;
  FftOptions options;
  Command *sweep;
} Prepared;

typedef struct {
  Call *call;
  const Use *uses;
  char **slots;
  Prepared *prepared;
  int64_t work_bytes, partial_bytes;
  void *work, *partials;  // which all stages share
} Run;

static char *address_of(const Run *run, Home home) {
  return home.name == NO_NAME ? run->slots[home.offset]
                              : run->uses[home.name].array->data + home.offset;
}

// Equal transforms share a schedule, and so its scratch.
static void prepare_transform(Run *run, const Stage *stage, Prepared *prepared) {
  const bool inverse = stage->op == OP_IFFT || stage->op == OP_IRFFT;
  const bool is_real = stage->op == OP_RFFT || stage->op == OP_IRFFT;
  const FftSpec spec = {stage->shapes[inverse], stage->axes,
                        is_real ? stage->last_axis : NOT_HALVED, NORM_BACKWARD};
  const DType precision = dtype_real(stage->dtypes[0]);
  const bool is_aligned =
      (intptr_t)address_of(run, stage->homes[inverse]) % dtype_bytes(dtype_complex(precision)) == 0;
  prepared->options =
      (FftOptions){precision, inverse, stage->is_scaled ? 1 : fft_scale(&spec, inverse),
                   stage->may_destroy_input, is_aligned};
  for (const Prepared *other = prepared - 1; other >= run->prepared && !prepared->fft; other--) {
    const FftSpec *known = other->fft ? &other->fft->spec : NULL;
    if (known && shape_equal(&known->shape, &spec.shape) && known->axes == spec.axes &&
        known->halved == spec.halved && other->options.inverse == inverse &&
        other->options.scale == prepared->options.scale &&
        other->options.may_destroy_input == stage->may_destroy_input &&
        other->options.real_is_aligned == is_aligned)
      prepared->fft = other->fft;
  }
  if (!prepared->fft && (prepared->fft = HOST_SCRATCH(run->call, FftSchedule, 1)))
    fft_schedule(run->call, &spec, prepared->options, prepared->fft);
}

static LineSweep sweep_of(const Run *run, const Stage *stage) {
  const int result = stage->count - 1;
  const Shape *shape = &stage->shapes[result];
  return (LineSweep){address_of(run, stage->homes[result - 1]),
                     address_of(run, stage->homes[result]),
                     stage->dtypes[result],
                     shape_span(shape, 0, stage->last_axis),
                     shape->dims[stage->last_axis],
                     shape_span(shape, stage->last_axis + 1, shape->rank),
                     NULL,
                     0};
}

static LineSweep cumsum_of(const Run *run, const Stage *stage) {
  LineSweep job = sweep_of_parts(sweep_of(run, stage));
  job.work_bytes = run->call->backend->abilities.sweeps_in_pieces ? cumsum_work_bytes(&job) : 0;
  return job;
}

static Tridiagonal tridiagonal_of(const Run *run, const Stage *stage) {
  const Shape *shape = &stage->shapes[stage->count - 1];
  Tridiagonal job = {sweep_of(run, stage), .rank = 0};
  int64_t steps[BANDS][MAX_RANK];
  for (int k = 0; k < BANDS; k++) {
    shape_broadcast_steps(&stage->shapes[k], shape, steps[k]);
    job.bands[k] = (Band){address_of(run, stage->homes[k]),
                          shape_size(&stage->shapes[k]),
                          steps[k][stage->last_axis],
                          {0}};
  }
  for (int axis = 0; axis < shape->rank; axis++) {
    if (axis == stage->last_axis || shape->dims[axis] == 1) continue;
    for (int k = 0; k < BANDS; k++) job.bands[k].line_steps[job.rank] = steps[k][axis];
    job.line_dims[job.rank++] = shape->dims[axis];
  }
  if (stage->dtypes[0] != job.sweep.dtype) {
    job.sweep = sweep_of_parts(job.sweep);
    job.line_dims[job.rank++] = 2;
  }
  job.sweep.work_bytes =
      tridiagonal_work_bytes(&job.sweep, run->call->backend->abilities.sweeps_in_pieces);
  return job;
}

static LineSweep *lines_of(Command *sweep) {
  return sweep->kind == COMMAND_CUMSUM ? &sweep->cumsum : &sweep->tridiagonal.sweep;
}

static void prepare(Run *run, const Stage *stage, Prepared *prepared) {
  int64_t work_bytes = 0;
  if (stage->program) {
    prepared->plan = call_plan(run->call, &(PlanKey){.program = stage->program});
    if (prepared->plan) work_bytes = prepared->plan->made.work_bytes;
    run->partial_bytes =
        max64(run->partial_bytes, formula_partial_bytes(stage->program, &stage->arguments));
  } else if (stage->op == OP_CUMSUM || stage->op == OP_TRIDIAGONAL) {
    if (!(prepared->sweep = HOST_SCRATCH(run->call, Command, 1))) return;
    *prepared->sweep =
        stage->op == OP_CUMSUM
            ? (Command){COMMAND_CUMSUM, .cumsum = cumsum_of(run, stage)}
            : (Command){COMMAND_TRIDIAGONAL, .tridiagonal = tridiagonal_of(run, stage)};
    work_bytes = lines_of(prepared->sweep)->work_bytes;
  } else if (stage->op != OP_RESIZE) {
    prepare_transform(run, stage, prepared);
  }
  run->work_bytes = max64(run->work_bytes, work_bytes);
}

static bool submit_pass(const Run *run, const Stage *stage, const Plan *plan, RandomState *random,
                        bool is_last_to_draw) {
  Command command = {COMMAND_FORMULA, .formula.arguments = stage->arguments};
  FormulaArguments *arguments = &command.formula.arguments;
  for (int i = 0; i < stage->count; i++) {
    const Binding *binding = &stage->program->signature.bindings[i];
    if (binding->kind == BOUND_ARRAY) {
      arguments->words[i].data = address_of(run, stage->homes[i]);
    } else {
      fill_value_words(run->uses[stage->homes[i].name].bound, binding, i, arguments);
    }
  }
  arguments->random = stage->program->draws_random ? random : NULL;
  arguments->runs_added = is_last_to_draw;
  if (!submit_formula_with(run->call, &command, plan, run->work, run->partials)) return false;
  for (int i = 0; run->call->tape && i < stage->count; i++) {
    const Home home = stage->homes[i];
    if (home.name != NO_NAME && home.offset == 0 && program_writes(stage->program, i))
      tape_add_subject(run->call->tape, run->uses[home.name].name->text);
  }
  return true;
}

static bool submit_resize(const Run *run, const Stage *stage) {
  const Shape *from = &stage->shapes[0];
  const Shape *to = &stage->shapes[1];
  Remap remap = remap_make(stage->dtypes[0], address_of(run, stage->homes[0]), stage->dtypes[1],
                           address_of(run, stage->homes[1]));
  remap.boundary = BOUNDARY_ZERO;
  for (int axis = 0; axis < to->rank; axis++)
    remap_add(&remap, to->dims[axis], shape_span(from, axis + 1, to->rank),
              shape_span(to, axis + 1, to->rank))
        ->mapped_length = from->dims[axis];
  return submit_simplified_remap(run->call->backend, &remap, run->call->error);
}

static bool submit_whole(const Run *run, const Stage *stage, const Prepared *prepared) {
  const Call *call = run->call;
  if (prepared->fft)
    return fft_execute(prepared->fft, address_of(run, stage->homes[0]),
                       address_of(run, stage->homes[1]), call->error);
  if (stage->op == OP_RESIZE) return submit_resize(run, stage);
  lines_of(prepared->sweep)->work = run->work;
  return backend_run(call->backend, prepared->sweep, call->error);
}

bool stages_run(Call *call, const Stages *stages, const Use *uses, RandomStream *stream) {
  const Stage *all = stages->stages.items;
  const int64_t count = stages->stages.count;
  Run run = {call, uses, HOST_SCRATCH(call, char *, stages->slots.count),
             .prepared = HOST_SCRATCH(call, Prepared, count)};
  for (int64_t i = 0; i < stages->slots.count && call->error->status == STATUS_OK; i++) {
    const Slot *slot = LIST_AT(stages->slots, Slot, i);
    run.slots[i] = call_temporary(call, slot->dtype, slot->count, slot->ordinal);
  }
  int64_t last_to_draw = -1;
  for (int64_t i = 0; i < count && call->error->status == STATUS_OK; i++) {
    prepare(&run, &all[i], &run.prepared[i]);
    if (all[i].program && all[i].program->draws_random) last_to_draw = i;
  }
  if (run.work_bytes) run.work = call_scratch(call, run.work_bytes);
  if (run.partial_bytes) run.partials = call_scratch(call, run.partial_bytes);
  RandomState *random =
      stream && call->error->status == STATUS_OK ? random_stream_use(call, stream) : NULL;
  bool ok = call->error->status == STATUS_OK;
  for (int64_t i = 0; ok && i < count; i++) {
    ok = all[i].program
             ? submit_pass(&run, &all[i], run.prepared[i].plan, random, i == last_to_draw)
             : submit_whole(&run, &all[i], &run.prepared[i]);
  }
  return ok;
}
