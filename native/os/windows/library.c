#include "os/library.h"

#include <stdlib.h>
#include <string.h>

#include "os/windows/wide.h"

bool library_find_functions(void *library, const LibraryFunction *functions) {
  for (; functions->name; functions++) {
    FARPROC address = GetProcAddress(library, functions->name);
    if (!address) return false;
    memcpy(functions->pointer, &address, sizeof address);
  }
  return true;
}

// Where Windows would look for a bare name, less the current folder, in which anyone may have left
// such a file.
static bool locate(const char *file, Wide *path) {
  Wide name = wide(file);
  if (strpbrk(file, "\\/"))
    return GetFullPathNameW(name.chars, MAX_WIDE_CHARS, path->chars, NULL) - 1 < MAX_WIDE_CHARS - 1;
  DWORD room = MAX_PATH + 1 + GetEnvironmentVariableW(L"PATH", NULL, 0);
  wchar_t *folders = calloc(room, sizeof *folders);
  if (!folders) return false;
  DWORD length = GetSystemDirectoryW(folders, MAX_PATH);
  folders[length] = L';';
  GetEnvironmentVariableW(L"PATH", folders + length + 1, room - length - 1);
  bool found = false;
  for (wchar_t *folder = folders, *next; folder && !found; folder = next) {
    next = wcschr(folder, L';');
    if (next) *next++ = 0;
    found =
        *folder && SearchPathW(folder, name.chars, NULL, MAX_WIDE_CHARS, path->chars, NULL) - 1 <
                       MAX_WIDE_CHARS - 1;
  }
  free(folders);
  return found;
}

static void explain(const wchar_t *path, DWORD code, Error *error) {
  char file[MAX_PATH_BYTES];
  const char *reason = code == ERROR_MOD_NOT_FOUND    ? "it or a library that it needs is missing"
                       : code == ERROR_PROC_NOT_FOUND ? "it lacks a function"
                       : code == ERROR_BAD_EXE_FORMAT ? "it is not a 64-bit Windows library"
                                                      : "it does not load";
  error_set(error, STATUS_DEVICE_FAILED, "%s: %s (Windows error %lu)", narrow(path, file), reason,
            code);
}

void *library_open(const char *file, const LibraryFunction *functions, Error *error) {
  Wide path;
  if (!locate(file, &path)) {
    error_set(error, STATUS_DEVICE_FAILED, "%s is neither in the system's folder nor on the PATH",
              file);
    return NULL;
  }
  // Or a damaged file would open a dialog. What a library needs is looked for beside it.
  DWORD mode = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
  HMODULE library = LoadLibraryExW(
      path.chars, NULL, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  bool opened = library && library_find_functions(library, functions);
  DWORD code = GetLastError();
  SetThreadErrorMode(mode, NULL);
  if (opened) return library;
  explain(path.chars, code, error);
  if (library) FreeLibrary(library);
  return NULL;
}

void library_close(void *library) {
  FreeLibrary(library);
}

const char *library_path(void *library) {
  Wide path = {{0}};
  GetModuleFileNameW(library, path.chars, MAX_WIDE_CHARS - 1);
  char text[MAX_PATH_BYTES];
  const char *copy = _strdup(narrow(path.chars, text));
  return copy ? copy : "";
}

const char *library_own_path(void) {
  static const wchar_t within = 0;
  HMODULE self = NULL;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     &within, &self);
  return library_path(self);
}
