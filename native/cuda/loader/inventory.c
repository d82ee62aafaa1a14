#include "cuda/loader/inventory.h"

#include <stdio.h>

#include "cuda/loader/cufft_library.h"
#include "cuda/loader/driver.h"
#include "cuda/loader/kernel_cache.h"
#include "cuda/loader/nvrtc.h"
#include "cuda/loader/toolkit.h"

bool inventory_set_folders(const char *folders, const char *cache, Error *error) {
  kernel_cache_set_folder(cache, MAX_CACHE_BYTES);
  return toolkit_set_folders(folders, error);
}

bool inventory_wants_toolkit(int major, int minor) {
  return driver_load(&(Error){0}) && major <= driver.cuda_version / 1000 &&
         (nvrtc_newest_version() <= 100 * major + minor || !cufft_newest_version());
}

void inventory_add_toolkit(const char *folder) {
  toolkit_set_unpacked_folder(folder);
}

int inventory_count_gpus(Error *error) {
  return driver_count_gpus(error);
}

static bool describe_version(int version, const char *detail, char *text, size_t size) {
  (void)snprintf(text, size, "CUDA %d.%d, %s", version / 1000, version % 1000 / 10, detail);
  return true;
}

static bool describe_file(const char *path, char *text, size_t size) {
  if (path) (void)snprintf(text, size, "%s", path);
  return path;
}

static bool describe_gpu(int ordinal, char *text, size_t size, Error *error) {
  GpuFacts gpu;
  if (!driver_inspect_gpu(ordinal, &gpu, error)) return false;
  (void)snprintf(text, size, "%s, compute capability %d.%d, %d MiB", gpu.name,
                 gpu.architecture / 10, gpu.architecture % 10, (int)(gpu.memory_bytes / MIB));
  return true;
}

bool inventory_describe(CudaPart part, int ordinal, char *text, size_t size, Error *error) {
  switch (part) {
    case PART_BUILD:
      return describe_version(CUDA_VERSION, "for architectures " GPU_ARCHITECTURES, text, size);
    case PART_DRIVER:
      return driver_load(error) && describe_version(driver.cuda_version, driver.path, text, size);
    case PART_CUFFT:
      return describe_file(cufft_load(error), text, size);
    case PART_NVRTC:
      return describe_file(nvrtc_load(error), text, size);
    case PART_GPU:
      return describe_gpu(ordinal, text, size, error);
  }
  return false;
}
