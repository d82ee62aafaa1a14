// Turns a recording's commands into a CUDA graph.
#include "cuda/gpu.h"

// Any thread that synchronises the whole GPU breaks a capture, and its own call fails too. So after
// a few tries the commands are left to run one by one.
#define CAPTURE_TRIES 3

typedef struct {
  const Gpu *gpu;
  const Command *commands;
  int64_t count;
  cudaGraphExec_t executable;
} Capture;

static bool capture(void *context, Error *error) {
  Capture *job = context;
  const char *doing = "capturing a recording";
  // Other threads may wait on the main stream meanwhile, so the commands see another in its place.
  Gpu capturing = *job->gpu;
  capturing.main = capturing.capture;
  cudaStream_t stream = capturing.main.stream;
  if (!gpu_check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed), doing, error))
    return false;
  for (int64_t i = 0; i < job->count && error->status == STATUS_OK; i++)
    backend_run(&capturing.base, &job->commands[i], error);
  cudaGraph_t graph = NULL;
  if (gpu_check(cudaStreamEndCapture(stream, &graph), doing, error) && error->status == STATUS_OK)
    gpu_check(cudaGraphInstantiate(&job->executable, graph, 0), doing, error);
  if (graph) cudaGraphDestroy(graph);
  return error->status == STATUS_OK;
}

void *gpu_capture(Backend *backend, const Command *commands, int64_t count, Error *error) {
  Capture job = {(const Gpu *)backend, commands, count, NULL};
  for (int attempt = 0; attempt < CAPTURE_TRIES && gpu_check_alive(error); attempt++) {
    Error ignored = {0};  // a fault of the commands themselves shows when they run
    if (gpu_on_large_stack(backend, capture, &job, &ignored)) return job.executable;
  }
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
