// Turns a recording's commands into a CUDA graph.
#include "cuda/gpu.h"

void *gpu_capture(Backend *backend, const Command *commands, int64_t count, Error *error) {
  const char *doing = "capturing a recording";
  // Other threads may wait on the main stream meanwhile, so the commands see another in its place.
  Gpu capturing = *(Gpu *)backend;
  capturing.main = capturing.capture;
  cudaStream_t stream = capturing.main.stream;
  if (!gpu_check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed), doing, error))
    return NULL;
  for (int64_t i = 0; i < count && error->status == STATUS_OK; i++)
    backend_run(&capturing.base, &commands[i], error);
  cudaGraph_t graph = NULL;
  cudaGraphExec_t executable = NULL;
  if (gpu_check(cudaStreamEndCapture(stream, &graph), doing, error) && error->status == STATUS_OK) {
    gpu_check(cudaGraphInstantiate(&executable, graph, 0), doing, error);
  }
  if (graph) cudaGraphDestroy(graph);
  return error->status == STATUS_OK ? executable : NULL;
}

bool gpu_replay(Backend *backend, void *graph, Error *error) {
  return gpu_check(cudaGraphLaunch(graph, gpu_queue(backend)), "replaying a recording", error);
}

void gpu_destroy_graph(Backend *backend, void *graph) {
  gpu_await_queue(backend);
  cudaGraphExecDestroy(graph);
}
