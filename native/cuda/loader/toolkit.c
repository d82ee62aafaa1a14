#include "cuda/loader/toolkit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cuda/loader/driver.h"
#include "os/cuda_files.h"
#include "os/files.h"
#include "os/large_stack.h"
#include "os/memory.h"
#include "os/thread.h"

#define FOLDERS_IN_ENVIRONMENT getenv("CUDA_HOME"), getenv("CUDA_PATH"), getenv("CONDA_PREFIX")

static Mutex lock = MUTEX_UNLOCKED;
static char *chosen_folders;

typedef struct {
  ToolkitLibrary *library;
  const char *file;
  char places[640];
  void *best;
  int best_version;
  Error refusal;  // from the first file that was there and did not load
} Search;

static void append(char *list, size_t size, const char *separator, const char *text,
                   size_t length) {
  size_t used = strlen(list);
  (void)snprintf(list + used, size - used, "%s%.*s", used ? separator : "", (int)length, text);
}

// Only a library itself can say which release it is. The first of equals stays.
static void try_file(Search *search, const char *file, Error *reason) {
  void *library = library_open(file, search->library->functions, reason);
  if (!library) return;
  int version = search->library->version();
  if (search->best && version <= search->best_version) {
    library_close(library);
    return;
  }
  if (search->best) library_close(search->best);
  search->best = library;
  search->best_version = version;
}

static void try_folder(Search *search, const char *folder, size_t length) {
  if (length == 0) return;
  append(search->places, sizeof search->places, ", ", folder, length);
  const char *const within[] = {LIBRARY_FOLDERS_OF_TOOLKIT};
  for (size_t i = 0; i < sizeof within / sizeof *within; i++) {
    char path[MAX_PATH_BYTES];
    int size =
        snprintf(path, sizeof path, "%.*s/%s%s", (int)length, folder, within[i], search->file);
    if (size < MAX_PATH_BYTES && file_exists(path)) try_file(search, path, &search->refusal);
  }
}

static void try_chosen_folders(Search *search) {
  for (const char *next = chosen_folders; *next;) {
    size_t length = strcspn(next, PATH_LIST_SEPARATOR);
    try_folder(search, next, length);
    next += length + (next[length] != '\0');
  }
}

static void try_loader(Search *search) {
  Error reason = {0};
  try_file(search, search->file, &reason);
  // The loader's reason starts with the bare name only when there is no such file.
  if (reason.status != STATUS_OK &&
      strncmp(reason.message, search->file, strlen(search->file)) != 0)
    error_set(&search->refusal, reason.status, "%s", reason.message);
}

static void try_whole_name(void *search, const char *folder) {
  try_folder(search, folder, strlen(folder));
}

static void try_usual_places(Search *search) {
  try_loader(search);
  const char *named[] = {FOLDERS_IN_ENVIRONMENT, TOOLKIT_FOLDERS};
  for (size_t i = 0; i < sizeof named / sizeof *named; i++) {
    if (named[i]) try_whole_name(search, named[i]);
  }
  // Toolkits lie side by side, and the default one may be too new for the driver.
  for_each_folder(VERSIONED_TOOLKIT_FOLDERS, try_whole_name, search);
}

// With no usable driver any version will do: NVRTC still compiles.
static int newest_usable_cuda(void) {
  Error ignored = {0};
  int supported = driver_load(&ignored) ? driver.cuda_version / 1000 : NEWEST_CUDA;
  return supported < NEWEST_CUDA ? supported : NEWEST_CUDA;
}

static bool find(void *context, Error *error) {
  ToolkitLibrary *library = context;
  Search search = {.library = library};
  bool chosen = chosen_folders && chosen_folders[0];
  int newest = newest_usable_cuda();
  char files[96] = "";
  for (int version = newest; version >= OLDEST_CUDA; version--) {
    search.file = library->files[version - OLDEST_CUDA];
    search.places[0] = '\0';
    append(files, sizeof files, " or ", search.file, strlen(search.file));
    (chosen ? try_chosen_folders : try_usual_places)(&search);
    if (!search.best) continue;
    library_find_functions(search.best, library->functions);
    library->path = library_path(search.best);
    if (library->load_companions) library->load_companions(library->path);
    return true;
  }
  bool refused = search.refusal.status != STATUS_OK;
  return FAIL(error, STATUS_DEVICE_FAILED,
              "%s was not found. Install the CUDA Toolkit %d or conda's %s, and name its folder in "
              "%s-Dcufft4j.cuda.path. Looked for %s %sin these folders and their lib64 and lib: "
              "%s.%s%s",
              library->title, newest, library->conda_package, chosen ? "" : "CUDA_HOME or ", files,
              chosen ? "" : "on the loader's path, and ", search.places,
              refused ? " This one did not load: " : "", search.refusal.message);
}

bool toolkit_set_folders(const char *folders, Error *error) {
  size_t size = strlen(folders) + 1;
  char *copy = allocate_zeroed(size, error);
  if (!copy) return false;
  memcpy(copy, folders, size);
  mutex_lock(&lock);
  free(chosen_folders);
  chosen_folders = copy;
  mutex_unlock(&lock);
  return true;
}

bool toolkit_load(ToolkitLibrary *library, Error *error) {
  mutex_lock(&lock);
  bool loaded = library->path || on_large_stack(find, library, error);
  mutex_unlock(&lock);
  return loaded;
}

Digest toolkit_search_key(void) {
  int newest = newest_usable_cuda();
  Digest key = {0};
  digest_add(&key, &newest, sizeof newest);
  mutex_lock(&lock);
  const char *settings[] = {chosen_folders, getenv(LOADER_PATH_VARIABLE), FOLDERS_IN_ENVIRONMENT};
  for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
    digest_add_text(&key, settings[i] ? settings[i] : "");
  mutex_unlock(&lock);
  return key;
}
