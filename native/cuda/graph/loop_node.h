// A graph node that repeats its body for as long as a kernel at the body's end asks it to. It takes
// CUDA 12.3, in the build and in the driver.
#pragma once

#include "cuda/launch/launch.h"

typedef struct {
  CUgraph body;
  cuuint64_t condition;
  CUfunction test;
} LoopNode;

// Fails where there are no such nodes.
bool loop_node_add(Gpu *gpu, CUgraph graph, LoopNode *node, Error *error);
// The body's last kernel. It works on the GPU's `loop`.
bool loop_node_test(Backend *backend, const LoopNode *node, Error *error);
