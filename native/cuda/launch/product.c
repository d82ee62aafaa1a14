#include "cuda/launch/launch.h"

// Cuts the sums into parts until there are blocks enough to fill the GPU several times over.
static ProductSplit split_product(Backend *backend, const Product *product, int64_t max_parts) {
  Gpu *gpu = (Gpu *)backend;
  ProductSplit split = {0};
  int64_t enough = 4 * (int64_t)gpu->multiprocessors;
  int64_t wanted_blocks = (product->transposed ? 2 : 8) * enough;
  int64_t least_part;
  if (product->transposed) {
    int64_t threads_across =
        divide_up(product->columns, THREAD_COLUMNS(dtype_bytes(product->dtype)));
    int widest = threads_across >= enough * BLOCK_THREADS ? BLOCK_THREADS : WARP;
    // Partial sums are few, so narrow blocks let each thread load all of its own at once.
    if (!product->x)
      widest = (int)clamp64(
          COLUMN_DEPTH * BLOCK_THREADS / 2 / power_of_two_from(product->rows, BLOCK_THREADS), 2,
          WARP);
    split.lanes = power_of_two_from(threads_across, widest);
    split.blocks_per_part = divide_up(threads_across, split.lanes);
    least_part = (int64_t)COLUMN_DEPTH * BLOCK_THREADS / split.lanes;
  } else {
    split.lanes = power_of_two_from(divide_up(product->columns, ROW_DEPTH), BLOCK_THREADS);
    split.blocks_per_part =
        divide_up(product->rows, (int64_t)TEAM_ROWS * BLOCK_THREADS / split.lanes);
    least_part = ROW_DEPTH * (int64_t)split.lanes;
  }
  int64_t inputs = product_inputs(product);
  int64_t parts =
      split.blocks_per_part >= enough ? 1 : min64(wanted_blocks / split.blocks_per_part, max_parts);
  split.part_length = round_up(divide_up(inputs, parts), least_part);
  split.parts = divide_up(inputs, split.part_length);
  // A product starts where the last one ended, which is what the L2 cache still holds.
  if (product->x) gpu->products_run_backwards = !gpu->products_run_backwards;
  split.backwards = gpu->products_run_backwards;
  return split;
}

static bool multiply(Backend *backend, const Product *product, int64_t max_parts, Error *error) {
  ProductSplit split = split_product(backend, product, max_parts);
  CUfunction kernel =
      FIND_KERNEL(VARIANT_OF(product->dtype, product->transposed, 0), "sum_%s_%s",
                  product->transposed ? "columns" : "rows", dtype_name(product->dtype));
  int64_t blocks = split.parts * split.blocks_per_part;
  if (!(product->transposed ? launch_sequel : launch_blocks)(backend, kernel, blocks, FULL_BLOCK,
                                                             ARGUMENTS(product, &split), error))
    return false;
  if (split.parts == 1) return true;
  Product total = *product;
  total.matrix = product->partial_sums;
  total.x = NULL;
  total.transposed = true;
  total.conjugated = false;
  total.rows = split.parts;
  total.columns = product_outputs(product);
  return multiply(backend, &total, 1, error);
}

bool gpu_product(Backend *backend, const Product *product, Error *error) {
  return multiply(backend, product, product_max_parts(product), error);
}

bool gpu_power_step(Backend *backend, const PowerStep *step, Error *error) {
  DType dtype = step->product.dtype;
  ProductSplit split = split_product(backend, &step->product, 1);
  return launch_blocks(backend, FIND_KERNEL(dtype, "iterate_%s", dtype_name(dtype)),
                       split.blocks_per_part, FULL_BLOCK, ARGUMENTS(step, &split), error);
}

bool gpu_power_convergence(Backend *backend, const PowerConvergence *job, Error *error) {
  int64_t blocks =
      min64(divide_up(job->step.product.rows, 4 * (int64_t)BLOCK_THREADS), MAX_CONVERGENCE_BLOCKS);
  for (int stage = 0; stage < CONVERGENCE_STAGES; stage++) {
    if (!launch_blocks(backend, FIND_KERNEL(0, "convergence_stage"), blocks, FULL_BLOCK,
                       ARGUMENTS(job, &stage), error))
      return false;
  }
  return true;
}

bool gpu_sparse(Backend *backend, const SparseProduct *job, Error *error) {
  DType dtype = job->product.dtype;
  return launch_blocks(backend, FIND_KERNEL(dtype, "sum_sparse_%s", dtype_name(dtype)),
                       job->pattern.block_count, FULL_BLOCK, ARGUMENTS(job), error) &&
         (job->pattern.long_row_count == 0 ||
          launch_threads(backend, FIND_KERNEL(0, "sum_long_rows"),
                         job->pattern.long_row_count * (int64_t)WARP, ARGUMENTS(job), error));
}
