// A sparse matrix in compressed rows, on the host.
#pragma once

#include "base/error.h"
#include "base/numbers.h"

typedef struct {
  int64_t rows, columns;
  int32_t *starts, *indices;
  double *values;
} Compressed;

// Entries as a user gave them. `row_of` has each one's row, or if `is_compressed` each row's start.
typedef struct {
  int64_t rows, columns;
  bool is_compressed;
  const int32_t *row_of, *column_of;
  int64_t row_of_count, column_of_count, value_count;
  const double *values;
} Entries;

// Needs no values.
bool entries_check(const Entries *entries, Error *error);
// The matrix and its transpose, each with its rows in order and repeated entries added up.
bool entries_compress(const Entries *entries, Compressed sides[2], Error *error);
void compressed_free(const Compressed *matrix);
