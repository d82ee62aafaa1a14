// An entry is named after its key. It holds a digest of the key and the code, and then the code.
#include "cuda/loader/kernel_cache.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "os/folder.h"
#include "os/thread.h"

#define KEY_DIGITS 32
#define ENDING ".kernel"
#define NAME_BYTES 64

typedef struct {
  char folder[MAX_PATH_BYTES - NAME_BYTES];
  int64_t max_bytes;
} Cache;

static Mutex lock = MUTEX_UNLOCKED;
static Cache chosen;

void kernel_cache_set_folder(const char *folder, int64_t max_bytes) {
  mutex_lock(&lock);
  bool fits = strlen(folder) < sizeof chosen.folder;
  (void)snprintf(chosen.folder, sizeof chosen.folder, "%s", fits ? folder : "");
  chosen.max_bytes = max_bytes;
  mutex_unlock(&lock);
}

// Returns whether the cache is on.
static bool locate(Digest key, Cache *cache, char path[MAX_PATH_BYTES]) {
  mutex_lock(&lock);
  *cache = chosen;
  mutex_unlock(&lock);
  (void)snprintf(path, MAX_PATH_BYTES, "%s/%016" PRIx64 "%016" PRIx64 ENDING, cache->folder,
                 key.words[0], key.words[1]);
  return cache->folder[0];
}

static char *read_entry(FILE *file, Digest key, size_t size) {
  Digest stored;
  char *code = calloc(1, size);
  if (code && fread(&stored, sizeof stored, 1, file) == 1 && fread(code, size, 1, file) == 1) {
    digest_add(&key, code, size);
    if (memcmp(&key, &stored, sizeof key) == 0) return code;
  }
  free(code);
  return NULL;
}

char *kernel_cache_find(Digest key, size_t *size) {
  Cache cache;
  char path[MAX_PATH_BYTES];
  FileFacts facts;
  if (!locate(key, &cache, path) || !folder_is_private(cache.folder) || !file_facts(path, &facts) ||
      facts.bytes <= (int64_t)sizeof key || facts.bytes > cache.max_bytes)
    return NULL;
  FILE *file = file_open_to_read(path);
  if (!file) return NULL;
  *size = (size_t)facts.bytes - sizeof key;
  char *code = read_entry(file, key, *size);
  (void)fclose(file);
  if (code) file_touch(path);
  return code;
}

typedef struct {
  char name[NAME_BYTES];
  FileFacts facts;
} Entry;

typedef struct {
  Entry *entries;
  size_t count, capacity;
  int64_t bytes;
} Census;

// Drafts count too, but no file of anyone else's.
static bool count_entry(void *context, const char *name, FileFacts facts) {
  Census *census = context;
  if (strspn(name, "0123456789abcdef") != KEY_DIGITS || strlen(name) >= NAME_BYTES ||
      strncmp(name + KEY_DIGITS, ENDING, strlen(ENDING)) != 0)
    return true;
  if (census->count == census->capacity) {
    census->capacity = 2 * census->capacity + 256;
    Entry *grown = realloc(census->entries, census->capacity * sizeof *grown);
    if (!grown) return false;
    census->entries = grown;
  }
  Entry *entry = &census->entries[census->count++];
  memcpy(entry->name, name, strlen(name) + 1);
  entry->facts = facts;
  census->bytes += facts.bytes;
  return true;
}

static int older_first(const void *a, const void *b) {
  int64_t first = ((const Entry *)a)->facts.changed;
  int64_t second = ((const Entry *)b)->facts.changed;
  return (first > second) - (first < second);
}

static void trim(const Cache *cache) {
  Census census = {0};
  folder_list(cache->folder, count_entry, &census);
  if (census.count > 0) qsort(census.entries, census.count, sizeof(Entry), older_first);
  for (size_t i = 0; i < census.count && census.bytes > cache->max_bytes; i++) {
    char path[MAX_PATH_BYTES];
    (void)snprintf(path, sizeof path, "%s/%s", cache->folder, census.entries[i].name);
    file_remove(path);
    census.bytes -= census.entries[i].facts.bytes;
  }
  free(census.entries);
}

void kernel_cache_keep(Digest key, const char *code, size_t size) {
  Cache cache;
  char path[MAX_PATH_BYTES];
  if (!locate(key, &cache, path)) return;
  folder_make(cache.folder);
  digest_add(&key, code, size);
  if (folder_is_private(cache.folder) && file_replace(path, &key, sizeof key, code, size))
    trim(&cache);
}
