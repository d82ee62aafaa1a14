// Windows takes text in UTF-16.
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "os/files.h"

// Three bytes of UTF-8 at most for each, so any path of this length fits MAX_PATH_BYTES.
#define MAX_WIDE_CHARS (MAX_PATH_BYTES / 3)

typedef struct {
  wchar_t chars[MAX_WIDE_CHARS];
} Wide;

// Empty if it does not fit.
static inline Wide wide(const char *text) {
  Wide result;
  if (!MultiByteToWideChar(CP_UTF8, 0, text, -1, result.chars, MAX_WIDE_CHARS)) result.chars[0] = 0;
  return result;
}

static inline const char *narrow(const wchar_t *text, char result[MAX_PATH_BYTES]) {
  if (!WideCharToMultiByte(CP_UTF8, 0, text, -1, result, MAX_PATH_BYTES, NULL, NULL)) result[0] = 0;
  return result;
}

// Visits what matches a pattern, until `visit` gives false.
void for_each_match(const char *pattern,
                    bool (*visit)(void *context, const char *name, const WIN32_FIND_DATAW *entry),
                    void *context);
