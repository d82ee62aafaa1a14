// Turns commands into a CUDA graph.
#include "cuda/graph/capture.h"
#include "cuda/graph/loop_node.h"

// The first architecture on which a kernel can wait for the one before it.
#define OVERLAPS_FROM 90

typedef struct {
  Gpu *gpu;
  const Command *commands;
  int64_t count;
  bool loops;
  LoopNode loop;
  CUgraphExec executable;
} Bundle;

static bool calls_cufft(const Bundle *bundle) {
  for (int64_t i = 0; i < bundle->count; i++) {
    const Command *command = &bundle->commands[i];
    if (command->kind == COMMAND_FFT && !pass_takes_columns(command->fft.pass)) return true;
  }
  return false;
}

static bool queue_bundle(Backend *backend, const void *context, Error *error) {
  const Bundle *bundle = context;
  return backend_run_all(backend, bundle->commands, bundle->count, error) &&
         (!bundle->loops || loop_node_test(backend, &bundle->loop, error));
}

static bool chain_bundle(const Bundle *bundle, CUgraph graph, Error *error) {
  GraphChain chain = {graph, .may_overlap = !bundle->loops && driver.has_newer_graphs &&
                                            bundle->gpu->architecture >= OVERLAPS_FROM};
  bundle->gpu->chain = &chain;
  bool chained = queue_bundle(&bundle->gpu->base, bundle, error);
  bundle->gpu->chain = NULL;
  return chained;
}

// The graph is the caller's to destroy, even after a failure.
static bool make_graph(Bundle *bundle, CUgraph *graph, Error *error) {
  bool captures = calls_cufft(bundle);
  if (captures && !bundle->loops) {
    *graph = capture_work(bundle->gpu, NULL, queue_bundle, bundle, error);
    return *graph;
  }
  if (!gpu_check(driver.create_graph(graph, 0), "building a graph", error)) return false;
  if (!bundle->loops) return chain_bundle(bundle, *graph, error);
  if (!loop_node_add(bundle->gpu, *graph, &bundle->loop, error)) return false;
  if (!captures) return chain_bundle(bundle, bundle->loop.body, error);
  // CUDA does not say whether a failed capture leaves the body to its owner, so that is given up.
  if (!capture_work(bundle->gpu, bundle->loop.body, queue_bundle, bundle, error)) *graph = NULL;
  return *graph;
}

static bool build(void *context, Error *error) {
  Bundle *bundle = context;
  CUgraph graph = NULL;
  bool built =
      make_graph(bundle, &graph, error) && error->status == STATUS_OK &&
      gpu_check(driver.instantiate(&bundle->executable, graph, 0), "building a graph", error);
  if (graph) driver.destroy_graph(graph);
  return built;
}

void *gpu_capture(Backend *backend, const Command *commands, int64_t count, bool loops,
                  Error *error) {
  Bundle bundle = {.gpu = (Gpu *)backend, .commands = commands, .count = count, .loops = loops};
  Error ignored = {0};  // a fault of the commands themselves shows when they run
  if (gpu_on_large_stack(backend, build, &bundle, &ignored)) return bundle.executable;
  gpu_check_alive(error);
  return NULL;
}

bool gpu_replay(Backend *backend, void *graph, Error *error) {
  return gpu_check(driver.launch_graph(graph, gpu_queue(backend)), "replaying a recording", error);
}

void gpu_destroy_graph(Backend *backend, void *graph) {
  ThreadState saved;
  if (!gpu_enter_idle(backend, &saved)) return;
  driver.destroy_instance(graph);
  gpu_leave(saved);
}
