#include "cuda/loader/nvrtc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cuda/loader/kernel_cache.h"
#include "cuda/loader/toolkit.h"
#include "os/folder.h"
#include "os/memory.h"
#include "os/names.h"

static const struct {
  const char *name, *text;
} HEADERS[] = {
#include "embedded_headers.inc"
};
#define HEADER_COUNT (sizeof HEADERS / sizeof *HEADERS)

// Every function returns 0 on success.
static struct {
  int (*create)(void **program, const char *source, const char *name, int header_count,
                const char *const *headers, const char *const *names);
  int (*destroy)(void **program);
  int (*compile)(void *program, int option_count, const char *const *options);
  int (*version)(int *major, int *minor);
  int (*architecture_count)(int *count);
  int (*architectures)(int *list);
  struct {
    int (*size)(void *program, size_t *size);
    int (*get)(void *program, char *code);
  } machine_code, ptx;
  int (*log_size)(void *program, size_t *size);
  int (*log)(void *program, char *log);
  const char *(*describe)(int result);
} nvrtc;

static const LibraryFunction FUNCTIONS[] = {
    {"nvrtcCreateProgram", &nvrtc.create},
    {"nvrtcDestroyProgram", &nvrtc.destroy},
    {"nvrtcCompileProgram", &nvrtc.compile},
    {"nvrtcVersion", &nvrtc.version},
    {"nvrtcGetNumSupportedArchs", &nvrtc.architecture_count},
    {"nvrtcGetSupportedArchs", &nvrtc.architectures},
    {"nvrtcGetCUBINSize", &nvrtc.machine_code.size},
    {"nvrtcGetCUBIN", &nvrtc.machine_code.get},
    {"nvrtcGetPTXSize", &nvrtc.ptx.size},
    {"nvrtcGetPTX", &nvrtc.ptx.get},
    {"nvrtcGetProgramLogSize", &nvrtc.log_size},
    {"nvrtcGetProgramLog", &nvrtc.log},
    {"nvrtcGetErrorString", &nvrtc.describe},
    {NULL, NULL}};

static int version(void) {
  int major = 0;
  int minor = 0;
  nvrtc.version(&major, &minor);
  return 100 * major + minor;
}

// NVRTC opens this by its bare name, which in NVIDIA's wheels works only if it is loaded already.
static void load_builtins(const char *path) {
  char file[MAX_PATH_BYTES];
  const char *slash = strrchr(path, FOLDER_SEPARATOR[0]);
  (void)snprintf(file, sizeof file, "%.*s" NVRTC_BUILTINS_FORMAT,
                 slash ? (int)(slash + 1 - path) : 0, path, version() / 100, version() % 100);
  Error ignored = {0};  // the loader may yet find it elsewhere
  library_open(file, &(LibraryFunction){NULL, NULL}, &ignored);
}

static ToolkitLibrary library = {.title = "NVRTC, which only formulas need,",
                                 .files = {NVRTC_FILES},
                                 .conda_package = "cuda-nvrtc",
                                 .functions = FUNCTIONS,
                                 .version = version,
                                 .load_companions = load_builtins};

int nvrtc_newest_version(void) {
  return toolkit_newest_version(&library);
}

const char *nvrtc_load(Error *error) {
  return toolkit_load(&library, error) ? library.path : NULL;
}

static bool check(int result, void *program, Error *error) {
  if (result == 0) return true;
  size_t size = 0;
  char *log = program && nvrtc.log_size(program, &size) == 0 ? calloc(1, size + 1) : NULL;
  if (log) nvrtc.log(program, log);
  error_set(error, STATUS_DEVICE_FAILED, "NVRTC failed to compile a kernel: %s %s",
            nvrtc.describe(result), log ? log : "");
  free(log);
  return false;
}

// The newest that NVRTC knows and that the GPU can run.
static int nearest_architecture(int wanted, Error *error) {
  int count = 0;
  nvrtc.architecture_count(&count);
  int *known = allocate_zeroed((size_t)count * sizeof *known, error);
  if (!known) return 0;
  nvrtc.architectures(known);
  int nearest = 0;
  for (int i = 0; i < count; i++) {
    if (known[i] <= wanted && known[i] > nearest) nearest = known[i];
  }
  free(known);
  return nearest;
}

// Without fused multiply-adds, each operation rounds as it does in Java and on the CPU.
#define OPTIONS "-std=c++17", "-default-device", "-fmad=false", "-w"

static char *compile(const char *source, int architecture, size_t *size, Error *error) {
  const char *names[HEADER_COUNT];
  const char *texts[HEADER_COUNT];
  for (size_t i = 0; i < HEADER_COUNT; i++) {
    names[i] = HEADERS[i].name;
    texts[i] = HEADERS[i].text;
  }
  void *program = NULL;
  int nearest = nearest_architecture(architecture, error);
  if (error->status != STATUS_OK ||
      !check(nvrtc.create(&program, source, "formula.cu", HEADER_COUNT, texts, names), NULL, error))
    return NULL;
  __typeof__(nvrtc.ptx) output = nearest == architecture ? nvrtc.machine_code : nvrtc.ptx;
  char target[32];
  (void)snprintf(target, sizeof target, "-arch=%s_%d", nearest == architecture ? "sm" : "compute",
                 nearest);
  const char *const options[] = {target, OPTIONS};
  char *code = NULL;
  if (check(nvrtc.compile(program, sizeof options / sizeof *options, options), program, error) &&
      check(output.size(program, size), program, error)) {
    code = allocate_zeroed(*size, error);
  }
  if (code && !check(output.get(program, code), program, error)) {
    free(code);
    code = NULL;
  }
  nvrtc.destroy(&program);
  return code;
}

// NVRTC does not tell its patch level, so its file stands for it.
static Digest key_of(const char *source, const char *compiler, int architecture) {
  FileFacts facts = {0};
  file_facts(compiler, &facts);
  const int64_t numbers[] = {architecture, facts.bytes, facts.changed};
  const char *const texts[] = {source, compiler, OPTIONS};
  Digest key = {0};
  digest_add(&key, numbers, sizeof numbers);
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) digest_add_text(&key, texts[i]);
  for (size_t i = 0; i < HEADER_COUNT; i++) digest_add_text(&key, HEADERS[i].text);
  return key;
}

// Loading NVRTC takes longer than all the rest of a hit, so the cache also keeps the path that the
// search last gave.
char *nvrtc_compile(const char *source, int architecture, size_t *size, Error *error) {
  Digest search = toolkit_search_key();
  char *remembered = kernel_cache_find(search, size);
  char *code =
      remembered ? kernel_cache_find(key_of(source, remembered, architecture), size) : NULL;
  const char *compiler = code ? NULL : nvrtc_load(error);
  if (compiler) {
    if (!remembered || strcmp(remembered, compiler) != 0)
      kernel_cache_keep(search, compiler, strlen(compiler) + 1);
    code = compile(source, architecture, size, error);
    if (code) kernel_cache_keep(key_of(source, compiler, architecture), code, *size);
  }
  free(remembered);
  return code;
}
