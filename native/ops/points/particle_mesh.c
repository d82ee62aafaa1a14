#include "ops/points/particle_mesh.h"

#include <inttypes.h>

#include "ops/points/mesh_call.h"

static bool read_axis(const AxisSpec *spec, int number, GridAxis *axis, Error *error) {
  if (!axis_check(spec, error)) return false;
  if (spec->kind == AXIS_NODES)
    return REFUSE(error, "axes[%d]: needed a periodic or uniform axis, given a list of nodes",
                  number);
  if (spec->samples > MAX_GRID_LENGTH)
    return REFUSE(error, "axes[%d]: needed at most 2^30 samples, given %" PRId64, number,
                  spec->samples);
  bool periodic = spec->kind == AXIS_PERIODIC;
  double extent = axis_span(spec);
  *axis = (GridAxis){.length = spec->samples,
                     .periodic = periodic,
                     .origin = spec->numbers[0],
                     .spacing = extent / (double)(spec->samples - !periodic),
                     .period = extent};
  return true;
}

static bool describe(int order, int rank, const AxisSpec *axes, Mesh *model, Error *error) {
  if (order < 1 || order > MAX_SPLINE_ORDER)
    return REFUSE(error, "order: needed 1 to %d, given %d", MAX_SPLINE_ORDER, order);
  if (rank < 1 || rank > MAX_GRID_RANK)
    return REFUSE(error, "axes: needed 1 to %d, given %d", MAX_GRID_RANK, rank);
  int64_t lengths[MAX_GRID_RANK];
  for (int a = 0; a < rank; a++) {
    if (!read_axis(&axes[a], a, &model->grid.axes[a], error)) return false;
    lengths[a] = axes[a].samples;
  }
  return shape_make(&model->shape, "axes", rank, lengths, error);
}

Mesh *particle_mesh_make(Call *call, int order, int rank, const AxisSpec *axes) {
  Mesh model = {.name = "the mesh", .grid.rank = rank};
  if (!describe(order, rank, axes, &model, call->error)) return NULL;
  Window window = spline_window(order);
  return mesh_make(call, &model, &window, 0);
}

typedef struct {
  const MeshRequest *request;
  Backend *backend;
  Exchange job;
} Prepared;

static bool prepare(const void *self, Call *call, int64_t items, bool may_destroy_input,
                    void *state) {
  const MeshRequest *request = self;
  Prepared *prepared = state;
  *prepared = (Prepared){request, call->backend, request->job};
  prepared->job.members = items;
  prepared->job.nonnegative_axes = ~0U;
  return exchange_take_scratch(call, &prepared->job);
}

static bool gather_slopes(const Prepared *prepared, const Exchange *plain, Error *error) {
  for (int a = 0; a < plain->grid.rank; a++) {
    Exchange job = *plain;
    job.windows[a] = mesh_slope_window(prepared->request->mesh, job.dtype);
    job.nonnegative_axes = ~(1U << a);
    job.scale = 1 / job.grid.axes[a].spacing;
    job.values = (char *)job.values + a * job.points.count * dtype_bytes(job.dtype);
    job.value_step *= job.grid.rank;
    if (!submit_exchange(prepared->backend, &job, error)) return false;
  }
  return true;
}

static bool execute(const void *state, void *in, void *out, Error *error) {
  const Prepared *prepared = state;
  Exchange job = prepared->job;
  job.values = job.gathers ? out : in;
  job.cells = job.gathers ? in : out;
  if (prepared->request->action == MESH_GRADIENT) return gather_slopes(prepared, &job, error);
  return (job.gathers ? submit_exchange : submit_spreading)(prepared->backend, &job, error);
}

bool particle_mesh_run(Call *call, const Mesh *mesh, MeshAction action, DType dtype, Operand *in,
                       Operand *out) {
  Prepared prepared[2];
  Operation operation = {
      .prepare = prepare, .execute = execute, .prepared = {&prepared[0], &prepared[1]}};
  return mesh_call(call, mesh, action, dtype, operation, in, out);
}
