#include "os/system.h"

#include <malloc.h>

#include "os/windows/wide.h"

int64_t system_memory_bytes(void) {
  MEMORYSTATUSEX status = {.dwLength = sizeof status};
  GlobalMemoryStatusEx(&status);
  return (int64_t)status.ullTotalPhys;
}

void *system_allocate(size_t bytes) {
  return _aligned_malloc(bytes, VECTOR_ALIGNMENT);
}

void system_free(void *memory) {
  _aligned_free(memory);
}

// The JVM sets the locale of its own C runtime, which is not the one that formats our numbers.
void *system_enter_plain_locale(void) {
  return NULL;
}

void system_leave_plain_locale(void *before) {}
