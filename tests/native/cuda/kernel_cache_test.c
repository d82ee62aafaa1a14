#include "cuda/loader/kernel_cache.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cuda/loader/nvrtc.h"
#include "harness.h"
#include "os/folder.h"

enum { CODE_BYTES = 1000, ENTRY_BYTES = CODE_BYTES + sizeof(Digest) };

static char folder[MAX_PATH_BYTES / 2];

static void use_folder(const char *name, int64_t max_bytes) {
  (void)snprintf(folder, sizeof folder, "%s/%s", test_folder(), name);
  kernel_cache_set_folder(folder, max_bytes);
}

static const char *path_of(int number) {
  static char path[MAX_PATH_BYTES];
  (void)snprintf(path, sizeof path, "%s/%032x.kernel", folder, number);
  return path;
}

static void keep(int number) {
  char code[CODE_BYTES];
  memset(code, number, sizeof code);
  kernel_cache_keep((Digest){{0, (uint64_t)number}}, code, sizeof code);
}

static bool has(int number) {
  size_t size = 0;
  char *code = kernel_cache_find((Digest){{0, (uint64_t)number}}, &size);
  if (!code) return false;
  char expected[CODE_BYTES];
  memset(expected, number, sizeof expected);
  CHECK(size == CODE_BYTES && memcmp(code, expected, size) == 0, "entry %d is wrong", number);
  free(code);
  return true;
}

static bool count_file(void *count, const char *name, FileFacts facts) {
  ++*(int *)count;
  return true;
}

static int count_files(void) {
  int count = 0;
  folder_list(folder, count_file, &count);
  return count;
}

static void damage_is_a_miss(void) {
  use_folder("new/with a space/%s", MIB);
  for (int at = 0; at < ENTRY_BYTES; at += 7) {
    keep(1);
    CHECK(has(1) && !has(2), "before damage at %d", at);
    int file = open(path_of(1), O_RDWR);
    char byte = 0;
    CHECK(pread(file, &byte, 1, at) == 1 && pwrite(file, &(char){byte ^ 4}, 1, at) == 1 && !has(1),
          "a flipped bit at %d", at);
    close(file);
    keep(1);
    CHECK(truncate(path_of(1), at) == 0 && !has(1), "a cut at %d", at);
  }
  keep(1);
  char *first = strdup(path_of(1));
  CHECK(rename(first, path_of(2)) == 0 && !has(2), "an entry under another's name");
  free(first);
  CHECK(mkfifo(path_of(3), S_IRWXU) == 0 && !has(3), "a pipe");
}

static void the_least_recently_used_go(void) {
  plant_file("bounded/notes.txt", "mine", 4);
  use_folder("bounded", (int64_t)3 * ENTRY_BYTES);
  chmod(folder, S_IRWXU);
  for (int number = 1; number <= 3; number++) {
    keep(number);
    utimensat(AT_FDCWD, path_of(number), (struct timespec[]){{number, 0}, {number, 0}}, 0);
  }
  CHECK(has(1), "the oldest");
  keep(4);
  CHECK(has(1) && !has(2) && has(3) && has(4) && count_files() == 4, "%d files", count_files());
}

static void unfit_folders_are_not_used(void) {
  plant_file("file", "", 0);
  use_folder("file/below", MIB);
  keep(1);
  CHECK(!has(1), "below a file");
  use_folder("public", MIB);
  keep(1);
  CHECK(has(1) && chmod(folder, S_IRWXU | S_IRWXO) == 0 && !has(1), "others may write");
  kernel_cache_set_folder("", MIB);
  keep(1);
  CHECK(!has(1), "turned off");
}

static void processes_share_it(void) {
  use_folder("shared", (int64_t)5 * ENTRY_BYTES);
  (void)fflush(stdout);
  for (int process = 0; process < 4; process++) {
    if (fork() != 0) continue;
    int hits = 0;
    for (int i = 0; i < 500; i++) {
      keep(i * (2 * process + 1) % 8);
      for (int number = 0; number < 8; number++) hits += has(number);
    }
    _exit(hits == 0 || finish_tests());
  }
  for (int status = 0; wait(&status) > 0;) CHECK(status == 0, "a process ended with %d", status);
  CHECK(count_files() <= 5, "%d files", count_files());
}

static void the_key_covers_source_and_gpu(void) {
  if (!nvrtc_load(&(Error){0})) return;
  use_folder("compiled", MIB);
  // One more file holds the compiler's path.
  const struct {
    const char *source;
    int architecture, files;
  } steps[] = {{"__global__ void a() {}", 80, 1},
               {"__global__ void a() {}", 80, 1},
               {"__global__ void b() {}", 80, 2},
               {"__global__ void a() {}", 90, 3},
               {"no program", 90, 3}};
  for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
    size_t size = 0;
    char *code = nvrtc_compile(steps[i].source, steps[i].architecture, &size, &(Error){0});
    CHECK(count_files() - 1 == steps[i].files && (i == 4 ? !code : memcmp(code, "\177ELF", 4) == 0),
          "step %zu", i);
    free(code);
  }
}

int main(void) {
  damage_is_a_miss();
  the_least_recently_used_go();
  unfit_folders_are_not_used();
  processes_share_it();
  the_key_covers_source_and_gpu();
  return finish_tests();
}
