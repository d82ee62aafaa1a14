#include "ops/points/mesh.h"

#include <stdlib.h>

#include "os/memory.h"
#include "runtime/transfer/host_copy.h"
#include "runtime/transfer/route.h"

#define WINDOW_SCALARS ((int64_t)MAX_WINDOW_TERMS * WINDOW_ROW)

// The weights and their slopes.
typedef struct {
  double doubles[2][WINDOW_SCALARS];
  float floats[2][WINDOW_SCALARS];
} Windows;

static bool cut_into_bins(PointGrid *grid, Error *error) {
  double count = 1;
  for (int a = 0; a < grid->rank; a++) {
    GridAxis *axis = &grid->axes[a];
    axis->bins = divide_up(position_count(axis, grid->width), bin_side(grid));
    count *= (double)axis->bins;
  }
  if (count > INT32_MAX - 2)
    return REFUSE(error, "the grid is too large: its points would need more than 2^31 bins");
  grid->bin_count = (int64_t)count;
  return true;
}

static bool send_windows(Call *call, const Window *window, void *to) {
  const Window both[] = {*window, window_slope(window)};
  Windows windows;
  for (int which = 0; which < 2; which++) {
    for (int i = 0; i < WINDOW_SCALARS; i++) {
      windows.doubles[which][i] = both[which].coefficients[i / WINDOW_ROW][i % WINDOW_ROW];
      windows.floats[which][i] = (float)windows.doubles[which][i];
    }
  }
  return host_send(call, &windows, to, sizeof windows);
}

Mesh *mesh_make(Call *call, const Mesh *model, const Window *window, int64_t extra) {
  PointGrid grid = model->grid;
  grid.width = window->width;
  grid.terms = window->terms;
  if (!cut_into_bins(&grid, call->error)) return NULL;
  Shape shape = {1, {(int64_t)(sizeof(Windows) / sizeof(double)) + extra}};
  Mesh *mesh = array_create_in(sizeof *mesh, call, FLOAT64, &shape);
  if (!mesh) return NULL;
  mesh->tables.dependent_bytes = sizeof(void *);
  mesh->name = model->name;
  mesh->grid = grid;
  mesh->shape = model->shape;
  send_windows(call, window, mesh->tables.data);
  return array_unless_failed(call, &mesh->tables);
}

double *mesh_extra(const Mesh *mesh) {
  return (double *)(mesh->tables.data + sizeof(Windows));
}

static const void *window_of(const Mesh *mesh, DType dtype, int which) {
  const Windows *windows = (const Windows *)mesh->tables.data;
  return dtype_real(dtype) == FLOAT64 ? (const void *)windows->doubles[which]
                                      : windows->floats[which];
}

const void *mesh_slope_window(const Mesh *mesh, DType dtype) {
  return window_of(mesh, dtype, 1);
}

static SortedPoints lay_out(const Mesh *mesh, const Points *points) {
  int64_t count = shape_size(&points->shape);
  char *data = points->set->memory.data;
  return (SortedPoints){count, (double *)data,
                        (BinRange *)(data + record_bytes(&mesh->grid, count))};
}

static PointSet *set_for(Call *call, Mesh *mesh, int64_t count) {
  Shape shape = {
      1, {(record_bytes(&mesh->grid, count) + bin_bytes(&mesh->grid)) / dtype_bytes(FLOAT64)}};
  for (int64_t i = 0; i < mesh->tables.dependents.count; i++) {
    PointSet *set = ((PointSet **)mesh->tables.dependents.items)[i];
    if (shape_equal(&set->memory.shape, &shape)) return set;
  }
  Call live;
  call_begin_live_within(&live, call);
  PointSet *set = array_create_in(sizeof *set, &live, FLOAT64, &shape);
  if (call_end(&live) && list_append(&mesh->tables.dependents, &set, sizeof(void *), call->error))
    return set;
  array_release((Array *)set);
  return NULL;
}

static void drop_unused_sets(Call *call, Mesh *mesh) {
  PointSet **sets = mesh->tables.dependents.items;
  for (int64_t i = mesh->tables.dependents.count - 1; i >= 0; i--) {
    if (sets[i] == mesh->current.set || sets[i]->memory.references > 1) continue;
    if (sets[i] == mesh->recorded.set) mesh->recorded.set = NULL;
    array_release(&sets[i]->memory);
    sets[i] = sets[--mesh->tables.dependents.count];
  }
  device_free_orphans(call->device);
}

static bool check_coordinates(const Call *call, int rank, Operand *const *coordinates,
                              Shape *shape) {
  *shape = operand_own_shape(coordinates[0]);
  if (shape_size(shape) > INT32_MAX)
    return REFUSE(call->error, "%s: needed fewer than 2^31 points, given shape %s",
                  coordinates[0]->name, shape_text(shape).text);
  for (int a = 0; a < rank; a++) {
    if (!operand_check(call, coordinates[a], operand_precision(coordinates[0]), shape))
      return false;
  }
  return true;
}

static bool sort_into(Call *call, const Mesh *mesh, const Points *points,
                      Operand *const *coordinates) {
  if (!array_check_usable(call, &points->set->memory, mesh->name)) return false;
  Sort sort = {.grid = mesh->grid,
               .precision = operand_precision(coordinates[0]),
               .points = lay_out(mesh, points)};
  if (sort.points.count == 0) return true;
  sort.work = call_scratch(call, sort_work_bytes(&sort));
  for (int a = 0; a < mesh->grid.rank && call->error->status == STATUS_OK; a++)
    sort.coordinates[a] = route_input(call, coordinates[a]);
  return call->error->status == STATUS_OK && submit_sort(call->backend, &sort, call->error);
}

static bool make_current(const HostStep *step, Backend *backend, Error *error) {
  Mesh *mesh = step->subject;
  mesh->current = (Points){step->object, step->shape};
  mesh->current.set->filled = true;
  return true;
}

bool mesh_set_points(Call *call, Mesh *mesh, int count, Operand *const *coordinates) {
  if (!array_check_usable(call, &mesh->tables, mesh->name)) return false;
  if (count != mesh->grid.rank)
    return REFUSE(call->error, "coordinates: needed %d arrays, one for each axis, given %d",
                  mesh->grid.rank, count);
  Points points;
  if (!check_coordinates(call, count, coordinates, &points.shape)) return false;
  points.set = set_for(call, mesh, shape_size(&points.shape));
  bool ok = points.set && sort_into(call, mesh, &points, coordinates) &&
            call_on_host(call, &(HostStep){NULL, make_current, mesh, points.set, points.shape});
  if (ok && call->tape) mesh->recorded = points;
  drop_unused_sets(call, mesh);
  return ok;
}

static bool fail_for_points(const Mesh *mesh, Error *error) {
  return FAIL(error, STATUS_WRONG_STATE, "%s has no points; call setPoints first%s", mesh->name,
              mesh->recorded.set ? ", or run the recording that calls it" : "");
}

int mesh_choices(const Call *call, const Mesh *mesh, Points choices[2]) {
  if (!array_check_usable(call, &mesh->tables, mesh->name)) return 0;
  const HostStep *earlier = call->tape ? tape_host_step(call->tape, mesh) : NULL;
  if (earlier && earlier->change) {
    choices[0] = (Points){earlier->object, earlier->shape};
    return 1;
  }
  int count = 0;
  if (mesh->current.set) choices[count++] = mesh->current;
  if (call->tape && mesh->recorded.set) choices[count++] = mesh->recorded;
  if (count == 0) fail_for_points(mesh, call->error);
  return count;
}

static bool check_filled(const HostStep *step, Error *error) {
  return ((const PointSet *)step->object)->filled || fail_for_points(step->subject, error);
}

bool mesh_exchange(const Call *call, const Mesh *mesh, const Points *points, DType dtype,
                   Exchange *job) {
  *job =
      (Exchange){.grid = mesh->grid, .points = lay_out(mesh, points), .dtype = dtype, .scale = 1};
  job->value_step = job->points.count;
  for (int a = 0; a < mesh->grid.rank; a++) job->windows[a] = window_of(mesh, dtype, 0);
  const HostStep *earlier = call->tape ? tape_host_step(call->tape, mesh) : NULL;
  return array_check_usable(call, &points->set->memory, mesh->name) &&
         ((earlier && earlier->object == points->set) ||
          call_on_host(
              call,
              &(HostStep){.check = check_filled, .subject = (Mesh *)mesh, .object = points->set}));
}
