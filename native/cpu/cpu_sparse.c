#include "cpu/cpu_commands.h"

SHARED_HOT Element sum_entries(const SparseProduct *job, DType real, int32_t first, int32_t end) {
  Element sum = {0, 0};
  for (int32_t i = first; i < end; i++)
    sum.re += element_load(job->product.matrix, real, i).re *
              element_load(job->product.x, real, job->pattern.columns[i]).re;
  return sum;
}

SHARED_HOT void sum_block(const SparseProduct *job, DType real, const SparseBlock *block) {
  if (block->piece >= 0) {
    element_store(job->product.partial_sums, real, block->piece,
                  sum_entries(job, real, block[0].first_entry, block[1].first_entry));
    return;
  }
  const int32_t *starts = job->pattern.row_starts;
  for (int32_t row = block[0].first_row; row < block[1].first_row; row++)
    product_store(&job->product, real, row, sum_entries(job, real, starts[row], starts[row + 1]));
}

static void sum_blocks(const void *context, int thread, int64_t begin, int64_t end) {
  const SparseProduct job =
      *(const SparseProduct *)context;  // a private copy cannot alias the output
  for (const SparseBlock *block = job.pattern.blocks + begin; block < job.pattern.blocks + end;
       block++) {
    if (job.product.dtype == FLOAT64) {
      sum_block(&job, FLOAT64, block);
    } else {
      sum_block(&job, FLOAT32, block);
    }
  }
}

void cpu_sparse(Workers *workers, const SparseProduct *job) {
  const Product *product = &job->product;
  workers_for(workers, job->pattern.block_count, GRAIN / SPARSE_BLOCK, sum_blocks, job);
  for (int32_t i = 0; i < job->pattern.long_row_count; i++) {
    LongRow row = job->pattern.long_rows[i];
    Element sum = {0, 0};
    for (int32_t piece = 0; piece < row.pieces; piece++)
      sum.re += element_load(product->partial_sums, product->dtype, row.first_piece + piece).re;
    product_store(product, product->dtype, row.row, sum);
  }
}
