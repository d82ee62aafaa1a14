// Compiled kernels on disk. Whatever goes wrong here only costs a compilation.
#pragma once

#include "base/digest.h"

#define MAX_CACHE_BYTES (128 * MIB)

// An empty name turns the cache off. The least recently used entries go when it passes `max_bytes`.
void kernel_cache_set_folder(const char *folder, int64_t max_bytes);

// For free(), or NULL.
char *kernel_cache_find(Digest key, size_t *size);
void kernel_cache_keep(Digest key, const char *code, size_t size);
