// What a user can ask of a device itself.
#pragma once

#include "runtime/call.h"

bool device_synchronize(Call *call);
// Zeros, for pinned_release.
void *device_allocate_pinned(Call *call, int64_t bytes);

int64_t device_stat(const Call *call, Stat stat);
bool device_limit_plans(Call *call, int64_t max_plans, int64_t max_bytes);
bool device_limit_idle_memory(Call *call, int64_t max_bytes);
bool device_limit_memory(Call *call, int64_t max_bytes);
void device_clear_plans(Call *call);
void device_trim_memory(Call *call);
