// A grid, a window and the points last given: all that a ParticleMesh or a Nufft holds.
#pragma once

#include "ops/points/window.h"
#include "runtime/transfer/operand.h"

#define MAX_GRID_LENGTH (1 << 30)

// Memory for sorted points. Points of one count always share theirs, so that recordings see the
// latest.
typedef struct {
  Array memory;
  bool filled;
} PointSet;

typedef struct {
  PointSet *set;  // or NULL
  Shape shape;
} Points;

typedef struct {
  // The windows, then the extra numbers. Its dependents are the current points' set, and any other
  // that a recording uses.
  Array tables;
  const char *name;
  PointGrid grid;
  Shape shape;  // of what users exchange with the points: the grid's, or a Nufft's modes
  // The device's lock guards the rest, which is good only while `tables` is open.
  Points current;
  Points recorded;  // by the latest recorded setPoints, which may not have run
} Mesh;

// Needs a live call. `model` has its name, its shape, and its grid's axes but for their bins. It
// has room for `extra` more doubles on the device.
Mesh *mesh_make(Call *call, const Mesh *model, const Window *window, int64_t extra);
double *mesh_extra(const Mesh *mesh);
// `coordinates` is read only if `count` is the grid's rank.
bool mesh_set_points(Call *call, Mesh *mesh, int count, Operand *const *coordinates);

// The points that a call may mean, likeliest first. Fails if there are none.
int mesh_choices(const Call *call, const Mesh *mesh, Points choices[2]);
// Makes a command that lacks only its data.
bool mesh_exchange(const Call *call, const Mesh *mesh, const Points *points, DType dtype,
                   Exchange *job);
const void *mesh_slope_window(const Mesh *mesh, DType dtype);
