#include "cuda/launch/launch.h"

static bool is_plain(const Lookup *lookup) {
  return method_taps(lookup->table.method) == 2 && !lookup->on_grid && lookup->table.count == 1 &&
         lookup->table.dtype == lookup->precision && table_is_even(&lookup->table);
}

bool gpu_lookup(Backend *backend, const Lookup *lookup, Error *error) {
  static Kernel kernels[2][MAX_TABLE_RANK][4];  // by precision, rank and taps / 2, or 3 if plain
  DType real = dtype_real(lookup->table.dtype);
  int rank = lookup->table.rank;
  int taps = method_taps(lookup->table.method);
  CUfunction kernel = is_plain(lookup)
                          ? find_kernel(&kernels[real][rank - 1][3], error, "look_up_plainly_%s_%d",
                                        dtype_name(real), rank)
                          : find_kernel(&kernels[real][rank - 1][taps / 2], error,
                                        "look_up_%s_%d_%d", dtype_name(real), rank, taps);
  return launch_threads(backend, kernel, lookup->points, ARGUMENTS(lookup), error);
}

bool gpu_range_check(Backend *backend, const RangeCheck *check, Error *error) {
  static Kernel kernel;
  return launch_threads(backend, find_kernel(&kernel, error, "find_outside"), check->count,
                        ARGUMENTS(check), error);
}

bool gpu_solve(Backend *backend, const Solve *solve, Error *error) {
  static Kernel kernels[2];
  bool even = solve_is_even(solve);
  // Small blocks, because there may be few threads to spread over the GPU.
  const BlockShape shape = {2 * WARP, 1, 1, 0};
  return launch_blocks(backend,
                       find_kernel(&kernels[even], error, "solve_%s_lines", even ? "even" : "any"),
                       divide_up(solve->slots, shape.x), shape, ARGUMENTS(solve), error);
}

bool gpu_pack(Backend *backend, const Pack *pack, Error *error) {
  static Kernel kernel;
  return launch_threads(backend, find_kernel(&kernel, error, "pack_table"),
                        pack->table.count * pack->table.table_scalars, ARGUMENTS(pack), error);
}
