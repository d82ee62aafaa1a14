// Compiles fused kernels and launches them.
#include "base/fast_size.h"
#include "cuda/gpu_module.h"
#include "cuda/kernels/fused/tiles.h"
#include "cuda/launch/launch.h"
#include "cuda/source/fused_source.h"

// With slow doubles, a larger transform is bound by its arithmetic, of which fusing saves none.
#define MAX_SLOW_ELEMENTS (1 << 16)

// A real transform's two sides then differ in length.
#define MIN_LENGTH 4
// Columns of this length or more pass in tiles.
#define LEAST_TILED_LENGTH 1024

enum { FUSED, PREPARE };

typedef struct {
  GpuModule module;
  BlockPlan plan;
} GpuFusion;

const char *gpu_refuse_lines(const Backend *backend, const Lines *lines) {
  const Gpu *gpu = (const Gpu *)backend;
  if (lines->family != FAMILY_NONE && lines->length < MIN_LENGTH)
    return "an axis is shorter than 4";
  if (lines->family != FAMILY_NONE && !is_smooth(core_length(lines), 7))
    return "a length has a prime factor above 7";
  if (!lines_fit(lines, gpu->shared_bytes)) return "a line does not fit the GPU's shared memory";
  bool is_slow = gpu->has_slow_doubles && lines->precision == FLOAT64 &&
                 side_size(lines, SIDE_SIGNAL) > MAX_SLOW_ELEMENTS;
  return is_slow ? "this GPU's doubles are too slow to gain" : NULL;
}

int64_t gpu_private_room(const Lines *columns, DType dtype) {
  bool gains = columns->length >= LEAST_TILED_LENGTH && columns->inner >= LEAST_TILED_LENGTH / 2 &&
               columns->length % TILE_ROWS == 0;
  return gains ? (int64_t)columns->outer * columns->length *
                     tiled_pitch(dtype, (unsigned)columns->inner)
               : 0;
}

// It goes onto the queue, ahead of any use.
static bool fill_tables(Backend *backend, const GpuFusion *loaded, Error *error) {
  ThreadState saved;
  if (!gpu_enter(backend->context, &saved, error)) return false;
  bool ok = launch_blocks(backend, loaded->module.kernels[PREPARE], 1, FULL_BLOCK, NULL, error);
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
  if (!names[PREPARE] || fill_tables(backend, made->handle, error)) return true;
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
  for (int i = 0; i < run->fusion->parameter_count; i++) arguments[2 + i] = &run->arguments[i];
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
