// Moves elements between device arrays. Source and target may overlap.
#pragma once

#include "runtime/array.h"

// One number for each axis, as a user gave them.
typedef struct {
  int64_t count;
  int64_t values[MAX_RANK];
} PerAxis;

bool per_axis_check(const PerAxis *given, const char *name, int rank, Error *error);

// Puts the source at `before` in the target, and fills the rest by the boundary rule.
bool array_pad(const Array *source, const Array *target, const PerAxis *before, Boundary boundary,
               Error *error);
// Copies a block. The types may differ only in array_convert.
bool array_copy_block(const Array *source, const PerAxis *source_start, const Array *target,
                      const PerAxis *target_start, const PerAxis *lengths, Error *error);
bool array_roll(const Array *source, const Array *target, const PerAxis *shifts, Error *error);
// No axes means all.
bool array_fftshift(const Array *source, const Array *target, const PerAxis *axes, bool inverse,
                    Error *error);
bool array_convert(const Array *source, const Array *target, Error *error);

// `indices` is a FLOAT64 array of whole numbers from `least` to `greatest`.
bool array_take(const Array *source, const Array *indices, int64_t least, int64_t greatest,
                const Array *target, Error *error);
