// Spreading and gathering by B-splines, on a user's own axes.
#pragma once

#include "ops/interpolation/axis.h"
#include "ops/points/mesh.h"

// Needs a live call. `axes` is read only if `rank` is within MAX_GRID_RANK.
Mesh *particle_mesh_make(Call *call, int order, int rank, const AxisSpec *axes);

bool particle_mesh_run(Call *call, const Mesh *mesh, MeshAction action, DType dtype, Operand *in,
                       Operand *out);
