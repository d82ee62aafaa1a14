#include "ops/points/mesh_call.h"

// The axes that an operand has before its last `rank`, if its layout tells.
static Shape stack_of(const Operand *operand, int rank) {
  bool tells = operand->array || operand->host.parts[0]->layout == LAYOUT_NESTED;
  Shape stack = operand_own_shape(operand);
  stack.rank = tells && stack.rank > rank ? stack.rank - rank : 0;
  return stack;
}

// Unlike other shapes, that of the points may be empty.
static bool join(const Shape *front, const Shape *back, const char *name, Shape *both,
                 Error *error) {
  int64_t dims[2 * MAX_RANK];
  for (int a = 0; a < front->rank; a++) dims[a] = front->dims[a];
  for (int a = 0; a < back->rank; a++) dims[front->rank + a] = max64(back->dims[a], 1);
  if (!shape_make(both, name, front->rank + back->rank, dims, error)) return false;
  for (int a = 0; a < back->rank; a++) both->dims[front->rank + a] = back->dims[a];
  return true;
}

static bool check_stacked(const Call *call, Operand *operand, DType dtype, const Shape *stack,
                          const Shape *member) {
  Shape shape;
  return join(stack, member, operand->name, &shape, call->error) &&
         operand_check(call, operand, dtype, &shape);
}

static bool clear(Call *call, const Operand *out) {
  void *place = route_place(call, out);
  return place && submit_fill(call->backend, &(Fill){place, 0, out->bytes}, call->error) &&
         route_store(call, out, place);
}

static bool check_shapes(const Call *call, const MeshRequest *request, const Points *points,
                         DType dtype, Operand *at_points, Operand *on_grid, Shape *stack) {
  const Mesh *mesh = request->mesh;
  Shape of_points;
  if (!join(&(Shape){request->action == MESH_GRADIENT, {mesh->grid.rank}}, &points->shape,
            at_points->name, &of_points, call->error))
    return false;
  *stack = stack_of(on_grid, mesh->shape.rank);
  if (stack->rank == 0) *stack = stack_of(at_points, of_points.rank);
  return check_stacked(call, on_grid, dtype, stack, &mesh->shape) &&
         check_stacked(call, at_points, dtype, stack, &of_points);
}

bool mesh_call(Call *call, const Mesh *mesh, MeshAction action, DType dtype, Operation operation,
               Operand *in, Operand *out) {
  MeshRequest request = {.mesh = mesh, .action = action};
  bool gathers = action != MESH_SPREAD;
  Points choices[2];
  int count = mesh_choices(call, mesh, choices);
  const Points *points = NULL;
  Shape stack;
  for (int i = 0; i < count && !points; i++) {
    error_clear(call->error);
    if (check_shapes(call, &request, &choices[i], dtype, gathers ? out : in, gathers ? in : out,
                     &stack))
      points = &choices[i];
  }
  if (!points || !operand_check_overlap(in, out, false, call->error) ||
      !mesh_exchange(call, mesh, points, dtype, &request.job))
    return false;
  request.job.gathers = gathers;
  if (request.job.points.count == 0) return gathers || clear(call, out);
  operation.items = shape_size(&stack);
  operation.self = &request;
  return route_run(call, &operation, in, out);
}

bool exchange_take_scratch(Call *call, Exchange *job) {
  int64_t bytes = call->backend->abilities.shares_host_memory ? 0 : crowd_bytes(job);
  return bytes == 0 || (job->crowds = call_scratch(call, bytes));
}

bool submit_spreading(Backend *backend, const Exchange *job, Error *error) {
  int64_t bytes = job->members * grid_cells(&job->grid) * dtype_bytes(job->dtype);
  return submit_fill(backend, &(Fill){job->cells, 0, bytes}, error) &&
         submit_exchange(backend, job, error);
}
