// Row-major shapes.
#pragma once

#include "core/error.h"
#include "core/numbers.h"

#define MAX_RANK 8
// Leaves room in 64 bits for byte counts and padded copies.
#define MAX_ELEMENTS ((int64_t)1 << 48)

typedef struct {
  int rank;
  int64_t dims[MAX_RANK];
} Shape;

typedef struct {
  char text[MAX_RANK * 22 + 3];
} ShapeText;

// Checks a user's shape. `dims` is read only if `rank` is within MAX_RANK.
bool shape_make(Shape *shape, const char *name, int64_t rank, const int64_t *dims, Error *error);

// Turns a user's axis, which may count from the end, into an index.
bool shape_axis(const Shape *shape, const char *name, int64_t given, int *axis, Error *error);

// The product of the lengths of axes from..to-1.
int64_t shape_span(const Shape *shape, int from, int to);
int64_t shape_size(const Shape *shape);
bool shape_equal(const Shape *a, const Shape *b);
ShapeText shape_text(const Shape *shape);
