// The GPU back end.
#pragma once

#include "command/backend.h"

// Explains in `error` why there is no usable GPU of this number.
Backend *cuda_backend_open(int ordinal, Error *error);
