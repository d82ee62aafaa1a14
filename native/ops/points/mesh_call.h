// What a ParticleMesh's and a Nufft's calls share: stacks of values at the points on one side, and
// stacks of grids or modes on the other.
#pragma once

#include "ops/points/mesh.h"
#include "runtime/transfer/route.h"

typedef struct {
  const Mesh *mesh;
  MeshAction action;
  Exchange job;
} MeshRequest;

// Checks the operands, completes `operation` with its items and a MeshRequest, and runs it.
bool mesh_call(Call *call, const Mesh *mesh, MeshAction action, DType dtype, Operation operation,
               Operand *in, Operand *out);

// Once the job has its members.
bool exchange_take_scratch(Call *call, Exchange *job);
// Empties the job's grids, and spreads onto them.
bool submit_spreading(Backend *backend, const Exchange *job, Error *error);
