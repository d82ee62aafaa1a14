// One module, so that all kernels load when a device opens, and none during a capture.
#include "cuda/kernels/lookup.cu"
#include "cuda/kernels/power.cu"
#include "cuda/kernels/product.cu"
#include "cuda/kernels/remap.cu"
#include "cuda/kernels/sparse.cu"
#include "cuda/kernels/spectrum.cu"
#include "cuda/kernels/stencil.cu"
#include "cuda/kernels/trig.cu"
