// A libcuda.so.1 that answers as the FAKE_ variables say, and can run nothing.
#include <stdio.h>
#include <stdlib.h>

enum { INVALID_VALUE = 1, STUB_LIBRARY = 34, MAJOR_ATTRIBUTE = 75, MINOR_ATTRIBUTE = 76 };

static int setting(const char *name) {
  const char *text = getenv(name);
  return text ? (int)strtol(text, NULL, 10) : 0;
}

int cuDriverGetVersion(int *version) {
  *version = setting("FAKE_CUDA_VERSION");
  return *version ? 0 : STUB_LIBRARY;
}

int cuInit(unsigned flags) {
  return setting("FAKE_INIT_RESULT");
}

int cuGetErrorString(int result, const char **text) {
  *text = "a fake fault";
  return 0;
}

int cuDeviceGetCount(int *count) {
  *count = setting("FAKE_GPUS");
  return 0;
}

int cuDeviceGet(int *device, int ordinal) {
  *device = ordinal;
  return 0;
}

int cuDeviceGetName(char *name, int size, int device) {
  return snprintf(name, (size_t)size, "Fake %d", device) < 0;
}

int cuDeviceTotalMem_v2(size_t *bytes, int device) {
  *bytes = (size_t)6 << 30;
  return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
  int architecture = setting("FAKE_ARCHITECTURE");
  *value = attribute == MAJOR_ATTRIBUTE   ? architecture / 10
           : attribute == MINOR_ATTRIBUTE ? architecture % 10
                                          : 1;
  return 0;
}

#define REFUSES(name)     \
  int name(void) {        \
    return INVALID_VALUE; \
  }
REFUSES(cuModuleLoadData)
REFUSES(cuModuleUnload)
REFUSES(cuModuleGetFunction)
REFUSES(cuFuncSetAttribute)
REFUSES(cuLaunchKernel)
REFUSES(cuDevicePrimaryCtxRetain)
REFUSES(cuCtxPushCurrent_v2)
REFUSES(cuCtxPopCurrent_v2)
REFUSES(cuThreadExchangeStreamCaptureMode)
REFUSES(cuLibraryLoadData)
REFUSES(cuLibraryGetModule)
REFUSES(cuLibraryGetKernel)
REFUSES(cuKernelGetFunction)
REFUSES(cuGraphAddKernelNode_v2)
