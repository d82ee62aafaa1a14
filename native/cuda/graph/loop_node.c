#include "cuda/graph/loop_node.h"

#include "os/library.h"

#if CUDART_VERSION >= 12030
EMBED_FILE(loop_fatbin, "loop.fatbin");

#if CUDART_VERSION < 13000
#define cudaGraphAddNode cudaGraphAddNode_v2
#endif

static bool find_test(CUfunction *test, Error *error) {
  static _Atomic(CUlibrary) library;
  const char *doing = "loading a kernel";
  CUmodule module = NULL;
  return gpu_check_driver(load_fatbin(&library, loop_fatbin, &module), doing, error) &&
         gpu_check_driver(driver.find_kernel(test, module, "test_loop"), doing, error);
}

bool loop_node_add(Gpu *gpu, cudaGraph_t graph, LoopNode *node, Error *error) {
  const char *doing = "building a loop";
  if (!gpu_check(
          cudaGraphConditionalHandleCreate(&node->condition, graph, 1, cudaGraphCondAssignDefault),
          doing, error) ||
      !find_test(&node->test, error) ||
      (!gpu->loop && !gpu_check(cudaMalloc((void **)&gpu->loop, sizeof(Loop)), doing, error)))
    return false;
  struct cudaGraphNodeParams parameters = {.type = cudaGraphNodeTypeConditional};
  parameters.conditional.handle = node->condition;
  parameters.conditional.type = cudaGraphCondTypeWhile;
  parameters.conditional.size = 1;
  cudaGraphNode_t added = NULL;
  if (!gpu_check(cudaGraphAddNode(&added, graph, NULL, NULL, 0, &parameters), doing, error))
    return false;
  node->body = parameters.conditional.phGraph_out[0];
  return true;
}
#else
bool loop_node_add(Gpu *gpu, cudaGraph_t graph, LoopNode *node, Error *error) {
  return FAIL(error, STATUS_DEVICE_FAILED, "this build's CUDA has no conditional graphs");
}
#endif

bool loop_node_test(Backend *backend, const LoopNode *node, Error *error) {
  return launch_blocks(backend, node->test, 1, (BlockShape){1, 1, 1, 0},
                       ARGUMENTS(&((Gpu *)backend)->loop, &node->condition), error);
}

bool gpu_replay_until(Backend *backend, void *graph, Loop *loop, Error *error) {
  const char *doing = "running a loop";
  Loop *on_device = ((Gpu *)backend)->loop;
  cudaStream_t queue = gpu_queue(backend);
  return gpu_check(cudaMemcpyAsync(on_device, loop, sizeof *loop, cudaMemcpyHostToDevice, queue),
                   doing, error) &&
         gpu_replay(backend, graph, error) &&
         // A copy to pageable memory would hold up other threads' calls while it waited.
         gpu_check(cudaStreamSynchronize(queue), doing, error) &&
         gpu_check(cudaMemcpyAsync(loop, on_device, sizeof *loop, cudaMemcpyDeviceToHost, queue),
                   doing, error) &&
         gpu_check(cudaStreamSynchronize(queue), doing, error);
}
