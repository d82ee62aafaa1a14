#include "staged_backend.h"

#include <stdlib.h>

#include "base/fast_size.h"
#include "cpu/cpu_backend.h"
#include "late_queue.h"
#include "os/memory.h"
#include "os/thread.h"
#include "trips.h"

// Small, so that tests reach it.
#define MAX_PASS_ELEMENTS (128 * KIB)
#define MAX_COLUMN_LENGTH 16
// The interpreter is slow.
#define MAX_FUSED_LENGTH 64
#define MAX_FUSED_LONG_LINE 500
#define MAX_FUSED_ELEMENTS 4096
// For the test of the fall-back.
#define UNCOMPILABLE_LENGTH 4093

typedef struct Staged {
  Backend base;
  LIST_ENTRY(Staged) link;
  Mutex lock;
  Machine machine;
  Stream main;
  void (*destroy_fft_plan)(Backend *backend, void *handle);
  void (*destroy_formula_plan)(Backend *backend, void *handle);
} Staged;

static Mutex list_lock = MUTEX_UNLOCKED;
static LIST_HEAD(, Staged) open_backends;

static Machine *take(Backend *backend) {
  mutex_lock(&((Staged *)backend)->lock);
  return &((Staged *)backend)->machine;
}

static bool give(Backend *backend, bool result) {
  mutex_unlock(&((Staged *)backend)->lock);
  return result;
}

static Stream *or_main(Backend *backend, Stream *stream) {
  return stream ? stream : &((Staged *)backend)->main;
}

static void finish(Backend *backend) {
  machine_finish(take(backend));
  give(backend, true);
}

static void destroy(Backend *backend) {
  Staged *staged = (Staged *)backend;
  mutex_lock(&list_lock);
  LIST_REMOVE(staged, link);
  mutex_unlock(&list_lock);
  finish(backend);
  staged->machine.cpu->ops->destroy(staged->machine.cpu);
  mutex_destroy(&staged->lock);
  free(staged);
}

static bool enter(void *context, ThreadState *saved, Error *error) {
  *saved = 0;
  return true;
}

static void leave(ThreadState saved) {}

static void *allocate(Backend *backend, int64_t bytes, Error *error) {
  void *memory = guarded_allocate(&take(backend)->memory, bytes, error);
  give(backend, true);
  return memory;
}

static void release(Backend *backend, void *memory) {
  Machine *machine = take(backend);
  machine_finish(machine);
  guarded_free(&machine->memory, memory);
  give(backend, true);
}

static void *allocate_pinned(Backend *backend, int64_t bytes, Error *error) {
  return allocate_aligned(bytes, error);
}

// As in CUDA, this waits for everything.
static void release_pinned(void *context, void *memory) {
  mutex_lock(&list_lock);
  for (Staged *at = LIST_FIRST(&open_backends); at; at = LIST_NEXT(at, link)) finish(&at->base);
  mutex_unlock(&list_lock);
  free_aligned(memory);
}

static bool wait_for(Backend *backend, Stream *stream, Error *error) {
  Machine *machine = take(backend);
  stream_advance(machine, or_main(backend, stream), or_main(backend, stream)->queued);
  return give(backend, true);
}

static Stream *open_stream(Backend *backend, Error *error) {
  Stream *stream = allocate_zeroed(sizeof *stream, error);
  if (!stream) return NULL;
  stream_init(take(backend), stream);
  give(backend, true);
  return stream;
}

static void close_stream(Backend *backend, Stream *stream) {
  machine_finish(take(backend));
  LIST_REMOVE(stream, link);
  give(backend, true);
  free(stream);
}

static bool follow(Backend *backend, Stream *stream, Stream *leader, Error *error) {
  Machine *machine = take(backend);
  leader = or_main(backend, leader);
  Work work = {.kind = WORK_FOLLOW, .leader = leader, .leaders_count = leader->queued};
  return give(backend, stream_add(machine, or_main(backend, stream), &work, error));
}

static bool copy(Backend *backend, Stream *stream, void *to, const void *from, int64_t bytes,
                 Error *error) {
  Work work = {.kind = WORK_TRANSFER, .command.copy = {.to = to, .from = from, .bytes = bytes}};
  return give(backend, stream_add(take(backend), or_main(backend, stream), &work, error));
}

static bool cufft_would_take(const FftRun *run, Error *error) {
  int64_t alignment = dtype_bytes(dtype_complex(run->pass->precision));
  return (((intptr_t)run->in | (intptr_t)run->out) % alignment == 0 &&
          (run->scale == 1 || pass_takes_columns(run->pass)) &&
          (run->pass->kind != COMPLEX_TO_REAL || run->in == run->input_scratch)) ||
         FAIL(error, STATUS_DEVICE_FAILED,
              "a pass is misaligned, is scaled, or must keep its input");
}

static bool has_tables(const Fusion *fusion) {
  bool has = false;
  FOR_EACH_PARAMETER(parameter, fusion) has |= parameter->reach == REACH_TABLE;
  return has;
}

static bool run(Backend *backend, const Command *command, Error *error) {
  if (command->kind == COMMAND_FFT && !cufft_would_take(&command->fft, error)) return false;
  Accesses accesses;
  command_accesses(command, &accesses);
  Machine *machine = take(backend);
  Stream *queue = or_main(backend, NULL);
  bool ok = guarded_check(&machine->memory, &accesses, error) &&
            stream_add(machine, queue, &(Work){.kind = WORK_COMMAND, .command = *command}, error);
  // A GPU copies the tables' descriptions from the host as it launches.
  if (command->kind == COMMAND_FORMULA
          ? command->formula.program->signature.tables
          : command->kind == COMMAND_FUSED && has_tables(command->fused.fusion))
    stream_advance(machine, queue, queue->queued);
  return give(backend, ok);
}

static void destroy_fft_plan(Backend *backend, void *handle) {
  finish(backend);
  ((Staged *)backend)->destroy_fft_plan(((Staged *)backend)->machine.cpu, handle);
}

static bool plan_fft(Backend *backend, const FftPass *pass, BackendPlan *plan, Error *error) {
  Staged *staged = (Staged *)backend;
  int64_t batch = pass->outer * pass->inner;
  if (pass_takes_columns(pass) &&
      (pass->rank > 1 || pass->lengths[0] > MAX_COLUMN_LENGTH || !is_smooth(pass->lengths[0], 7)))
    return FAIL(error, STATUS_DEVICE_FAILED, "a pass has two batch dimensions");
  if (batch > 2 && !is_smooth(pass_points(pass), 127) &&
      batch * pass_points(pass) > 2 * MAX_PASS_ELEMENTS)
    return FAIL(error, STATUS_DEVICE_FAILED, "a batch with a large prime is too large");
  if (!staged->machine.cpu->ops->plan_fft(staged->machine.cpu, pass, plan, error)) return false;
  staged->destroy_fft_plan = plan->destroy;
  plan->destroy = destroy_fft_plan;
  return true;
}

static void destroy_formula_plan(Backend *backend, void *handle) {
  finish(backend);
  ((Staged *)backend)->destroy_formula_plan(((Staged *)backend)->machine.cpu, handle);
}

static bool plan_formula(Backend *backend, const Program *program, BackendPlan *plan,
                         Error *error) {
  Staged *staged = (Staged *)backend;
  if (!staged->machine.cpu->ops->plan_formula(staged->machine.cpu, program, plan, error))
    return false;
  staged->destroy_formula_plan = plan->destroy;
  plan->destroy = destroy_formula_plan;
  return true;
}

static void destroy_fusion_plan(Backend *backend, void *handle) {
  finish(backend);
}

static bool plan_fusion(Backend *backend, const Fusion *fusion, BackendPlan *plan, Error *error) {
  *plan = (BackendPlan){.destroy = destroy_fusion_plan};
  return fusion->lines.length != UNCOMPILABLE_LENGTH ||
         FAIL(error, STATUS_DEVICE_FAILED, "a planted\nfailure to compile");
}

static const char *refuse_lines(const Backend *backend, const Lines *lines) {
  if (lines->family != FAMILY_NONE && lines->length < 4) return "an axis is shorter than 4";
  bool fits = side_size(lines, SIDE_SIGNAL) <= MAX_FUSED_ELEMENTS &&
              lines->length * lines->partner <= MAX_FUSED_LONG_LINE &&
              (lines->family == FAMILY_NONE || lines->length <= MAX_FUSED_LENGTH);
  return fits ? NULL : "it is too large to interpret";
}

static int64_t private_room(const Lines *columns, DType dtype) {
  return columns->length >= 8 ? side_size(columns, SIDE_SIGNAL) + 3 : 0;
}

typedef struct {
  const Command *commands;
  int64_t count;
} Graph;

static void *capture(Backend *backend, const Command *commands, int64_t count, bool loops,
                     void *plain, Error *error) {
  Graph *graph = allocate_zeroed(sizeof *graph, error);
  if (graph) *graph = (Graph){commands, count};
  return graph;
}

static bool replay(Backend *backend, void *handle, Error *error) {
  const Graph *graph = handle;
  return backend_run_all(backend, graph->commands, graph->count, error);
}

static bool replay_until(Backend *backend, void *graph, Loop *loop, Error *error) {
  while (replay(backend, graph, error) && wait_for(backend, NULL, error)) {
    Element flag =
        element_load(guarded_contents(&take(backend)->memory, loop->flag), loop->dtype, 0);
    if (!give(backend, loop_goes_on(loop, flag))) return true;
  }
  return false;
}

static void destroy_graph(Backend *backend, void *graph) {
  free(graph);
}

static void *queue_handle(Backend *backend) {
  return backend;
}

static bool check_foreign(Backend *backend, const void *memory, int64_t bytes, Error *error) {
  Machine *machine = take(backend);
  const Range *block = set_find(&machine->memory.blocks, &(Range){(char *)memory, 1});
  bool inside = block && bytes <= block->first + block->bytes - (const char *)memory;
  return give(backend, inside) || REFUSE(error, "address: needed memory that is allocated");
}

static const BackendOps OPS = {
    .queue_handle = queue_handle,
    .check_foreign = check_foreign,
    .destroy = destroy,
    .enter = enter,
    .leave = leave,
    .allocate = allocate,
    .release = release,
    .allocate_pinned = allocate_pinned,
    .release_pinned = release_pinned,
    .wait = wait_for,
    .open_stream = open_stream,
    .close_stream = close_stream,
    .follow = follow,
    .copy = copy,
    .run = run,
    .plan_fft = plan_fft,
    .plan_formula = plan_formula,
    .plan_fusion = plan_fusion,
    .refuse_lines = refuse_lines,
    .prefers_tiles = often_prefers_tiles,
    .first_factor = early_first_factor,
    .private_room = private_room,
    .cost = cost_in_trips,
    .capture = capture,
    .replay = replay,
    .replay_until = replay_until,
    .destroy_graph = destroy_graph,
};

Backend *staged_backend_open(Error *error) {
  Staged *staged = allocate_zeroed(sizeof *staged, error);
  if (!staged) return NULL;
  staged->machine.cpu = cpu_backend_open(NULL, error);
  if (!staged->machine.cpu) {
    free(staged);
    return NULL;
  }
  staged->base = (Backend){.ops = &OPS,
                           .name = "CPU (staged)",
                           .memory_bytes = memory_size(),
                           .abilities = {.max_column_length = MAX_COLUMN_LENGTH,

                                         .max_pass_elements = MAX_PASS_ELEMENTS,
                                         .command_cost = 1e7}};
  mutex_init(&staged->lock);
  guarded_init(&staged->machine.memory);
  stream_init(&staged->machine, &staged->main);
  mutex_lock(&list_lock);
  LIST_INSERT_HEAD(&open_backends, staged, link);
  mutex_unlock(&list_lock);
  return &staged->base;
}
