// Takes the GPU back end's place in a build without a CUDA Toolkit.
#include "cuda/cuda_backend.h"
#include "cuda/loader/inventory.h"

static bool explain(Error *error) {
  return FAIL(
      error, STATUS_DEVICE_FAILED,
      "this build of cufft4j is CPU-only. Rebuild it with a CUDA Toolkit's nvcc on the PATH or "
      "under CUDA_HOME.");
}

Backend *cuda_backend_open(int ordinal, Error *error) {
  explain(error);
  return NULL;
}

bool inventory_set_folders(const char *folders, const char *cache, Error *error) {
  return true;
}

bool inventory_wants_toolkit(int major, int minor) {
  return false;
}

void inventory_add_toolkit(const char *folder) {}

int inventory_count_gpus(Error *error) {
  explain(error);
  return 0;
}

bool inventory_describe(CudaPart part, int ordinal, char *text, size_t size, Error *error) {
  return explain(error);
}
