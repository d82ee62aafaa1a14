// Plain copies between host data and device memory. Each returns when the copy is complete.
#pragma once

#include "core/staging.h"

bool host_upload(Staging *staging, const HostData *from, void *to, int64_t bytes, Error *error);
bool host_download(Staging *staging, void *from, const HostData *to, int64_t bytes, Error *error);
