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
  Mesh *mesh = allocate_zeroed(sizeof *mesh, call->error);
  if (!mesh) return NULL;
  *mesh = *model;
  mesh->grid.width = window->width;
  mesh->grid.terms = window->terms;
  if (cut_into_bins(&mesh->grid, call->error))
    mesh->tables = array_create(call, FLOAT64,
                                &(Shape){1, {(int64_t)(sizeof(Windows) / sizeof(double)) + extra}});
  if (mesh->tables && send_windows(call, window, mesh->tables->data)) return mesh;
  mesh_release(mesh);
  return NULL;
}

double *mesh_extra(const Mesh *mesh) {
  return (double *)(mesh->tables->data + sizeof(Windows));
}

static const void *window_of(const Mesh *mesh, DType dtype, int which) {
  const Windows *windows = (const Windows *)mesh->tables->data;
  return dtype_real(dtype) == FLOAT64 ? (const void *)windows->doubles[which]
                                      : windows->floats[which];
}

const void *mesh_slope_window(const Mesh *mesh, DType dtype) {
  return window_of(mesh, dtype, 1);
}

void mesh_close(Mesh *mesh) {
  array_close_with(mesh->tables, &mesh->sets, sizeof(void *));
}

void mesh_release(Mesh *mesh) {
  array_release_with(mesh->tables, mesh->sets, sizeof(void *));
  free(mesh);
}

static SortedPoints lay_out(const Mesh *mesh, const Array *set, int64_t count) {
  return (SortedPoints){count, (double *)set->data,
                        (BinRange *)(set->data + record_bytes(&mesh->grid, count))};
}

// Points of one count always share their memory, so that recordings see the latest.
static const Array *set_for(Call *call, Mesh *mesh, int64_t count) {
  Shape shape = {
      1, {(record_bytes(&mesh->grid, count) + bin_bytes(&mesh->grid)) / dtype_bytes(FLOAT64)}};
  for (int64_t i = 0; i < mesh->sets.count; i++) {
    const Array *set = ((Array **)mesh->sets.items)[i];
    if (shape_equal(&set->shape, &shape)) return set;
  }
  Call live;
  call_begin_live_within(&live, call);
  Array *set = array_create(&live, FLOAT64, &shape);
  if (call_end(&live) && list_append(&mesh->sets, &set, sizeof(void *), call->error)) return set;
  array_release(set);
  return NULL;
}

static void drop_unused_sets(Call *call, Mesh *mesh) {
  Array **sets = mesh->sets.items;
  for (int64_t i = mesh->sets.count - 1; i >= 0; i--) {
    if (sets[i] == mesh->points || sets[i]->references > 1) continue;
    array_release(sets[i]);
    sets[i] = sets[--mesh->sets.count];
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

static bool sort_into(Call *call, const Mesh *mesh, const Array *set, int64_t count,
                      Operand *const *coordinates) {
  if (!array_check_usable(call, set, mesh->name)) return false;
  if (count == 0) return true;
  Sort sort = {.grid = mesh->grid,
               .precision = operand_precision(coordinates[0]),
               .points = lay_out(mesh, set, count)};
  sort.work = call_scratch(call, sort_work_bytes(&sort));
  for (int a = 0; a < mesh->grid.rank && call->error->status == STATUS_OK; a++)
    sort.coordinates[a] = route_input(call, coordinates[a]);
  return call->error->status == STATUS_OK && submit_sort(call->backend, &sort, call->error);
}

// Until the recording runs, the new memory must hold points too.
static bool sort_at_once(const Call *call, const Mesh *mesh, const Array *set, int64_t count,
                         Operand *const *coordinates) {
  Call live;
  call_begin_live_within(&live, call);
  sort_into(&live, mesh, set, count, coordinates);
  return call_end(&live);
}

bool mesh_set_points(Call *call, Mesh *mesh, int count, Operand *const *coordinates) {
  if (!array_check_usable(call, mesh->tables, mesh->name)) return false;
  if (count != mesh->grid.rank)
    return REFUSE(call->error, "coordinates: needed %d arrays, one for each axis, given %d",
                  mesh->grid.rank, count);
  Shape shape;
  if (!check_coordinates(call, count, coordinates, &shape)) return false;
  int64_t points = shape_size(&shape);
  const Array *set = set_for(call, mesh, points);
  bool ok =
      set &&
      (!call->tape || set == mesh->points || sort_at_once(call, mesh, set, points, coordinates)) &&
      sort_into(call, mesh, set, points, coordinates);
  if (ok) {
    mesh->points = set;
    mesh->point_shape = shape;
  }
  drop_unused_sets(call, mesh);
  return ok;
}

bool mesh_exchange(const Call *call, const Mesh *mesh, DType dtype, Exchange *job) {
  if (!array_check_usable(call, mesh->tables, mesh->name)) return false;
  if (!mesh->points)
    return FAIL(call->error, STATUS_WRONG_STATE, "%s has no points; call setPoints first",
                mesh->name);
  int64_t count = shape_size(&mesh->point_shape);
  *job = (Exchange){.grid = mesh->grid,
                    .points = lay_out(mesh, mesh->points, count),
                    .dtype = dtype,
                    .value_step = count,
                    .scale = 1};
  for (int a = 0; a < mesh->grid.rank; a++) job->windows[a] = window_of(mesh, dtype, 0);
  return array_check_usable(call, mesh->points, mesh->name);
}
