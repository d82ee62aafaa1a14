// Moves elements between device arrays. Source and target may overlap.
#pragma once

#include "runtime/array.h"

// Puts the source at `before` in the target, and fills the rest by the boundary rule.
bool array_pad(Call *call, const Array *source, const Array *target, const PerAxis *before,
               Boundary boundary);
// Copies a block. The types may differ only in array_convert.
bool array_copy_block(Call *call, const Array *source, const PerAxis *source_start,
                      const Array *target, const PerAxis *target_start, const PerAxis *lengths);
bool array_roll(Call *call, const Array *source, const Array *target, const PerAxis *shifts);
// No axes means all.
bool array_fftshift(Call *call, const Array *source, const Array *target, const PerAxis *axes,
                    bool inverse);
// No axes stands for all of them, reversed.
bool array_transpose(Call *call, const Array *source, const Array *target, const PerAxis *axes);
bool array_convert(Call *call, const Array *source, const Array *target);

typedef struct {
  Array values;  // a double holds every index of an array exactly
  int64_t least, greatest;
} Indices;

// Needs a live call.
Indices *indices_make(Call *call, const int64_t *given, int64_t count);
bool array_take(Call *call, const Array *source, const Indices *indices, const Array *target);
