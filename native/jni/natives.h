// The methods of the Java class Native. One list gives both their prototypes and their table.
#pragma once

#include "jni/shim.h"

#define OBJECT "L" PACKAGE "NativeObject;"
#define STRING "Ljava/lang/String;"

// X(result, name, Java signature, parameters after the JNIEnv and the class)
// clang-format off
#define NATIVES(X)                                                                                 \
  X(jlong, deviceOpen, "(III)J", jint, jint, jint)                                                 \
  X(void, deviceClose, "(" OBJECT ")V", jobject)                                                   \
  X(void, deviceRelease, "(J)V", jlong)                                                            \
  X(jstring, deviceName, "(J)" STRING, jlong)                                                      \
  X(void, deviceSynchronize, "(" OBJECT ")V", jobject)                                             \
  X(jlongArray, deviceFigures, "(" OBJECT ")[J", jobject)                                          \
  X(void, deviceLimitPlans, "(" OBJECT "JJ)V", jobject, jlong, jlong)                              \
  X(void, deviceLimitIdleMemory, "(" OBJECT "J)V", jobject, jlong)                                 \
  X(void, deviceClearPlans, "(" OBJECT ")V", jobject)                                              \
  X(void, deviceTrimMemory, "(" OBJECT ")V", jobject)                                              \
  X(jlong, pinnedAllocate, "(" OBJECT "J)J", jobject, jlong)                                       \
  X(jobject, pinnedWrap, "(JJ)Ljava/nio/ByteBuffer;", jlong, jlong)                                \
  X(void, pinnedRelease, "(J)V", jlong)                                                            \
  X(jlong, arrayZeros, "(" OBJECT "I[J)J", jobject, jint, jlongArray)                              \
  X(void, arrayClose, "(" OBJECT ")V", jobject)                                                    \
  X(void, arrayRelease, "(J)V", jlong)                                                             \
  X(jlongArray, arrayShape, "(" OBJECT ")[J", jobject)                                             \
  X(jlong, arrayAt, "(" OBJECT "J)J", jobject, jlong)                                              \
  X(jlong, arrayRange, "(" OBJECT "JJ)J", jobject, jlong, jlong)                                   \
  X(jlong, arrayReshape, "(" OBJECT "[J)J", jobject, jlongArray)                                   \
  X(void, copy, "(" OBJECT OBJECT ")V", jobject, jobject)                                          \
  X(jbyteArray, fftSpec, "(" OBJECT "[JZ[JI)[B", jobject, jlongArray, jboolean, jlongArray, jint)  \
  X(jlongArray, fftSpectrumShape, "([B)[J", jbyteArray)                                            \
  X(void, fftRun, "(" OBJECT "[BI" OBJECT OBJECT ")V", jobject, jbyteArray, jint, jobject, jobject) \
  X(jlong, nextFastSize, "(JZ)J", jlong, jboolean)
// clang-format on

#define DECLARE_NATIVE(result, name, signature, ...) \
  result native_##name(JNIEnv *, jclass, __VA_ARGS__);
NATIVES(DECLARE_NATIVE)

// Starts a native method. Only the first bytes are cleared: this is on every call's path.
#define NEW_ERROR(name) \
  Error name;           \
  error_clear(&(name))
