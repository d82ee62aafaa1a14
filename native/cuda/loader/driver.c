#include "cuda/loader/driver.h"

#include "os/library.h"
#include "os/names.h"
#include "os/thread.h"

#define BUILD_MAJOR (CUDA_VERSION / 1000)
#define OLDEST_DRIVER (BUILD_MAJOR >= 13 ? 580 : 525)
#define OLDEST_ARCHITECTURE 75

Driver driver;

static struct {
  __typeof__(cuDriverGetVersion) *version;
  __typeof__(cuInit) *init;

  __typeof__(cuDeviceGetCount) *count;
  __typeof__(cuDeviceGet) *device;
  __typeof__(cuDeviceGetName) *name;
  __typeof__(cuDeviceGetAttribute) *attribute;
  __typeof__(cuDeviceTotalMem) *memory;
} query;
static Error load_error;

// A driver that is too old lacks some of these, so they are looked for after its version.
#define AS_ROW(ours, theirs, version) {#theirs version, &driver.ours},
static const LibraryFunction WORK_FUNCTIONS[] = {DRIVER_FUNCTIONS(AS_ROW){NULL, NULL}};
static const LibraryFunction NEWER_GRAPH_FUNCTIONS[] = {
    DRIVER_NEWER_GRAPH_FUNCTIONS(AS_ROW){NULL, NULL}};

static void load_once(void) {
  const LibraryFunction functions[] = {{"cuDriverGetVersion", &query.version},
                                       {"cuInit", &query.init},
                                       {"cuGetErrorString", &driver.error_text},
                                       {"cuDeviceGetCount", &query.count},
                                       {"cuDeviceGet", &query.device},
                                       {"cuDeviceGetName", &query.name},
                                       {"cuDeviceGetAttribute", &query.attribute},
                                       {"cuDeviceTotalMem_v2", &query.memory},
                                       {NULL, NULL}};
  Error reason = {0};
  void *library = library_open(DRIVER_FILE, functions, &reason);
  driver.path = library ? library_path(library) : NULL;
  if (!driver.path) {
    error_set(&load_error, STATUS_DEVICE_FAILED,
              "no NVIDIA driver was found (%s). Install driver %d or later; start a container "
              "with --gpus all.",
              reason.message, OLDEST_DRIVER);
  } else if (query.version(&driver.cuda_version) != CUDA_SUCCESS) {
    error_set(&load_error, STATUS_DEVICE_FAILED,
              "no NVIDIA driver was found: %s is a stub for linking. Take its folder "
              "off " LOADER_PATH_VARIABLE ".",
              driver.path);
  } else if (driver.cuda_version / 1000 < BUILD_MAJOR ||
             !library_find_functions(library, WORK_FUNCTIONS)) {
    error_set(&load_error, STATUS_DEVICE_FAILED,
              "the NVIDIA driver is too old: it supports CUDA %d.%d, and this build of cufft4j "
              "needs CUDA %d. Install driver %d or later%s.",
              driver.cuda_version / 1000, driver.cuda_version % 1000 / 10, BUILD_MAJOR,
              OLDEST_DRIVER,
              driver.cuda_version >= 12000 ? ", or build cufft4j with CUDA 12.9" : "");
  } else {
    driver.has_newer_graphs =
        CUDA_VERSION >= 12030 && library_find_functions(library, NEWER_GRAPH_FUNCTIONS);
  }
}

bool driver_load(Error *error) {
  static Once once = NOT_YET_RUN;
  run_once(&once, load_once);
  return load_error.status == STATUS_OK || FAIL(error, load_error.status, "%s", load_error.message);
}

static bool check(CUresult result, Error *error) {
  if (result == CUDA_SUCCESS) return true;
  const char *meaning = NULL;
  driver.error_text(result, &meaning);
  return FAIL(error, STATUS_DEVICE_FAILED,
              "the NVIDIA driver does not work: %s (code %d). Check that nvidia-smi runs; after a "
              "driver update, restart the machine.",
              meaning ? meaning : "unknown error", result);
}

int driver_count_gpus(Error *error) {
  if (!driver_load(error)) return 0;
  int count = 0;
  CUresult started = query.init(0);
  if (started != CUDA_ERROR_NO_DEVICE &&
      !(check(started, error) && check(query.count(&count), error)))
    return 0;
  if (count == 0) {
    error_set(error, STATUS_DEVICE_FAILED,
              "no GPU is visible. Check that nvidia-smi lists one and that CUDA_VISIBLE_DEVICES "
              "does not hide it.");
  }
  return count;
}

static bool read_attribute(CUdevice gpu, CUdevice_attribute attribute, int *value, Error *error) {
  return check(query.attribute(value, attribute, gpu), error);
}

bool driver_inspect_gpu(int ordinal, GpuFacts *facts, Error *error) {
  int count = driver_count_gpus(error);
  if (count == 0) return false;
  if (ordinal >= count) {
    return FAIL(error, STATUS_DEVICE_FAILED,
                "there is no GPU %d: the driver shows %d, numbered from 0. Choose one of those, or "
                "check CUDA_VISIBLE_DEVICES.",
                ordinal, count);
  }
  CUdevice gpu = 0;
  int major = 0;
  int minor = 0;
  size_t bytes = 0;
  if (!check(query.device(&gpu, ordinal), error) ||
      !check(query.name(facts->name, sizeof facts->name, gpu), error) ||
      !check(query.memory(&bytes, gpu), error) ||
      !read_attribute(gpu, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &major, error) ||
      !read_attribute(gpu, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &minor, error) ||
      !read_attribute(gpu, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN,
                      &facts->shared_bytes, error) ||
      !read_attribute(gpu, CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO,
                      &facts->floats_per_double, error) ||
      !read_attribute(gpu, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &facts->multiprocessors,
                      error)) {
    return false;
  }
  facts->handle = gpu;
  facts->memory_bytes = (int64_t)bytes;
  facts->architecture = 10 * major + minor;
  return facts->architecture >= OLDEST_ARCHITECTURE ||
         FAIL(error, STATUS_DEVICE_FAILED,
              "the GPU is too old: %s has compute capability %d.%d, and cufft4j needs 7.5. Use a "
              "Turing GPU or later, or the CPU.",
              facts->name, major, minor);
}
