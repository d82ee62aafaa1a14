#include "cuda/kernels/product.cuh"

#define PRODUCT(TYPE, Number)                                                           \
  KERNEL __launch_bounds__(BLOCK_THREADS, sizeof(Number) > 8 ? 3 : 4)                   \
      sum_rows_##TYPE(const __grid_constant__ Product product, ProductSplit split) {    \
    sum_rows<Number>(product, split);                                                   \
  }                                                                                     \
  KERNEL __launch_bounds__(BLOCK_THREADS, sizeof(Number) > 4 ? 3 : 4)                   \
      sum_columns_##TYPE(const __grid_constant__ Product product, ProductSplit split) { \
    sum_columns<Number>(product, split);                                                \
  }
PRODUCT(FLOAT32, float)
PRODUCT(FLOAT64, double)
PRODUCT(COMPLEX64, float2)
PRODUCT(COMPLEX128, double2)
