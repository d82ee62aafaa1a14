#include <inttypes.h>
#include "base/fast_size.h"
#include "jni/natives.h"
#include "ops/fft/fft.h"
#include "ops/fft/filter.h"
#include "ops/fft/resample.h"
#include "ops/trig/trig.h"

jbyteArray native_fftSpec(Jni *jni, Device *device, const PerAxis *dims, jboolean real,
                          const PerAxis *axes, jint norm) {
  Error *error = &jni->error;
  device_check_open(device, error);
  Shape shape = jni_shape(jni, "shape", dims);
  FftSpec spec;
  if (error->status == STATUS_OK && fft_spec_make(&spec, &shape, real, error) && axes)
    fft_spec_set_axes(&spec, axes->count, axes->values, error);
  spec.norm = (Norm)norm;
  return jni_new_bytes(jni, &spec, sizeof spec);
}

jlongArray native_fftSpectrumShape(Jni *jni, Items spec) {
  Shape shape = fft_spectrum_shape(spec.items);
  return jni_new_longs(jni, shape.dims, shape.rank);
}

void native_fftRun(Jni *jni, Device *device, Items spec, jint flags, Operand *in, Operand *out) {
  Call call;
  out = out_or_in(in, out);
  if (!fft_begin_call(&call, device, spec.items, in, out, &jni->error)) return;
  fft_run(&call, spec.items, (unsigned)flags, in, out);
  call_end(&call);
}

void native_filterRun(Jni *jni, Device *device, Items spec, Array *multiplier, Operand *in,
                      Operand *out) {
  RUN_CALL(device, RECORDED, filter_run(&call, spec.items, multiplier, in, out_or_in(in, out)));
}

void native_trigRun(Jni *jni, Device *device, Items fft, jint type, jboolean sine, jboolean inverse,
                    Array *multiplier, Operand *in, Operand *out) {
  TrigSpec spec = {*(const FftSpec *)fft.items, type, sine};
  out = out_or_in(in, out);
  RUN_CALL(device, RECORDED,
           multiplier ? trig_filter(&call, &spec, multiplier, in, out)
                      : trig_run(&call, &spec, inverse, in, out));
}

// With no `in`, it only checks the shapes.
void native_resample(Jni *jni, Device *device, const PerAxis *from, const PerAxis *to, jint dtype,
                     Operand *in, Operand *out) {
  device_check_open(device, &jni->error);
  Shape given = jni_shape(jni, "from", from);
  Shape wanted = jni_shape(jni, "to", to);
  if (jni->error.status == STATUS_OK && resample_check_shapes(&given, &wanted, &jni->error) && in)
    RUN_CALL(device, RECORDED, resample_run(&call, &given, &wanted, (DType)dtype, in, out));
}

jlong native_nextFastSize(Jni *jni, jlong n, jboolean real) {
  if (n >= 1 && n <= MAX_ELEMENTS) return real ? next_fast_real_size(n) : next_fast_size(n);
  return REFUSE(&jni->error, "n: needed 1 to 2^48, given %" PRId64, (int64_t)n);
}
