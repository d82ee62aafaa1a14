#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(Error *error, Status status, const char *format, ...) {
  if (error->status != STATUS_OK) return;
  error->status = status;
  va_list arguments;
  va_start(arguments, format);
  // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): a false alarm of clang-tidy 14
  (void)vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
}
