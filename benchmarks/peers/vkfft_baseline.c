// VkFFT in place on doubles. vkfft.py builds it on the GPU's host, since it links with
// NVRTC and the driver.
#if __has_include(<nvrtc.h>) && __has_include(<vkFFT.h>)
#define VKFFT_BACKEND 1
#include <vkFFT.h>

// One problem at a time.
static VkFFTApplication application;
static CUdevice gpu;
static void *data, *multiplier;
static uint64_t bytes;

// `lengths` go from the last axis to the first. With a multiplier it filters complex data, and else
// it makes a DCT-II.
int baseline_open(int rank, const uint64_t *lengths, uint64_t batch, void *values,
                  uint64_t value_bytes, void *factors) {
  data = values;
  bytes = value_bytes;
  multiplier = factors;
  VkFFTConfiguration wanted = {.FFTdim = (uint64_t)rank,
                               .numberBatches = batch,
                               .doublePrecision = 1,
                               .device = &gpu,
                               .buffer = &data,
                               .bufferSize = &bytes};
  memcpy(wanted.size, lengths, (size_t)rank * sizeof *lengths);
  if (multiplier) {
    wanted.performConvolution = wanted.normalize = wanted.coordinateFeatures =
        wanted.numberKernels = 1;
    wanted.kernel = &multiplier;
    wanted.kernelSize = &bytes;
  } else {
    wanted.performDCT = 2;
  }
  application = (VkFFTApplication){0};
  return cuDeviceGet(&gpu, 0) != CUDA_SUCCESS ||
         initializeVkFFT(&application, wanted) != VKFFT_SUCCESS;
}

int baseline_run(void) {
  return VkFFTAppend(&application, -1, &(VkFFTLaunchParams){0}) != VKFFT_SUCCESS;
}

void baseline_close(void) {
  deleteVkFFT(&application);
}
#endif
