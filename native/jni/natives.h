// The methods of the Java class Native. One list gives both their prototypes and their table.
#pragma once

#include "jni/shim.h"

#define OBJECT "L" PACKAGE "NativeObject;"
#define STRING "Ljava/lang/String;"

// X(result, name, Java signature, parameters after the JNIEnv and the class)
// clang-format off
#define NATIVES(X)                                                                                 \
  X(void, cudaSetFolders, "([B)V", jbyteArray)                                                     \
  X(jint, cudaCountGpus, "()I", )                                                                  \
  X(jbyteArray, cudaDescribe, "(II)[B", jint, jint)                                                \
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
  X(jlong, arrayCopyOf, "(" OBJECT "I[J" STRING OBJECT ")J",                                       \
    jobject, jint, jlongArray, jstring, jobject)                                                   \
  X(void, arrayClose, "(" OBJECT ")V", jobject)                                                    \
  X(void, arrayRelease, "(J)V", jlong)                                                             \
  X(jlongArray, arrayShape, "(" OBJECT ")[J", jobject)                                             \
  X(jlong, arrayAt, "(" OBJECT "J)J", jobject, jlong)                                              \
  X(jlong, arrayRange, "(" OBJECT "JJ)J", jobject, jlong, jlong)                                   \
  X(jlong, arrayReshape, "(" OBJECT "[J)J", jobject, jlongArray)                                   \
  X(void, copy, "(" OBJECT OBJECT ")V", jobject, jobject)                                          \
  X(jbyteArray, fftSpec, "(" OBJECT "[JZ[JI)[B", jobject, jlongArray, jboolean, jlongArray, jint)  \
  X(jlongArray, fftSpectrumShape, "([B)[J", jbyteArray)                                            \
  X(void, fftRun, "(" OBJECT "[BI" OBJECT OBJECT ")V",                                             \
    jobject, jbyteArray, jint, jobject, jobject)                                                   \
  X(jlong, formulaParse, "(" OBJECT STRING ")J", jobject, jstring)                                 \
  X(void, formulaRelease, "(J)V", jlong)                                                           \
  X(void, formulaBind, "(" OBJECT STRING OBJECT "D)V", jobject, jstring, jobject, jdouble)         \
  X(void, formulaBoundary, "(" OBJECT "I)V", jobject, jint)                                        \
  X(void, formulaSeed, "(" OBJECT "J)V", jobject, jlong)                                           \
  X(void, formulaRun, "(" OBJECT ")V", jobject)                                                    \
  X(jlong, recordingBegin, "(" OBJECT ")J", jobject)                                               \
  X(void, recordingFinish, "(" OBJECT ")V", jobject)                                               \
  X(void, recordingRun, "(" OBJECT "JZ)V", jobject, jlong, jboolean)                               \
  X(void, recordingClose, "(" OBJECT ")V", jobject)                                                \
  X(void, recordingRelease, "(J)V", jlong)                                                         \
  X(void, deviceLimitMemory, "(" OBJECT "J)V", jobject, jlong)                                     \
  X(jlong, nextFastSize, "(JZ)J", jlong, jboolean)                                                 \
  X(void, arrayPad, "(" OBJECT OBJECT "[JI)V", jobject, jobject, jlongArray, jint)                 \
  X(void, arrayCopyBlock, "(" OBJECT "[J" OBJECT "[J[J)V",                                         \
    jobject, jlongArray, jobject, jlongArray, jlongArray)                                          \
  X(void, arrayRoll, "(" OBJECT OBJECT "[J)V", jobject, jobject, jlongArray)                       \
  X(void, arrayFftshift, "(" OBJECT OBJECT "[JZ)V", jobject, jobject, jlongArray, jboolean)        \
  X(void, arrayConvert, "(" OBJECT OBJECT ")V", jobject, jobject)                                  \
  X(void, arrayTake, "(" OBJECT OBJECT "JJ" OBJECT ")V", jobject, jobject, jlong, jlong, jobject)  \
  X(void, filterRun, "(" OBJECT "[B" OBJECT OBJECT OBJECT ")V",                                    \
    jobject, jbyteArray, jobject, jobject, jobject)                                                \
  X(void, resampleCheck, "(" OBJECT "[J[J)V", jobject, jlongArray, jlongArray)                     \
  X(void, resampleRun, "(" OBJECT "[J[JI" OBJECT OBJECT ")V",                                      \
    jobject, jlongArray, jlongArray, jint, jobject, jobject)                                       \
  X(jbyteArray, convolutionSpec, "([J[JIII[J)[B",                                                  \
    jlongArray, jlongArray, jint, jint, jint, jlongArray)                                          \
  X(jlong, convolutionMake, "(" OBJECT "[BI" OBJECT ")J", jobject, jbyteArray, jint, jobject)      \
  X(void, convolutionClose, "(" OBJECT ")V", jobject)                                              \
  X(void, convolutionRelease, "(J)V", jlong)                                                       \
  X(jlongArray, convolutionOutShape, "(" OBJECT "[B)[J", jobject, jbyteArray)                      \
  X(void, convolutionRun, "(" OBJECT "[BII" OBJECT OBJECT ")V",                                    \
    jobject, jbyteArray, jint, jint, jobject, jobject)                                             \
  X(jlong, tableMake, "(" OBJECT "I[[DI[J" OBJECT "[[B)J",                                         \
    jobject, jint, jobjectArray, jint, jlongArray, jobject, jobjectArray)                          \
  X(void, interpolate, "([B" OBJECT "IDZ[" OBJECT OBJECT ")V",                                     \
    jbyteArray, jobject, jint, jdouble, jboolean, jobjectArray, jobject)                           \
  X(void, matrixMultiply, "(" OBJECT "ZD" OBJECT "D" OBJECT ")V",                                  \
    jobject, jboolean, jdouble, jobject, jdouble, jobject)                                         \
  X(jdoubleArray, matrixEigenpair, "(" OBJECT OBJECT "DI" OBJECT ")[D",                            \
    jobject, jobject, jdouble, jint, jobject)
// clang-format on

#define DECLARE_NATIVE(result, name, signature, ...) \
  result native_##name(JNIEnv *, jclass __VA_OPT__(, ) __VA_ARGS__);
NATIVES(DECLARE_NATIVE)

// Starts a native method. Only the first bytes are cleared: this is on every call's path.
#define NEW_ERROR(name) \
  Error name;           \
  error_clear(&(name))
