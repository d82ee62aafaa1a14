// Compiles fused kernels and launches them.
#include "cuda/gpu_module.h"
#include "cuda/launch/launch.h"
#include "cuda/source/fused_source.h"

enum { FUSED, PREPARE };

typedef struct {
  GpuModule module;
  BlockPlan plan;
} GpuFusion;

// It goes onto the queue, ahead of any use.
static bool fill_tables(Backend *backend, const GpuFusion *loaded, const Lines *lines,
                        Error *error) {
  const int64_t entries = max64(loaded->plan.fft.span + 1, lines->partner);
  ThreadState saved;
  if (!gpu_enter(backend->context, &saved, error)) return false;
  bool ok = launch_grid(backend, loaded->module.kernels[PREPARE], divide_up(entries, BLOCK_THREADS),
                        FULL_BLOCK, false, NULL, error);
  gpu_leave(saved);
  return ok;
}

bool gpu_plan_fusion(Backend *backend, const Fusion *fusion, BackendPlan *made, Error *error) {
  const char *const names[] = {"fused", fusion->lines.family == FAMILY_NONE ? NULL : "prepare"};
  BlockPlan plan = plan_blocks(fusion, ((const Gpu *)backend)->shared_bytes);
  if (!gpu_plan_module(backend, fused_source(fusion, &plan, error), names, sizeof(GpuFusion), made,
                       error))
    return false;
  ((GpuFusion *)made->handle)->plan = plan;
  if (!names[PREPARE] || fill_tables(backend, made->handle, &fusion->lines, error)) return true;
  made->destroy(backend, made->handle);
  return false;
}

// Lets the chain's last kernel start as soon as the blocks of `before` have ended. It waits for
// their writes itself.
static bool add_overlap(const GraphChain *chain, CUgraphNode before, Error *error) {
#if CUDA_VERSION >= 12030
  CUgraphEdgeData edge = {.from_port = CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC,
                          .type = CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC};
  return gpu_check(driver.add_edges(chain->graph, &before, &chain->last, &edge, 1),
                   "building a graph", error);
#else
  return FAIL(error, STATUS_DEVICE_FAILED, "this build's CUDA cannot overlap kernels");
#endif
}

bool gpu_fused(Backend *backend, const FusedRun *run, Error *error) {
  const GpuFusion *loaded = run->plan;
  // It takes those lines first which the kernel before has left in the cache.
  Gpu *gpu = (Gpu *)backend;
  bool backwards = !gpu->ran_backwards;
  const void *arguments[2 + MAX_KERNEL_PARAMETERS] = {&run->times, &backwards};
  for (int i = 0; i < run->fusion->parameter_count; i++) {
    const bool is_layout = run->fusion->parameters[i].reach == REACH_LAYOUT;
    arguments[2 + i] = is_layout ? (const void *)run->arguments[i].data : &run->arguments[i];
  }
  GraphChain *chain = gpu->chain;
  CUgraphNode overlapped =
      chain && chain->may_overlap && chain->last == chain->last_fused ? chain->last : NULL;
  if (overlapped) chain->last = NULL;
  if (!launch_grid(backend, loaded->module.kernels[FUSED], loaded->plan.blocks,
                   (BlockShape){loaded->plan.threads, 1, 1, loaded->plan.shared_bytes}, false,
                   arguments, error))
    return false;
  gpu->ran_backwards = backwards;
  if (chain) chain->last_fused = chain->last;
  return !overlapped || add_overlap(chain, overlapped, error);
}
