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

// All but the last return 0 on success.
#define NVRTC_FUNCTIONS(X)                                                                   \
  X(int, create, nvrtcCreateProgram, void **program, const char *source, const char *name,   \
    int header_count, const char *const *headers, const char *const *names)                  \
  X(int, destroy, nvrtcDestroyProgram, void **program)                                       \
  X(int, compile, nvrtcCompileProgram, void *program, int count, const char *const *options) \
  X(int, version, nvrtcVersion, int *major, int *minor)                                      \
  X(int, architecture_count, nvrtcGetNumSupportedArchs, int *count)                          \
  X(int, architectures, nvrtcGetSupportedArchs, int *list)                                   \
  X(int, cubin_size, nvrtcGetCUBINSize, void *program, size_t *size)                         \
  X(int, cubin, nvrtcGetCUBIN, void *program, char *code)                                    \
  X(int, ptx_size, nvrtcGetPTXSize, void *program, size_t *size)                             \
  X(int, ptx, nvrtcGetPTX, void *program, char *code)                                        \
  X(int, log_size, nvrtcGetProgramLogSize, void *program, size_t *size)                      \
  X(int, log, nvrtcGetProgramLog, void *program, char *log)                                  \
  X(const char *, describe, nvrtcGetErrorString, int result)

#define AS_FUNCTION_POINTER(Result, ours, theirs, ...) Result (*(ours))(__VA_ARGS__);
static struct { NVRTC_FUNCTIONS(AS_FUNCTION_POINTER) } nvrtc;

#define AS_ROW(Result, ours, theirs, ...) {#theirs, &nvrtc.ours},
static const LibraryFunction FUNCTIONS[] = {NVRTC_FUNCTIONS(AS_ROW){NULL, NULL}};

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
  const char *names[COUNT_OF(HEADERS)];
  const char *texts[COUNT_OF(HEADERS)];
  for (size_t i = 0; i < COUNT_OF(HEADERS); i++) {
    names[i] = HEADERS[i].name;
    texts[i] = HEADERS[i].text;
  }
  void *program = NULL;
  int nearest = nearest_architecture(architecture, error);
  if (error->status != STATUS_OK ||
      !check(nvrtc.create(&program, source, "formula.cu", COUNT_OF(HEADERS), texts, names), NULL,
             error))
    return NULL;
  bool is_exact = nearest == architecture;
  char target[32];
  (void)snprintf(target, sizeof target, "-arch=%s_%d", is_exact ? "sm" : "compute", nearest);
  const char *const options[] = {target, OPTIONS};
  char *code = NULL;
  if (check(nvrtc.compile(program, COUNT_OF(options), options), program, error) &&
      check((is_exact ? nvrtc.cubin_size : nvrtc.ptx_size)(program, size), program, error)) {
    code = allocate_zeroed(*size, error);
  }
  if (code && !check((is_exact ? nvrtc.cubin : nvrtc.ptx)(program, code), program, error)) {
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
  for (size_t i = 0; i < COUNT_OF(texts); i++) digest_add_text(&key, texts[i]);
  for (size_t i = 0; i < COUNT_OF(HEADERS); i++) digest_add_text(&key, HEADERS[i].text);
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
