#include "cuda/launch/launch.h"
#include "cuda/work.h"

// One thread adds up to this many parts of a stack's sum.
#define FEW_PARTS 16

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

static bool multiply_vector(Backend *backend, const Product *product, int64_t max_parts,
                            ProductSplit *split, Error *error) {
  *split = split_product(backend, product, max_parts);
  CUfunction kernel =
      FIND_KERNEL(VARIANT_OF(product->dtype, product->transposed, 0), "sum_%s_%s",
                  product->transposed ? "columns" : "rows", dtype_name(product->dtype));
  return (product->transposed ? launch_sequel : launch_blocks)(
      backend, kernel, split->parts * split->blocks_per_part, FULL_BLOCK, ARGUMENTS(product, split),
      error);
}

// The blocks are few and long, so the parts are chosen to fill their last wave. A block's start
// and end take as long as about two chunks.
static ProductSplit split_stack(int64_t inputs, int64_t max_parts, int64_t blocks, int64_t wave) {
  ProductSplit best = {0};
  for (int64_t waves = 0, least = INT64_MAX; waves <= 4; waves++) {
    const int64_t wanted = clamp64(waves * wave / blocks, 1, max_parts);
    const int64_t length = round_up(divide_up(inputs, wanted), STACK_CHUNK);
    const int64_t parts = divide_up(inputs, length);
    const int64_t cost = divide_up(parts * blocks, wave) * (length + (int64_t)2 * STACK_CHUNK);
    if (cost < least)
      best = (ProductSplit){.parts = parts, .part_length = length, .blocks_per_part = blocks};
    least = min64(least, cost);
  }
  return best;
}

static bool multiply_stack(Backend *backend, const Product *product, int64_t max_parts,
                           ProductSplit *split, Error *error) {
  const DType real = dtype_real(product->dtype);
  const int64_t columns = product->columns * dtype_parts(product->dtype);
  const StackSizes sizes = {product->transposed ? columns : product->rows,
                            product->transposed ? product->rows : columns,
                            product->vectors * dtype_parts(product->dtype)};
  const bool wide = sizes.vectors > STACK_WIDTH(false);
  const int width = STACK_WIDTH(wide);
  *split = split_stack(sizes.inputs, max_parts,
                       divide_up(sizes.outputs, STACK_THREADS) * divide_up(sizes.vectors, width),
                       (int64_t)((Gpu *)backend)->multiprocessors * STACK_SHARERS(real, wide));
  CUfunction kernel =
      FIND_KERNEL(VARIANT_OF(real, product->transposed, wide), "%s_%s_%s", wide ? "wide" : "narrow",
                  product->transposed ? "columns" : "rows", dtype_name(real));
  const int shared_bytes =
      2 * width * STACK_PITCH(real) * (int)dtype_bytes(real) + STACK_TILES_BYTES;
  return launch_blocks(backend, kernel, split->parts * split->blocks_per_part,
                       (BlockShape){STACK_THREADS, 1, 1, shared_bytes},
                       ARGUMENTS(product, &sizes, split), error);
}

static bool add_parts(Backend *backend, const Product *product, int64_t parts, Error *error) {
  if (parts <= FEW_PARTS && product->vectors > 1)
    return launch_sequel(
        backend, FIND_KERNEL(product->dtype, "add_few_parts_%s", dtype_name(product->dtype)),
        divide_up(product_results(product), BLOCK_THREADS), FULL_BLOCK,
        ARGUMENTS(product, &(int){(int)parts}), error);
  Product total = *product;
  total.matrix = product->partial_sums;
  total.x = NULL;
  total.transposed = true;
  total.conjugated = false;
  total.rows = parts;
  total.columns = product_results(product);
  total.vectors = 1;
  return multiply_vector(backend, &total, 1, &(ProductSplit){0}, error);
}

// A long one goes a few vectors at a time.
bool gpu_product(Backend *backend, const Product *whole, Error *error) {
  const int64_t pieces =
      whole->vectors == 1
          ? 1
          : watchdog_pieces((Gpu *)backend,
                            work_of(&(Command){COMMAND_PRODUCT, .product = *whole}));
  const int64_t each = round_up(divide_up(whole->vectors, pieces), STACK_WIDTH(false));
  const int64_t size = dtype_bytes(whole->dtype);
  for (int64_t first = 0; first < whole->vectors; first += each) {
    Product part = *whole;
    part.vectors = min64(each, whole->vectors - first);
    part.x = (const char *)whole->x + first * product_inputs(whole) * size;
    part.y = (char *)whole->y + first * product_outputs(whole) * size;
    ProductSplit split;
    if (!(part.vectors > 1 ? multiply_stack : multiply_vector)(
            backend, &part, product_max_parts(whole), &split, error) ||
        (split.parts > 1 && !add_parts(backend, &part, split.parts, error)))
      return false;
  }
  return true;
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
  const DType dtype = job->product.dtype;
  const bool is_stack = job->product.vectors > 1;
  return launch_blocks(backend,
                       FIND_KERNEL(VARIANT_OF(dtype, is_stack, 0), "sum_sparse_%s%s",
                                   is_stack ? "stack_" : "", dtype_name(dtype)),
                       job->pattern.block_count, FULL_BLOCK, ARGUMENTS(job), error) &&
         (job->pattern.long_row_count == 0 ||
          launch_threads(backend, FIND_KERNEL(0, "sum_long_rows"),
                         job->product.vectors * job->pattern.long_row_count * WARP, ARGUMENTS(job),
                         error));
}

bool gpu_blend(Backend *backend, const Blend *blend, Error *error) {
  return launch_rows(backend,
                     FIND_KERNEL(blend->precision, "blend_%s", dtype_name(blend->precision)), blend,
                     blend->vectors, blend->length, BLEND_DEPTH, error);
}
