#include "jni/natives.h"
#include "ops/convolution/convolution.h"

jbyteArray native_convolutionSpec(Jni *jni, const PerAxis *kernel, const PerAxis *signal, jint mode,
                                  jint boundary, jint algorithm, const PerAxis *origin) {
  ConvolutionSpec spec = {.kernel = jni_shape(jni, "kernel", kernel),
                          .mode = (ConvolutionMode)mode,
                          .boundary = (Boundary)boundary,
                          .algorithm = (ConvolutionAlgorithm)algorithm,
                          .has_origin = origin != NULL};
  spec.signal = jni_shape(jni, "signalShape", signal);
  if (origin) spec.origin = *origin;
  return jni_new_bytes(jni, &spec, sizeof spec);
}

jlong native_convolutionMake(Jni *jni, Device *device, Items spec, jint dtype, Operand *kernel) {
  return MAKE_IN_CALL(device, convolution_make(&call, spec.items, (DType)dtype, kernel));
}

jlongArray native_convolutionOutShape(Jni *jni, void *convolution, Items spec) {
  Shape shape = {0};
  convolution_out_shape(convolution, spec.items, &shape, &jni->error);
  return jni_new_longs(jni, shape.dims, shape.rank);
}

void native_convolutionRun(Jni *jni, void *convolution, Items spec, jint dtype, jint direction,
                           Operand *in, Operand *out) {
  RUN_CALL(((Array *)convolution)->device, RECORDED,
           convolution_run(&call, convolution, spec.items, (DType)dtype,
                           (ConvolutionDirection)direction, in, out_or_in(in, out)));
}
