// What another CUDA library needs to share a GPU's memory and queue.
#pragma once

#include "runtime/array.h"

// All give NULL with the error set.
void *interop_address(Call *call, const Array *array);
void *interop_stream(Call *call);
Array *interop_view(Call *call, void *memory, DType dtype, const Shape *shape);
