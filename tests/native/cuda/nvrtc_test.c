// NVIDIA's real compiler, which needs no GPU: as its wheels ship it, and for GPUs newer than
// itself.
#include "cuda/loader/nvrtc.h"

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cuda/gpu.h"
#include "cuda/loader/toolkit.h"
#include "harness.h"

static void plant_without_runpath(const char *path, const char *name) {
  struct stat facts;
  FILE *file = fopen(path, "rb");
  if (!file || stat(path, &facts) != 0) abort();
  size_t size = (size_t)facts.st_size;
  char *bytes = test_allocate(facts.st_size);
  if (fread(bytes, 1, size, file) != size || fclose(file) != 0) abort();
  char *runpath = memmem(bytes, size, "$ORIGIN", strlen("$ORIGIN"));
  if (runpath) *runpath = '/';
  plant_file(name, bytes, size);
  free(bytes);
}

// In a process of its own, since a library once loaded stays. Returns whether there is an NVRTC.
static bool plant_wheel(void) {
  test_folder();
  if (fork() == 0) {
    const char *path = nvrtc_load(&(Error){0});
    if (!path) _exit(1);
    const char *name = strrchr(path, '/') + 1;
    char text[PATH_MAX];
    (void)snprintf(text, sizeof text, "%.*s", (int)strlen("libnvrtc.so.13"), name);
    plant_without_runpath(path, text);
    (void)snprintf(text, sizeof text, "%.*slibnvrtc-builtins.so.*", (int)(name - path), path);
    glob_t builtins = {0};
    for (size_t i = glob(text, 0, NULL, &builtins) == 0 ? builtins.gl_pathc : 0; i > 0; i--)
      plant_without_runpath(builtins.gl_pathv[i - 1], strrchr(builtins.gl_pathv[i - 1], '/') + 1);
    _exit(0);
  }
  int status = 1;
  wait(&status);
  return status == 0;
}

static void compile_for(int architecture, const char *expected) {
  Error error = {0};
  size_t size = 0;
  char *code = nvrtc_compile("extern \"C\" __global__ void k(double *x) { *x = sin(*x); }",
                             architecture, &size, &error);
  CHECK(code && memmem(code, size, expected, strlen(expected)), "%d: %s", architecture,
        error.message);
  free(code);
}

int main(void) {
  const int fatal[] = {226, 700, 709, 721, 810, 911};
  for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
    CHECK(gpu_error_is_fatal((CUresult)fatal[i]), "error %d", fatal[i]);
  CHECK(!gpu_error_is_fatal(CUDA_ERROR_OUT_OF_MEMORY), "running out of memory");

  bool present = plant_wheel();
  if (getenv("CUFFT4J_REQUIRE_NVRTC")) CHECK(present, "no NVRTC");
  if (present) {
    toolkit_set_folders(test_folder(), &(Error){0});
    compile_for(90, "\177ELF");
    compile_for(990, ".target sm_");
    compile_for(85, ".target sm_80");
  }
  return finish_tests();
}
