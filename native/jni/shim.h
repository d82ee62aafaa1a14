// Argument passing between Java and C.
//
// A native method takes the Java object, not its handle. That keeps the object reachable, and so
// its cleaner at bay, until the method returns.
#pragma once

#include <jni.h>

#include "runtime/transfer/operand.h"

#define PACKAGE "io/github/cufft4j/"

bool shim_init(JavaVM *vm, JNIEnv *env);

// The calling thread's JNIEnv. A worker is attached as a daemon, until it ends.
JNIEnv *shim_env(Error *error);

// Every native method begins with this. False, with a StackOverflowError thrown, if a call could
// overflow the stack.
bool shim_has_stack(JNIEnv *env);

extern const Runtime JAVA_RUNTIME;

// The one place where a status becomes an exception. Does nothing after a success.
void shim_throw(JNIEnv *env, const Error *error);

void *shim_handle(JNIEnv *env, jobject object);

static inline void *shim_pointer(jlong handle) {
  return (void *)(intptr_t)handle;  // NOLINT(performance-no-int-to-ptr)
}

// The start of a string, long enough to show that it is no name.
#define SHIM_NAME_LENGTH 80
typedef struct {
  char text[3 * SHIM_NAME_LENGTH + 1];
} ShimName;

ShimName shim_name(JNIEnv *env, jstring string);
// At most `length` characters of a string, in up to three bytes each. `text` starts as zeros.
void shim_text(JNIEnv *env, jstring string, int length, char *text);

// Throws if `made` is NULL.
jlong shim_new_handle(JNIEnv *env, void *made, const Error *error);

// Reads at most MAX_RANK values, but gives the Java array's true count.
PerAxis shim_per_axis(JNIEnv *env, jlongArray array);
bool shim_shape(JNIEnv *env, jlongArray dims, const char *name, Shape *shape, Error *error);
jlongArray shim_new_longs(JNIEnv *env, const int64_t *values, int count);

// Java keeps small structs as opaque bytes, so that a description needs no closing.
jbyteArray shim_pack(JNIEnv *env, const void *value, size_t size);
void shim_unpack(JNIEnv *env, jbyteArray bytes, void *value, size_t size);
