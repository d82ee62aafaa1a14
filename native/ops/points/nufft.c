#include "ops/points/nufft.h"

#include "base/fast_size.h"
#include "ops/fft/fft_schedule.h"
#include "ops/points/mesh_call.h"
#include "os/decimal.h"
#include "runtime/transfer/host_copy.h"

// A batch goes through as many fine grids at once as fit this, and at least one.
#define GROUP_BYTES (64 * MIB)
// From this size on, leaving out half of a transform repays two more commands.
#define MIN_PRUNED_BYTES (4 * MIB)

// Where the corrections for an axis start. The first is a 1, for axes that are not there.
static int64_t corrections_before(const Shape *modes, int axis) {
  int64_t count = 1;
  for (int a = 0; a < axis; a++) count += modes->dims[a] / 2 + 1;
  return count;
}

static bool check_arguments(double tolerance, const Shape *modes, Error *error) {
  // A float's 1e-12f or 0.1f is just outside.
  if (!((float)tolerance >= (float)LEAST_TOLERANCE &&
        (float)tolerance <= (float)GREATEST_TOLERANCE))
    return REFUSE(error, "tolerance: needed 1e-12 to 0.1, given %s",
                  decimal_text(tolerance, FLOAT64).text);
  if (modes->rank < 1 || modes->rank > MAX_GRID_RANK)
    return REFUSE(error, "modes: needed 1 to %d axes, given %s", MAX_GRID_RANK,
                  shape_text(modes).text);
  for (int a = 0; a < modes->rank; a++) {
    if (modes->dims[a] > MAX_GRID_LENGTH / 2)
      return REFUSE(error, "modes: needed at most 2^29 on an axis, given %s",
                    shape_text(modes).text);
  }
  return true;
}

static bool send_corrections(Call *call, const Mesh *mesh, int64_t count) {
  double *factors = HOST_SCRATCH(call, double, count);
  if (!factors) return false;
  factors[0] = 1;
  for (int a = 0; a < mesh->grid.rank; a++)
    kaiser_corrections(mesh->grid.width, mesh->grid.axes[a].length, mesh->shape.dims[a] / 2 + 1,
                       factors + corrections_before(&mesh->shape, a));
  return host_send(call, factors, mesh_extra(mesh), count * dtype_bytes(FLOAT64));
}

Mesh *nufft_make(Call *call, double tolerance, const Shape *modes) {
  if (!check_arguments(tolerance, modes, call->error)) return NULL;
  Window window = kaiser_window(tolerance, modes->rank);
  Mesh model = {
      .name = "the NUFFT", .grid = {.rank = modes->rank, .radians = true}, .shape = *modes};
  for (int a = 0; a < modes->rank; a++) {
    int64_t length = next_fast_size(2 * max64(modes->dims[a], window.width));
    model.grid.axes[a] = (GridAxis){.length = length, .periodic = true};
  }
  int64_t count = corrections_before(modes, modes->rank);
  Mesh *mesh = mesh_make(call, &model, &window, count);
  if (mesh) send_corrections(call, mesh, count);
  return array_unless_failed(call, (Array *)mesh);
}

// The two commands are for one group of members.
typedef struct {
  Exchange exchange;
  Modes modes;
  FftSchedule fft;
  // If it is pruned, `fft` takes only the first axis. This takes the others, on the slab at either
  // end of the first axis that holds modes.
  FftSchedule slab_fft;
  int64_t far_slab_offset;  // in bytes; 0 if it is not pruned
  int64_t members, mode_bytes;
} Prepared;

static Modes describe_modes(const Mesh *mesh, const Exchange *exchange) {
  Modes modes = {.dtype = exchange->dtype, .pads = exchange->gathers, .members = exchange->members};
  for (int padded = 0; padded < MAX_GRID_RANK; padded++) {
    int a = padded - (MAX_GRID_RANK - mesh->grid.rank);
    modes.modes[padded] = a < 0 ? 1 : mesh->shape.dims[a];
    modes.fine[padded] = a < 0 ? 1 : mesh->grid.axes[a].length;
    modes.factors[padded] = mesh_extra(mesh) + (a < 0 ? 0 : corrections_before(&mesh->shape, a));
  }
  return modes;
}

static bool prepare(const void *self, Call *call, int64_t items, bool may_destroy_input,
                    void *state) {
  const MeshRequest *request = self;
  Prepared *prepared = state;
  Exchange *job = &prepared->exchange;
  *job = request->job;
  int rank = job->grid.rank;
  int64_t grid_bytes = grid_cells(&job->grid) * dtype_bytes(job->dtype);
  job->members = divide_up(items, divide_up(items, max64(GROUP_BYTES / grid_bytes, 1)));
  job->cells = call_scratch(call, job->members * grid_bytes);
  prepared->modes = describe_modes(request->mesh, job);
  prepared->members = items;
  prepared->mode_bytes = shape_size(&request->mesh->shape) * dtype_bytes(job->dtype);
  FftSpec spec = {{rank + 1, {job->members}}, ((1U << rank) - 1) << 1, NOT_HALVED, NORM_NONE};
  for (int a = 0; a < rank; a++) spec.shape.dims[a + 1] = job->grid.axes[a].length;
  FftOptions options = {dtype_real(job->dtype), job->gathers, 1, true, true};
  prepared->far_slab_offset = 0;
  if (job->members == 1 && rank > 1 && grid_bytes >= MIN_PRUNED_BYTES) {
    FftSpec slab = spec;
    spec.axes = 1U << 1;
    slab.axes -= spec.axes;
    slab.shape.dims[1] = divide_up(request->mesh->shape.dims[0], 2);
    prepared->far_slab_offset = grid_bytes - shape_size(&slab.shape) * dtype_bytes(job->dtype);
    if (!fft_schedule(call, &slab, options, &prepared->slab_fft)) return false;
  }
  return job->cells && exchange_take_scratch(call, job) &&
         fft_schedule(call, &spec, options, &prepared->fft);
}

static bool transform_slabs(const Prepared *prepared, Error *error) {
  char *cells = prepared->exchange.cells;
  char *far_cells = cells + prepared->far_slab_offset;
  return far_cells == cells || (fft_execute(&prepared->slab_fft, cells, cells, error) &&
                                fft_execute(&prepared->slab_fft, far_cells, far_cells, error));
}

static bool execute_group(const Prepared *prepared, char *values, char *modes, Error *error) {
  Backend *backend = prepared->fft.backend;
  Exchange job = prepared->exchange;
  Modes move = prepared->modes;
  job.values = values;
  move.from = job.gathers ? modes : job.cells;
  move.to = job.gathers ? job.cells : modes;
  if (job.gathers) {
    return submit_modes(backend, &move, error) && transform_slabs(prepared, error) &&
           fft_execute(&prepared->fft, job.cells, job.cells, error) &&
           submit_exchange(backend, &job, error);
  }
  return submit_spreading(backend, &job, error) &&
         fft_execute(&prepared->fft, job.cells, job.cells, error) &&
         transform_slabs(prepared, error) && submit_modes(backend, &move, error);
}

static bool execute(const void *state, void *in, void *out, Error *error) {
  const Prepared *prepared = state;
  const Exchange *job = &prepared->exchange;
  char *values = job->gathers ? out : in;
  char *modes = job->gathers ? in : out;
  for (int64_t next = 0; next < prepared->members; next += job->members) {
    // The last group repeats a few members, so that one plan serves all.
    int64_t first = min64(next, prepared->members - job->members);
    if (!execute_group(prepared, values + first * job->points.count * dtype_bytes(job->dtype),
                       modes + first * prepared->mode_bytes, error))
      return false;
  }
  return true;
}

bool nufft_run(Call *call, const Mesh *mesh, MeshAction action, DType dtype, Operand *in,
               Operand *out) {
  Prepared prepared[2];
  Operation operation = {
      .prepare = prepare, .execute = execute, .prepared = {&prepared[0], &prepared[1]}};
  return mesh_call(call, mesh, action, dtype, operation, in, out);
}
