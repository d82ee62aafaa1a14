#include <inttypes.h>

#include "base/fast_size.h"
#include "jni/natives.h"
#include "ops/fft/fft.h"
#include "ops/fft/filter.h"
#include "ops/fft/resample.h"
#include "ops/trig/trig.h"

static FftSpec read_spec(JNIEnv *env, jbyteArray bytes) {
  FftSpec spec;
  shim_unpack(env, bytes, &spec, sizeof spec);
  return spec;
}

jbyteArray native_fftSpec(JNIEnv *env, jclass type, jobject device, jlongArray dims, jboolean real,
                          jlongArray axes, jint norm) {
  NEW_ERROR(error);
  Shape shape;
  FftSpec spec;
  PerAxis listed = axes ? shim_per_axis(env, axes) : (PerAxis){0};
  if (!device_check_open(shim_handle(env, device), &error) ||
      !shim_shape(env, dims, "shape", &shape, &error) ||
      !fft_spec_make(&spec, &shape, real, &error) ||
      (axes && !fft_spec_set_axes(&spec, listed.count, listed.values, &error))) {
    shim_throw(env, &error);
    return NULL;
  }
  spec.norm = (Norm)norm;
  return shim_pack(env, &spec, sizeof spec);
}

jlongArray native_fftSpectrumShape(JNIEnv *env, jclass type, jbyteArray bytes) {
  FftSpec spec = read_spec(env, bytes);
  Shape shape = fft_spectrum_shape(&spec);
  return shim_new_longs(env, shape.dims, shape.rank);
}

void native_fftRun(JNIEnv *env, jclass type, jobject device, jbyteArray bytes, jint flags,
                   jobject in, jobject out) {
  NEW_ERROR(error);
  FftSpec spec = read_spec(env, bytes);
  JavaPair pair;
  java_pair_open(env, in, out, &pair);
  Call call;
  if (fft_begin_call(&call, shim_handle(env, device), &spec, pair.in, pair.out, &error)) {
    fft_run(&call, &spec, (unsigned)flags, pair.in, pair.out);
    call_end(&call);
  }
  java_pair_close(env, &pair);
  shim_throw(env, &error);
}

void native_filterRun(JNIEnv *env, jclass type, jobject device, jbyteArray bytes,
                      jobject multiplier, jobject in, jobject out) {
  FftSpec spec = read_spec(env, bytes);
  JavaPair pair;
  java_pair_open(env, in, out, &pair);
  RUN_CALL(env, shim_handle(env, device), RECORDED,
           filter_run(&call, &spec, shim_handle(env, multiplier), pair.in, pair.out));
  java_pair_close(env, &pair);
}

void native_trigRun(JNIEnv *env, jclass type, jobject device, jbyteArray bytes, jint trig_type,
                    jboolean sine, jboolean inverse, jobject multiplier, jobject in, jobject out) {
  TrigSpec spec = {read_spec(env, bytes), trig_type, sine};
  JavaPair pair;
  java_pair_open(env, in, out, &pair);
  RUN_CALL(env, shim_handle(env, device), RECORDED,
           multiplier ? trig_filter(&call, &spec, shim_handle(env, multiplier), pair.in, pair.out)
                      : trig_run(&call, &spec, inverse, pair.in, pair.out));
  java_pair_close(env, &pair);
}

static bool read_shapes(JNIEnv *env, jlongArray from, jlongArray to, Shape shapes[2],
                        Error *error) {
  return shim_shape(env, from, "from", &shapes[0], error) &&
         shim_shape(env, to, "to", &shapes[1], error) &&
         resample_check_shapes(&shapes[0], &shapes[1], error);
}

void native_resampleCheck(JNIEnv *env, jclass type, jobject device, jlongArray from,
                          jlongArray to) {
  NEW_ERROR(error);
  Shape shapes[2];
  if (device_check_open(shim_handle(env, device), &error))
    read_shapes(env, from, to, shapes, &error);
  shim_throw(env, &error);
}

void native_resampleRun(JNIEnv *env, jclass type, jobject device, jlongArray from, jlongArray to,
                        jint dtype, jobject in, jobject out) {
  Shape shapes[2];
  JavaPair pair;
  java_pair_open(env, in, out, &pair);
  RUN_CALL(env, shim_handle(env, device), RECORDED,
           read_shapes(env, from, to, shapes, call.error) &&
               resample_run(&call, &shapes[0], &shapes[1], (DType)dtype, pair.in, pair.out));
  java_pair_close(env, &pair);
}

jlong native_nextFastSize(JNIEnv *env, jclass type, jlong n, jboolean real) {
  if (n >= 1 && n <= MAX_ELEMENTS) return real ? next_fast_real_size(n) : next_fast_size(n);
  NEW_ERROR(error);
  REFUSE(&error, "n: needed 1 to 2^48, given %" PRId64, (int64_t)n);
  shim_throw(env, &error);
  return 0;
}
