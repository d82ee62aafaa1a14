// A grid, a window and the points last given: all that a ParticleMesh or a Nufft holds.
#pragma once

#include "ops/points/window.h"
#include "runtime/transfer/operand.h"

#define MAX_GRID_LENGTH (1 << 30)

typedef struct {
  const char *name;
  PointGrid grid;
  Shape shape;    // of what users exchange with the points: the grid's, or a Nufft's modes
  Array *tables;  // the windows, then the extra numbers
  // The device's lock guards the rest.
  List sets;  // an array for the current points, and for each other count that a recording uses
  const Array *points;  // the current one, or NULL; good only while `tables` is open
  Shape point_shape;
} Mesh;

// Needs a live call. `model` has its name, its shape, and its grid's axes but for their bins. It
// has room for `extra` more doubles on the device.
Mesh *mesh_make(Call *call, const Mesh *model, const Window *window, int64_t extra);
double *mesh_extra(const Mesh *mesh);
// These are as for an array.
void mesh_close(Mesh *mesh);
void mesh_release(Mesh *mesh);

// `coordinates` is read only if `count` is the grid's rank.
bool mesh_set_points(Call *call, Mesh *mesh, int count, Operand *const *coordinates);

// Checks that the mesh has points, and makes a command that lacks only its data.
bool mesh_exchange(const Call *call, const Mesh *mesh, DType dtype, Exchange *job);
const void *mesh_slope_window(const Mesh *mesh, DType dtype);
