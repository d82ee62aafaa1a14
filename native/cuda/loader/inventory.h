// What this machine has of CUDA. Each failure is the one that opening a GPU would give.
#pragma once

#include "base/error.h"
#include "base/numbers.h"

// As toolkit_set_folders and kernel_cache_set_folder.
bool inventory_set_folders(const char *folders, const char *cache, Error *error);
// Whether the driver supports this CUDA version, and no newer one is installed.
bool inventory_wants_toolkit(int major, int minor);
void inventory_add_toolkit(const char *folder);
int inventory_count_gpus(Error *error);
// `ordinal` says which GPU.
bool inventory_describe(CudaPart part, int ordinal, char *text, size_t size, Error *error);
