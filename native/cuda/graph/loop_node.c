#include "cuda/graph/loop_node.h"

#include "os/library.h"

#if CUDA_VERSION >= 12030
EMBED_FILE(loop_fatbin, "loop.fatbin");

static bool find_test(CUfunction *test, Error *error) {
  static _Atomic(CUlibrary) library;
  const char *doing = "loading a kernel";
  CUmodule module = NULL;
  return gpu_check(load_fatbin(&library, loop_fatbin, &module), doing, error) &&
         gpu_check(driver.find_kernel(test, module, "test_loop"), doing, error);
}

bool loop_node_add(Gpu *gpu, CUgraph graph, LoopNode *node, Error *error) {
  const char *doing = "building a loop";
  if (!driver.has_newer_graphs)
    return FAIL(error, STATUS_DEVICE_FAILED, "this driver has no conditional graphs");
  if (!gpu_check(driver.create_condition(&node->condition, graph, gpu->base.context, 1,
                                         CU_GRAPH_COND_ASSIGN_DEFAULT),
                 doing, error) ||
      !find_test(&node->test, error) ||
      (!gpu->loop && !gpu_check(driver_allocate((void **)&gpu->loop, sizeof(Loop)), doing, error)))
    return false;
  CUgraphNodeParams parameters = {.type = CU_GRAPH_NODE_TYPE_CONDITIONAL};
  parameters.conditional.handle = node->condition;
  parameters.conditional.type = CU_GRAPH_COND_TYPE_WHILE;
  parameters.conditional.size = 1;
  parameters.conditional.ctx = gpu->base.context;
  CUgraphNode added = NULL;
  if (!gpu_check(driver.add_node(&added, graph, NULL, NULL, 0, &parameters), doing, error))
    return false;
  node->body = parameters.conditional.phGraph_out[0];
  return true;
}
#else
bool loop_node_add(Gpu *gpu, CUgraph graph, LoopNode *node, Error *error) {
  return FAIL(error, STATUS_DEVICE_FAILED, "this build's CUDA has no conditional graphs");
}
#endif

bool loop_node_test(Backend *backend, const LoopNode *node, Error *error) {
  return launch_blocks(backend, node->test, 1, (BlockShape){1, 1, 1, 0},
                       ARGUMENTS(&((Gpu *)backend)->loop, &node->condition), error);
}

bool gpu_replay_until(Backend *backend, void *graph, Loop *loop, Error *error) {
  const char *doing = "running a loop";
  CUdeviceptr on_device = address_of(((Gpu *)backend)->loop);
  CUstream queue = gpu_queue(backend);
  return gpu_check(driver.copy(on_device, address_of(loop), sizeof *loop, queue), doing, error) &&
         gpu_replay(backend, graph, error) &&
         // A copy to pageable memory would hold up other threads' calls while it waited.
         gpu_check(driver.synchronize(queue), doing, error) &&
         gpu_check(driver.copy(address_of(loop), on_device, sizeof *loop, queue), doing, error) &&
         gpu_check(driver.synchronize(queue), doing, error);
}
