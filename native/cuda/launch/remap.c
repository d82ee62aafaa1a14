#include "cuda/launch/launch.h"

static CUfunction choose_kernel(const Remap *remap, Error *error) {
  static Kernel moves[4];
  static Kernel products[4];
  static Kernel conversion;
  DType from = remap->from_type;
  if (remap_only_moves(remap))
    return find_kernel(&moves[from], error, "remap_move_%d", (int)dtype_bytes(from));
  if (remap->effect == REMAP_MULTIPLY && !remap->conjugates &&
      remap->to_type == dtype_complex(from))
    return find_kernel(&products[from], error, "remap_multiply_%s", dtype_name(from));
  return find_kernel(&conversion, error, "remap_convert");
}

static bool transpose(Backend *backend, const Remap *remap, int down, Error *error) {
  static Kernel kernels[4];
  int64_t tiles = remap_tile_count(remap, down);
  CUfunction kernel = find_kernel(&kernels[remap->to_type], error, "transpose_%d",
                                  (int)dtype_bytes(remap->to_type));
  return launch_blocks(backend, kernel, tiles, FULL_BLOCK, ARGUMENTS(remap, &down, &tiles), error);
}

bool gpu_remap(Backend *backend, const Remap *remap, Error *error) {
  int down = remap_transposed_axis(remap);
  if (down >= 0) return transpose(backend, remap, down, error);
  int64_t rows = remap_rows(remap);
  int64_t length = remap->axes[remap->rank - 1].length;
  // Finding a row is costly, so a large job gives each thread more of one.
  RowSplit split = split_rows(rows, length, power_of_two_from(divide_up(length, 2), WARP),
                              rows * length > MIB ? 2 * REMAP_DEPTH : 2);
  return launch_threads(backend, choose_kernel(remap, error), split_threads(&split),
                        ARGUMENTS(remap, &split), error);
}

bool gpu_take(Backend *backend, const Take *take, Error *error) {
  static Kernel kernel;
  return launch_threads(backend, find_kernel(&kernel, error, "take_elements"), take->count,
                        ARGUMENTS(take), error);
}

bool gpu_reseed(Backend *backend, const Reseed *job, Error *error) {
  static Kernel kernel;
  return launch_blocks(backend, find_kernel(&kernel, error, "set_seed"), 1, (BlockShape){1, 1, 1},
                       ARGUMENTS(job), error);
}
