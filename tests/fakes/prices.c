// Replaces a device's costs and choices, so that small tests reach kernels that would not pay at
// their sizes.
#include <jni.h>
#include <stdlib.h>

#include "runtime/device.h"
#include "trips.h"

// Some kernels are dear for no reason, so that groups are also split and refused.
static double erratic_cost(const Backend *backend, const Command *command) {
  bool is_dear = command->kind == COMMAND_FUSED && command->fused.fusion->count % 7 == 0;
  return is_dear ? 4 : cost_in_trips(backend, command);
}

typedef struct {
  BackendOps ops;
  const BackendOps *own;
} Replaced;

static bool prefers_tiles(const Backend *backend, const Lines *tiles) {
  return often_prefers_tiles(backend, tiles) ||
         ((const Replaced *)backend->ops)->own->prefers_tiles(backend, tiles);
}

JNIEXPORT void JNICALL Java_io_github_cufft4j_Prices_replace(JNIEnv *env, jclass type, jlong device,
                                                             jboolean is_erratic) {
  Backend *backend =
      ((Device *)(intptr_t)device)->queue.backend;  // NOLINT(performance-no-int-to-ptr)
  Replaced *replaced = malloc(sizeof *replaced);
  if (!replaced) abort();
  *replaced = (Replaced){*backend->ops, backend->ops};
  BackendOps *ops = &replaced->ops;
  ops->cost = is_erratic ? erratic_cost : cost_in_trips;
  if (is_erratic) {
    ops->prefers_tiles = prefers_tiles;
    ops->first_factor = early_first_factor;
  }
  backend->ops = ops;
}
