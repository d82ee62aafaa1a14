#include "cuda/loader/toolkit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cuda/loader/driver.h"
#include "os/folder.h"
#include "os/large_stack.h"
#include "os/memory.h"
#include "os/names.h"
#include "os/thread.h"

static const char *const FOLDER_VARIABLES[] = {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", NULL};
// Of org.bytedeco:cuda-redist, oldest first.
static const char *const REDIST_VERSIONS[] = {"12.9-9.10-1.5.12", "13.1-9.19-1.5.13"};

static Mutex lock = MUTEX_UNLOCKED;
static char *chosen_folders;
static char unpacked_folder[MAX_PATH_BYTES];

typedef struct {
  ToolkitLibrary *library;
  const char *file;
  char files[96], places[640];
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
  for (size_t i = 0; i < COUNT_OF(within); i++) {
    char path[MAX_PATH_BYTES];
    int size = snprintf(path, sizeof path, "%.*s" FOLDER_SEPARATOR "%s%s", (int)length, folder,
                        within[i], search->file);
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
  if (folder_is_private(unpacked_folder)) try_whole_name(search, unpacked_folder);
  try_loader(search);
  char value[MAX_PATH_BYTES];
  for (const char *const *name = FOLDER_VARIABLES; *name; name++)
    try_whole_name(search, environment_value(*name, value));
  const char *named[] = {TOOLKIT_FOLDERS, NULL};
  for (size_t i = 0; named[i]; i++) try_whole_name(search, named[i]);
  // Toolkits lie side by side, and the default one may be too new for the driver.
  for_each_folder(VERSIONED_TOOLKIT_FOLDERS, try_whole_name, search);
}

// With no usable driver any version will do: NVRTC still compiles.
static int newest_usable_cuda(void) {
  Error ignored = {0};
  int supported = driver_load(&ignored) ? driver.cuda_version / 1000 : NEWEST_CUDA;
  return supported < NEWEST_CUDA ? supported : NEWEST_CUDA;
}

static bool are_folders_chosen(void) {
  return chosen_folders && chosen_folders[0];
}

static bool search_all(Search *search) {
  for (int cuda = newest_usable_cuda(); cuda >= OLDEST_CUDA && !search->best; cuda--) {
    search->file = search->library->files[cuda - OLDEST_CUDA];
    search->places[0] = '\0';
    append(search->files, sizeof search->files, " or ", search->file, strlen(search->file));
    (are_folders_chosen() ? try_chosen_folders : try_usual_places)(search);
  }
  return search->best;
}

static bool explain_absence(const Search *search, Error *error) {
  int cuda = newest_usable_cuda();
  const char *redist = REDIST_VERSIONS[cuda - OLDEST_CUDA];
  bool chosen = are_folders_chosen();
  char dependency[320];
  (void)snprintf(dependency, sizeof dependency,
                 "Add the Maven dependency "
                 "<dependency><groupId>org.bytedeco</groupId><artifactId>cuda-redist</"
                 "artifactId><version>%s</version><classifier>" REDIST_CLASSIFIER
                 "</classifier></dependency>, or in Gradle "
                 "runtimeOnly(\"org.bytedeco:cuda-redist:%s:" REDIST_CLASSIFIER "\"). Or install",
                 redist, redist);
  return FAIL(error, STATUS_DEVICE_FAILED,
              "%s was not found. %s the CUDA Toolkit %d or conda's %s, and name its folder in "
              "%s-Dcufft4j.cuda.path. %s%s%sLooked for %s %sin these folders and "
              "their " LIBRARY_FOLDERS_IN_WORDS ": %s.",
              search->library->title, chosen ? "Install" : dependency, cuda,
              search->library->conda_package, chosen ? "" : "CUDA_HOME or ",
              search->refusal.status ? "This one did not load: " : "", search->refusal.message,
              search->refusal.status ? ". " : "", search->files,
              chosen ? "" : "on the loader's path, and ", search->places);
}

static bool find(void *context, Error *error) {
  ToolkitLibrary *library = context;
  Search search = {.library = library};
  if (!search_all(&search)) return explain_absence(&search, error);
  library_find_functions(search.best, library->functions);
  library->path = library_path(search.best);
  if (library->load_companions) library->load_companions(library->path);
  return true;
}

static bool peek(void *context, Error *error) {
  Search *search = context;
  if (search_all(search)) library_close(search->best);
  return true;
}

int toolkit_newest_version(ToolkitLibrary *library) {
  Search search = {.library = library};
  mutex_lock(&lock);
  if (library->path) {
    search.best_version = library->version();
  } else {
    on_large_stack(peek, &search, &(Error){0});
  }
  mutex_unlock(&lock);
  return search.best_version;
}

void toolkit_set_unpacked_folder(const char *folder) {
  mutex_lock(&lock);
  (void)snprintf(unpacked_folder, sizeof unpacked_folder, "%s", folder);
  mutex_unlock(&lock);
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
  char value[MAX_PATH_BYTES];
  digest_add_text(&key, chosen_folders ? chosen_folders : "");
  digest_add_text(&key, unpacked_folder);
  digest_add_text(&key, environment_value(LOADER_PATH_VARIABLE, value));
  for (const char *const *name = FOLDER_VARIABLES; *name; name++)
    digest_add_text(&key, environment_value(*name, value));
  mutex_unlock(&lock);
  return key;
}
