#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void error_set(Error *error, Status status, const char *format, ...) {
  if (error->status != STATUS_OK) return;
  error->status = status;
  va_list arguments;
  va_start(arguments, format);
  // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): a false alarm of clang-tidy 14
  (void)vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
}

void *allocate_zeroed(size_t bytes, Error *error) {
  void *memory = calloc(1, bytes);
  if (!memory) {
    error_set(error, STATUS_OUT_OF_MEMORY, "out of host memory: needed %zu bytes", bytes);
  }
  return memory;
}
