#include "cuda/loader/cufft_library.h"

#include "cuda/loader/toolkit.h"
#include "os/names.h"

Cufft cufft;

static const LibraryFunction FUNCTIONS[] = {{"cufftGetVersion", &cufft.version},
                                            {"cufftCreate", &cufft.create},
                                            {"cufftDestroy", &cufft.destroy},
                                            {"cufftSetAutoAllocation", &cufft.set_auto_allocation},
                                            {"cufftSetStream", &cufft.set_stream},
                                            {"cufftSetWorkArea", &cufft.set_work_area},
                                            {"cufftMakePlanMany64", &cufft.make_plan},
                                            {"cufftXtExec", &cufft.execute},
                                            {NULL, NULL}};

static int version(void) {
  int number = 0;
  cufft.version(&number);
  return number;
}

static ToolkitLibrary library = {.title = "cuFFT",
                                 .files = {CUFFT_FILES},
                                 .conda_package = "libcufft",
                                 .functions = FUNCTIONS,
                                 .version = version};

int cufft_newest_version(void) {
  return toolkit_newest_version(&library);
}

const char *cufft_load(Error *error) {
  return toolkit_load(&library, error) ? library.path : NULL;
}

bool cufft_fail(CufftResult result, const char *doing, Error *error) {
  enum { ALLOC_FAILED = 2 };
  // Only these codes mean the same in CUDA 12 and 13.
  static const char *const meanings[] = {
      "success",        "invalid plan",     "out of memory", "invalid type", "invalid value",
      "internal error", "execution failed", "setup failed",  "invalid size", "unaligned data"};
  bool known = result > 0 && (size_t)result < COUNT_OF(meanings);
  return FAIL(error, result == ALLOC_FAILED ? STATUS_OUT_OF_MEMORY : STATUS_DEVICE_FAILED,
              "cuFFT failed while %s: %s (code %d)", doing,
              known ? meanings[result] : "see cufftResult", result);
}

int cufft_type(FftKind kind, DType precision) {
  static const int types[][2] = {[COMPLEX_TO_COMPLEX] = {0x29, 0x69},
                                 [REAL_TO_COMPLEX] = {0x2a, 0x6a},
                                 [COMPLEX_TO_REAL] = {0x2c, 0x6c}};
  return types[kind][precision == FLOAT64];
}
