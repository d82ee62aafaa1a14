#include <string.h>
#include "jni/natives.h"
#include "ops/interpolation/interpolate.h"
#include "ops/interpolation/update.h"

_Static_assert(MAX_AXES == MAX_TABLE_RANK, "a table's axes must all be read");

void native_axisCheck(Jni *jni, Axes one) {
  axis_check(one.specs, &jni->error);
}

jlong native_tableMake(Jni *jni, Device *device, jint method, Axes axes, jint dtype,
                       const PerAxis *dims, Operand *values) {
  Shape shape = jni_shape(jni, "values", dims);
  return MAKE_IN_CALL(device, table_make(&call, (Method)method, axes.count, axes.specs,
                                         (DType)dtype, &shape, values));
}

void native_tableUpdate(Jni *jni, Array *table, Operand *values) {
  RUN_CALL(table->device, RECORDED, table_update(&call, (const Interpolator *)table, values));
}

void native_interpolate(Jni *jni, Array *table, jint outside, jdouble fill, jboolean on_grid,
                        Coordinates points, Operand *out) {
  Query query = {
      (const Interpolator *)table, (OutsideRule)outside, fill, on_grid, points.count, .out = out};
  memcpy(query.coordinates, points.operands, sizeof query.coordinates);
  RUN_CALL(table->device, RECORDED, interpolate(&call, &query));
}
