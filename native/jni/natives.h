// What the methods of the Java class Native share. Their prototypes are generated from that class.
#pragma once

#include <jni.h>

#include "java_methods.h"
#include "jni/java_data.h"

// Only the first bytes are cleared: this is on every call's path.
#define NEW_ERROR(name) \
  Error name;           \
  error_clear(&(name))

// Evaluates `work`, which names its Call `call`, and throws if that fails.
#define RUN_CALL(env, device, kind, work)            \
  do {                                               \
    NEW_ERROR(failure);                              \
    WITHIN_CALL(call, device, kind, &failure, work); \
    shim_throw(env, &failure);                       \
  } while (0)

// Likewise for `work` that makes an object. Gives its handle.
#define MAKE_IN_CALL(env, device, kind, work)                 \
  ({                                                          \
    NEW_ERROR(failure);                                       \
    void *made = NULL;                                        \
    WITHIN_CALL(call, device, kind, &failure, made = (work)); \
    shim_new_handle(env, made, &failure);                     \
  })
