// One module, so that all kernels load when a device opens, and none during a capture.
#include "cuda/lookup_kernel.cuh"
#include "cuda/product_kernel.cuh"
#include "cuda/remap_kernel.cuh"
#include "cuda/spectrum_kernels.cuh"
#include "cuda/stencil_kernel.cuh"
