// Pinned buffers handed to users. They belong to the process, not to a device, and every GPU can
// copy from them directly.
#pragma once

#include "command/backend.h"

void *pinned_allocate(Backend *backend, int64_t bytes, Error *error);
void pinned_release(void *memory);

// Whether `backend` can copy this range without staging it.
bool pinned_covers(const Backend *backend, const void *memory, int64_t bytes);
