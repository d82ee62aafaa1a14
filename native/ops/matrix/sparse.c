#include "ops/matrix/sparse.h"

#include "os/memory.h"
#include "runtime/transfer/host_copy.h"

// Counts the blocks, long rows and pieces, and lists the first two unless they are NULL.
static SparsePattern share_out(const Compressed *matrix, SparseBlock *blocks, LongRow *long_rows) {
  const int32_t *starts = matrix->starts;
  SparsePattern counts = {.entries = starts[matrix->rows]};
  for (int32_t row = 0, end; row < matrix->rows; row = end) {
    int32_t pieces = (int32_t)divide_up(starts[row + 1] - starts[row], SPARSE_BLOCK);
    end = row + 1;
    if (pieces <= 1) {
      while (end < matrix->rows && end - row < SPARSE_BLOCK &&
             starts[end + 1] - starts[row] <= SPARSE_BLOCK)
        end++;
      if (blocks) blocks[counts.block_count] = (SparseBlock){row, starts[row], -1};
      counts.block_count++;
      continue;
    }
    if (long_rows) long_rows[counts.long_row_count] = (LongRow){row, counts.piece_count, pieces};
    for (int32_t i = 0; blocks && i < pieces; i++)
      blocks[counts.block_count + i] =
          (SparseBlock){row, starts[row] + i * SPARSE_BLOCK, counts.piece_count + i};
    counts.long_row_count++;
    counts.block_count += pieces;
    counts.piece_count += pieces;
  }
  if (blocks) blocks[counts.block_count] = (SparseBlock){(int32_t)matrix->rows, counts.entries, -1};
  return counts;
}

// The parts of one side, in the order in which they lie on the device.
enum { VALUES, COLUMNS, ROW_STARTS, BLOCKS, LONG_ROWS, PARTS };

#define PART_ALIGNMENT 256

// Returns the room for all.
static int64_t measure(const Compressed *side, DType dtype, int64_t bytes[PARTS]) {
  SparsePattern counts = share_out(side, NULL, NULL);
  bytes[VALUES] = counts.entries * dtype_bytes(dtype);
  bytes[COLUMNS] = counts.entries * (int64_t)sizeof(int32_t);
  bytes[ROW_STARTS] = (side->rows + 1) * (int64_t)sizeof(int32_t);
  bytes[BLOCKS] = (counts.block_count + 1) * (int64_t)sizeof(SparseBlock);
  bytes[LONG_ROWS] = counts.long_row_count * (int64_t)sizeof(LongRow);
  int64_t room = 0;
  for (int part = 0; part < PARTS; part++) room += round_up(bytes[part], PART_ALIGNMENT);
  return room;
}

static void send(Call *call, const Compressed *side, const int64_t bytes[PARTS], char *to,
                 Matrix *matrix, int number) {
  SparseBlock *blocks = arena_take(&call->host_scratch, (size_t)bytes[BLOCKS], call->error);
  LongRow *long_rows = arena_take(&call->host_scratch, (size_t)bytes[LONG_ROWS], call->error);
  SparsePattern pattern = share_out(side, blocks, long_rows);
  void *sources[PARTS] = {NULL, side->indices, side->starts, blocks, long_rows};
  const void *places[PARTS];
  for (int part = 0; part < PARTS; to += round_up(bytes[part++], PART_ALIGNMENT)) {
    places[part] = to;
    if (bytes[part] == 0 || call->error->status != STATUS_OK) continue;
    if (part == VALUES) {
      host_send_doubles(call, side->values, pattern.entries, matrix->dtype, to);
    } else {
      host_send(call, sources[part], to, bytes[part]);
    }
  }
  pattern.columns = places[COLUMNS];
  pattern.row_starts = places[ROW_STARTS];
  pattern.blocks = places[BLOCKS];
  pattern.long_rows = places[LONG_ROWS];
  matrix->sides[number].pattern = pattern;
  matrix->sides[number].values = places[VALUES];
}

static Matrix *upload(Call *call, const Compressed sides[2], DType dtype) {
  int64_t bytes[2][PARTS];
  int64_t first = measure(&sides[0], dtype, bytes[0]);
  int64_t both = first + measure(&sides[1], dtype, bytes[1]);
  Matrix *matrix =
      array_create_in(sizeof *matrix, call, FLOAT64, &(Shape){1, {both / dtype_bytes(FLOAT64)}});
  if (!matrix) return NULL;
  matrix->dtype = dtype;
  matrix->rows = sides[0].rows;
  matrix->columns = sides[0].columns;
  matrix->is_sparse = true;
  for (int side = 0; side < 2; side++)
    send(call, &sides[side], bytes[side], matrix->memory.data + side * first, matrix, side);
  return array_unless_failed(call, &matrix->memory);
}

Matrix *sparse_make(Call *call, Entries entries, Operand *values) {
  DType dtype = operand_precision(values);
  Shape shape = operand_own_shape(values);
  entries.value_count = shape.dims[0];
  bool is_empty = entries.value_count == 0;
  if (!entries_check(&entries, call->error) ||
      (!is_empty && !operand_check(call, values, dtype, &shape)) ||
      !call_check_room(call, (entries.rows + entries.columns) * (int64_t)sizeof(int32_t)))
    return NULL;
  entries.values = is_empty ? NULL : host_fetch_doubles(call, values);
  Compressed sides[2] = {{0}, {0}};
  bool ok = (is_empty || entries.values) && entries_compress(&entries, sides, call->error);
  arena_free(&call->host_scratch);
  Matrix *matrix = ok ? upload(call, sides, dtype) : NULL;
  compressed_free(&sides[0]);
  compressed_free(&sides[1]);
  return matrix;
}
