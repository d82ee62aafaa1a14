#include "ops/matrix/compressed.h"

#include <inttypes.h>
#include <stdlib.h>

#include "os/memory.h"

// A row's end must have an index too.
#define MAX_SIDE (INT32_MAX - 1)

static bool check_side(const char *name, int64_t length, Error *error) {
  return (length >= 1 && length <= MAX_SIDE) ||
         REFUSE(error, "%s: needed 1 to %d, given %" PRId64, name, MAX_SIDE, length);
}

static bool check_indices(const char *name, const int32_t *indices, int64_t count, int64_t values,
                          int64_t length, Error *error) {
  if (count != values)
    return REFUSE(error, "%s: needed %" PRId64 " entries, one for each value, given %" PRId64, name,
                  values, count);
  for (int64_t i = 0; i < count; i++) {
    if (indices[i] < 0 || indices[i] >= length)
      return REFUSE(error, "%s[%" PRId64 "] is out of range: needed 0 to %" PRId64 ", given %d",
                    name, i, length - 1, indices[i]);
  }
  return true;
}

static bool check_starts(const int32_t *starts, int64_t count, int64_t values, Error *error) {
  if (count < 2)
    return REFUSE(error, "rowStarts: needed one entry for each row and one more, given %" PRId64,
                  count);
  if (starts[0] != 0)
    return REFUSE(error, "rowStarts[0]: needed 0, given %d; indices count from 0", starts[0]);
  for (int64_t i = 1; i < count; i++) {
    if (starts[i] < starts[i - 1])
      return REFUSE(error, "rowStarts[%" PRId64 "] falls: needed at least %d, given %d", i,
                    starts[i - 1], starts[i]);
  }
  return starts[count - 1] == values ||
         REFUSE(error, "rowStarts: needed to end at the number of values, %" PRId64 ", given %d",
                values, starts[count - 1]);
}

bool entries_check(const Entries *e, Error *error) {
  return (e->is_compressed ? check_starts(e->row_of, e->row_of_count, e->value_count, error)
                           : check_side("rows", e->rows, error) &&
                                 check_indices("rowIndices", e->row_of, e->row_of_count,
                                               e->value_count, e->rows, error)) &&
         check_side("columns", e->columns, error) &&
         check_indices("columnIndices", e->column_of, e->column_of_count, e->value_count,
                       e->columns, error);
}

void compressed_free(const Compressed *matrix) {
  free(matrix->starts);
  free(matrix->indices);
  free(matrix->values);
}

// A counting sort by column, which keeps the order of the entries within each.
static bool transpose(const Entries *from, Compressed *to, Error *error) {
  size_t count = (size_t)from->value_count;
  *to = (Compressed){from->columns, from->rows,
                     allocate_zeroed(((size_t)from->columns + 2) * sizeof(int32_t), error),
                     allocate_zeroed((count + 1) * sizeof(int32_t), error),
                     allocate_zeroed((count + 1) * sizeof(double), error)};
  if (!to->starts || !to->indices || !to->values) return false;
  // Each start is kept one place further on, where it moves up to become the next row's.
  int32_t *next = to->starts + 1;
  for (size_t i = 0; i < count; i++) next[from->column_of[i] + 1]++;
  for (int64_t row = 0; row < to->rows; row++) next[row + 1] += next[row];
  int32_t row = 0;
  for (int32_t i = 0; i < from->value_count; i++) {
    while (from->is_compressed && from->row_of[row + 1] <= i) row++;
    int32_t place = next[from->column_of[i]]++;
    to->indices[place] = from->is_compressed ? row : from->row_of[i];
    to->values[place] = from->values[i];
  }
  return true;
}

static bool transpose_compressed(const Compressed *from, Compressed *to, Error *error) {
  Entries entries = {.rows = from->rows,
                     .columns = from->columns,
                     .is_compressed = true,
                     .row_of = from->starts,
                     .column_of = from->indices,
                     .value_count = from->starts[from->rows],
                     .values = from->values};
  return transpose(&entries, to, error);
}

static void add_up_repeats(const Compressed *matrix) {
  int32_t kept = 0;
  for (int64_t row = 0, i = 0; row < matrix->rows; row++) {
    for (; i < matrix->starts[row + 1]; i++) {
      if (kept > matrix->starts[row] && matrix->indices[kept - 1] == matrix->indices[i]) {
        matrix->values[kept - 1] += matrix->values[i];
      } else {
        matrix->indices[kept] = matrix->indices[i];
        matrix->values[kept++] = matrix->values[i];
      }
    }
    matrix->starts[row + 1] = kept;
  }
}

bool entries_compress(const Entries *entries, Compressed sides[2], Error *error) {
  Compressed by_column;
  bool ok =
      transpose(entries, &by_column, error) && transpose_compressed(&by_column, &sides[0], error);
  compressed_free(&by_column);
  if (ok) add_up_repeats(&sides[0]);
  return ok && transpose_compressed(&sides[0], &sides[1], error);
}
