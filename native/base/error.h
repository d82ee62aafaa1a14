// A function that can fail returns false or NULL and describes the failure in the caller's Error.
// Nothing is thread-local, because a virtual thread may change carriers between calls.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum {
  STATUS_OK,
  STATUS_BAD_ARGUMENT,
  STATUS_WRONG_STATE,
  STATUS_OUT_OF_MEMORY,
  STATUS_DEVICE_FAILED,
  STATUS_RESTART_NEEDED,
} Status;

typedef struct {
  Status status;
  char message[1024];
} Error;

static inline void error_clear(Error *error) {
  error->status = STATUS_OK;
  error->message[0] = '\0';
}

// Keeps the first failure: later ones are usually its consequences.
void error_set(Error *error, Status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static inline bool failed(void) {
  return false;
}

#define FAIL(error, status, ...) (error_set(error, status, __VA_ARGS__), failed())
#define REFUSE(error, ...) FAIL(error, STATUS_BAD_ARGUMENT, __VA_ARGS__)
