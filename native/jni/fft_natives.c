// Java keeps an FftSpec as opaque bytes, so that a description needs no closing.
#include <inttypes.h>

#include "core/fast_size.h"
#include "core/fft.h"
#include "jni/java_data.h"
#include "jni/natives.h"

static FftSpec read_spec(JNIEnv *env, jbyteArray bytes) {
  FftSpec spec;
  (*env)->GetByteArrayRegion(env, bytes, 0, sizeof spec, (jbyte *)&spec);
  return spec;
}

jbyteArray native_fftSpec(JNIEnv *env, jclass type, jobject device, jlongArray dims, jboolean real,
                          jlongArray axes, jint norm) {
  NEW_ERROR(error);
  Shape shape;
  FftSpec spec;
  int64_t listed[MAX_RANK];
  if (!device_check_open(shim_handle(env, device), &error) ||
      !shim_shape(env, dims, "shape", &shape, &error) ||
      !fft_spec_make(&spec, &shape, real, &error) ||
      (axes && !fft_spec_set_axes(&spec, shim_longs(env, axes, listed), listed, &error))) {
    shim_throw(env, &error);
    return NULL;
  }
  spec.norm = (Norm)norm;
  jbyteArray bytes = (*env)->NewByteArray(env, sizeof spec);
  if (bytes) (*env)->SetByteArrayRegion(env, bytes, 0, sizeof spec, (const jbyte *)&spec);
  return bytes;
}

jlongArray native_fftSpectrumShape(JNIEnv *env, jclass type, jbyteArray bytes) {
  FftSpec spec = read_spec(env, bytes);
  Shape shape = fft_spectrum_shape(&spec);
  return shim_new_longs(env, shape.dims, shape.rank);
}

void native_fftRun(JNIEnv *env, jclass type, jobject device, jbyteArray bytes, jint flags,
                   jobject input, jobject output) {
  NEW_ERROR(error);
  FftSpec spec = read_spec(env, bytes);
  JavaData in;
  JavaData out;
  // A call with one argument passes no output.
  Operand *from = java_data_open(env, input, output ? "in" : "data", &in);
  Operand *to = output ? java_data_open(env, output, "out", &out) : from;
  fft_run(shim_handle(env, device), &spec, (unsigned)flags, from, to, &error);
  java_data_close(env, &in);
  if (output) java_data_close(env, &out);
  shim_throw(env, &error);
}

jlong native_nextFastSize(JNIEnv *env, jclass type, jlong n, jboolean real) {
  if (n >= 1 && n <= MAX_ELEMENTS) return real ? next_fast_real_size(n) : next_fast_size(n);
  NEW_ERROR(error);
  REFUSE(&error, "n: needed 1 to 2^48, given %" PRId64, (int64_t)n);
  shim_throw(env, &error);
  return 0;
}
