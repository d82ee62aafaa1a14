// Stands before the real driver, and makes its GPU report and keep to a smaller card's limits:
// CARD_SHARED_BYTES, CARD_MULTIPROCESSORS, CARD_FLOATS_PER_DOUBLE and CARD_ARCHITECTURE. With
// CARD_LOOPS=0 no graph can loop. Every other function is found in its dependency, libcuda-real.so,
// which whoever uses this links to the driver.
#include <cuda.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TEXT(name) #name
#define REAL(name) ((__typeof__(name) *)dlsym(dlopen("libcuda-real.so", RTLD_NOW), TEXT(name)))

static int setting(const char *name, int otherwise) {
  const char *text = getenv(name);
  return text ? (int)strtol(text, NULL, 10) : otherwise;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute which, CUdevice gpu) {
  CUresult result = REAL(cuDeviceGetAttribute)(value, which, gpu);
  // cuFFT would choose code that this GPU cannot run.
  Dl_info caller;
  if (dladdr(__builtin_return_address(0), &caller) && !strstr(caller.dli_fname, "libcufft4j"))
    return result;
  if (which == CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)
    *value = setting("CARD_SHARED_BYTES", *value);
  if (which == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)
    *value = setting("CARD_MULTIPROCESSORS", *value);
  if (which == CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO)
    *value = setting("CARD_FLOATS_PER_DOUBLE", *value);
  if (which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
    *value = setting("CARD_ARCHITECTURE", 10 * *value) / 10;
  if (which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)
    *value = setting("CARD_ARCHITECTURE", *value) % 10;
  return result;
}

#if CUDA_VERSION >= 12030
CUresult cuGraphConditionalHandleCreate(CUgraphConditionalHandle *made, CUgraph graph,
                                        CUcontext context, unsigned first, unsigned flags) {
  if (!setting("CARD_LOOPS", 1)) return CUDA_ERROR_NOT_SUPPORTED;
  return REAL(cuGraphConditionalHandleCreate)(made, graph, context, first, flags);
}
#endif

// The library would hide a refusal, by running the commands in another way.
static void check_fits(CUfunction kernel, unsigned launch_bytes) {
  int declared = 0;
  REAL(cuFuncGetAttribute)(&declared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, kernel);
  int bytes = declared + (int)launch_bytes;
  if (bytes <= setting("CARD_SHARED_BYTES", bytes)) return;
  (void)fprintf(stderr, "a launch needs %d bytes of shared memory, which this card lacks\n", bytes);
  _Exit(EXIT_FAILURE);
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction kernel, void **arguments,
                          void **extra) {
  check_fits(kernel, config->sharedMemBytes);
  return REAL(cuLaunchKernelEx)(config, kernel, arguments, extra);
}

CUresult cuGraphAddKernelNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *before,
                              size_t count, const CUDA_KERNEL_NODE_PARAMS *launch) {
  check_fits(launch->func, launch->sharedMemBytes);
  return REAL(cuGraphAddKernelNode)(node, graph, before, count, launch);
}
