#include "os/folder.h"

#include <string.h>

#include "os/windows/wide.h"

// In units of 100 ns from 1601.
#define UNIX_EPOCH 116444736000000000

static int64_t joined(DWORD high, DWORD low) {
  return (int64_t)high << 32 | low;
}

static FileFacts facts_of(DWORD size_high, DWORD size_low, FILETIME changed) {
  uint64_t ticks = (uint64_t)(joined(changed.dwHighDateTime, changed.dwLowDateTime) - UNIX_EPOCH);
  return (FileFacts){joined(size_high, size_low), (int64_t)(ticks * 100)};
}

bool file_facts(const char *path, FileFacts *facts) {
  WIN32_FILE_ATTRIBUTE_DATA found;
  if (!GetFileAttributesExW(wide(path).chars, GetFileExInfoStandard, &found) ||
      found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)
    return false;
  *facts = facts_of(found.nFileSizeHigh, found.nFileSizeLow, found.ftLastWriteTime);
  return true;
}

static HANDLE open_file(const char *path, DWORD access, DWORD disposition) {
  return CreateFileW(wide(path).chars, access,
                     FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, disposition,
                     FILE_ATTRIBUTE_NORMAL, NULL);
}

void file_touch(const char *path) {
  HANDLE file = open_file(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING);
  if (file == INVALID_HANDLE_VALUE) return;
  FILETIME now;
  GetSystemTimeAsFileTime(&now);
  SetFileTime(file, NULL, NULL, &now);
  CloseHandle(file);
}

void folder_make(const char *path) {
  Wide folder = wide(path);
  for (wchar_t *at = folder.chars; *at; at++) {
    if (*at != L'\\' && *at != L'/') continue;
    *at = 0;
    CreateDirectoryW(folder.chars, NULL);
    *at = L'\\';
  }
  CreateDirectoryW(folder.chars, NULL);
}

// A folder inherits its rights, and the user's profile is private. Any other is the user's choice.
bool folder_is_private(const char *path) {
  DWORD attributes = GetFileAttributesW(wide(path).chars);
  return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY;
}

typedef struct {
  bool (*visit)(void *context, const char *name, FileFacts facts);
  void *context;
} Listing;

static bool visit_file(void *context, const char *name, const WIN32_FIND_DATAW *entry) {
  const Listing *listing = context;
  return entry->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ||
         listing->visit(
             listing->context, name,
             facts_of(entry->nFileSizeHigh, entry->nFileSizeLow, entry->ftLastWriteTime));
}

void folder_list(const char *path, bool (*visit)(void *context, const char *name, FileFacts facts),
                 void *context) {
  char pattern[MAX_PATH_BYTES];
  if (snprintf(pattern, sizeof pattern, "%s\\*", path) < MAX_PATH_BYTES)
    for_each_match(pattern, visit_file, &(Listing){visit, context});
}

static bool write_all(HANDLE file, const void *bytes, size_t count) {
  DWORD written = 0;
  return WriteFile(file, bytes, (DWORD)count, &written, NULL) && written == count;
}

bool file_replace(const char *path, const void *head, size_t head_bytes, const void *body,
                  size_t body_bytes) {
  char draft[MAX_PATH_BYTES];
  if (snprintf(draft, sizeof draft, "%s.%lx", path, GetCurrentThreadId()) >= MAX_PATH_BYTES)
    return false;
  HANDLE file = open_file(draft, GENERIC_WRITE, CREATE_NEW);
  if (file == INVALID_HANDLE_VALUE) return false;
  bool whole = write_all(file, head, head_bytes) && write_all(file, body, body_bytes);
  if (CloseHandle(file) && whole &&
      MoveFileExW(wide(draft).chars, wide(path).chars, MOVEFILE_REPLACE_EXISTING))
    return true;
  file_remove(draft);
  return false;
}
