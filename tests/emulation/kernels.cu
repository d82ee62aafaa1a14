#include "cuda/kernels/all.cu"
#include "cuda/kernels/loop.cu"
