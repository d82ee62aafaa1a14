// Turns commands into a CUDA graph.
#include "cuda/capture.h"

typedef struct {
  Gpu *gpu;
  const Command *commands;
  int64_t count;
  cudaGraphExec_t executable;
} Bundle;

static bool calls_cufft(const Bundle *bundle) {
  for (int64_t i = 0; i < bundle->count; i++) {
    if (bundle->commands[i].kind == COMMAND_FFT) return true;
  }
  return false;
}

static cudaGraph_t chain_commands(const Bundle *bundle, Error *error) {
  GraphChain chain = {NULL, NULL};
  if (!gpu_check(cudaGraphCreate(&chain.graph, 0), "building a graph", error)) return NULL;
  bundle->gpu->chain = &chain;
  for (int64_t i = 0; i < bundle->count && error->status == STATUS_OK; i++)
    backend_run(&bundle->gpu->base, &bundle->commands[i], error);
  bundle->gpu->chain = NULL;
  return chain.graph;
}

static bool build(void *context, Error *error) {
  Bundle *bundle = context;
  cudaGraph_t graph = calls_cufft(bundle)
                          ? capture_commands(bundle->gpu, bundle->commands, bundle->count, error)
                          : chain_commands(bundle, error);
  if (!graph) return false;
  bool built =
      error->status == STATUS_OK &&
      gpu_check(cudaGraphInstantiate(&bundle->executable, graph, 0), "building a graph", error);
  cudaGraphDestroy(graph);
  return built;
}

void *gpu_capture(Backend *backend, const Command *commands, int64_t count, Error *error) {
  Bundle bundle = {(Gpu *)backend, commands, count, NULL};
  Error ignored = {0};  // a fault of the commands themselves shows when they run
  if (gpu_on_large_stack(backend, build, &bundle, &ignored)) return bundle.executable;
  gpu_check_alive(error);
  return NULL;
}

bool gpu_replay(Backend *backend, void *graph, Error *error) {
  return gpu_check(cudaGraphLaunch(graph, gpu_queue(backend)), "replaying a recording", error);
}

void gpu_destroy_graph(Backend *backend, void *graph) {
  ThreadState saved;
  if (!gpu_enter_idle(backend, &saved)) return;
  cudaGraphExecDestroy(graph);
  gpu_leave(saved);
}
