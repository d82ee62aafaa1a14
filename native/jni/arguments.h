// What surrounds each native method. Generated code enters, converts each argument by its Java
// type, calls the method unless that has failed, and leaves.
//
// A method takes a Java object, not its handle. That keeps the object reachable, and so its cleaner
// at bay, until the method returns.
#pragma once

#include "jni/java_data.h"
#include "ops/interpolation/axis.h"
#include "os/memory.h"

#define MAX_AXES 3

typedef struct {
  JNIEnv *env;
  Error error;
  int data_count;
  JavaData data[MAX_AXES + 1];
  Arena arena;
  size_t used;
  _Alignas(double) char room[512];  // which spares most calls any allocation
} Jni;

// False, with a StackOverflowError thrown, if the call could overflow the stack.
bool jni_enter(Jni *jni, JNIEnv *env);
// Lets the arguments go, and throws if there is an error.
void jni_leave(Jni *jni);
// Undefined bytes that last until then.
void *jni_allocate(Jni *jni, size_t bytes);

// A copy of a Java array, with a zero byte after it.
typedef struct {
  void *items;
  int64_t count;
} Items;

// These two have the Java array's count, but only its first MAX_AXES elements.
typedef struct {
  int count;
  AxisSpec specs[MAX_AXES];
} Axes;

typedef struct {
  int count;
  Operand *operands[MAX_AXES];
} Coordinates;

// Those that give a pointer give NULL for null.
Operand *jni_operand(Jni *jni, jobject data, const char *name);
// Reads at most MAX_RANK values, but gives the Java array's true count.
const PerAxis *jni_per_axis(Jni *jni, jlongArray array);
// Cut short if it is longer than any formula may be.
const char *jni_text(Jni *jni, jstring string);
Items jni_bytes(Jni *jni, jbyteArray array);
Items jni_ints(Jni *jni, jintArray array);
Axes jni_axes(Jni *jni, jobjectArray array);
Coordinates jni_coordinates(Jni *jni, jobjectArray array);

// After a failure, no call begins.
Shape jni_shape(Jni *jni, const char *name, const PerAxis *dims);
// For a call that works in place if `out` is NULL.
Operand *out_or_in(Operand *in, Operand *out);

// Results, which are 0 after a failure. Java keeps small structs as opaque bytes, so that a
// description needs no closing.
jlong jni_new_handle(Jni *jni, void *made);
jlongArray jni_new_longs(Jni *jni, const int64_t *values, int count);
jbyteArray jni_new_bytes(Jni *jni, const void *value, size_t size);
