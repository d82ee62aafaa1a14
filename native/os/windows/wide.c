#include "os/windows/wide.h"

void for_each_match(const char *pattern,
                    bool (*visit)(void *context, const char *name, const WIN32_FIND_DATAW *entry),
                    void *context) {
  WIN32_FIND_DATAW entry;
  HANDLE search = FindFirstFileW(wide(pattern).chars, &entry);
  if (search == INVALID_HANDLE_VALUE) return;
  char name[MAX_PATH_BYTES];
  while (visit(context, narrow(entry.cFileName, name), &entry) && FindNextFileW(search, &entry))
    continue;
  FindClose(search);
}
