// Fourier sums between scattered points and modes, through the FFT of a finer grid.
#pragma once

#include "ops/points/mesh.h"

// Needs a live call.
Mesh *nufft_make(Call *call, double tolerance, const Shape *modes);

// Spreading goes to modes, and gathering to points.
bool nufft_run(Call *call, const Mesh *mesh, MeshAction action, DType dtype, Operand *in,
               Operand *out);
