#include "jni/java_axes.h"
#include "jni/natives.h"
#include "ops/interpolation/interpolate.h"
#include "ops/interpolation/update.h"

void native_axisCheck(JNIEnv *env, jclass type, jobject object) {
  NEW_ERROR(error);
  AxisSpec axis;
  if (java_axis_open(env, object, &axis, &error)) axis_check(&axis, &error);
  java_axis_close(&axis);
  shim_throw(env, &error);
}

static Interpolator *make_table(Call *call, JNIEnv *env, Method method, jobjectArray axes,
                                DType dtype, jlongArray dims, Operand *values) {
  JavaAxes given;
  Shape shape;
  Interpolator *made =
      java_axes_open(env, axes, &given, call->error) &&
              shim_shape(env, dims, "values", &shape, call->error)
          ? table_make(call, method, given.count, given.specs, dtype, &shape, values)
          : NULL;
  java_axes_close(&given);
  return made;
}

jlong native_tableMake(JNIEnv *env, jclass type, jobject device, jint method, jobjectArray axes,
                       jint dtype, jlongArray dims, jobject values) {
  JavaData data;
  Operand *operand = java_data_open(env, values, "values", &data);
  jlong handle =
      MAKE_IN_CALL(env, shim_handle(env, device), NEEDS_HOST,
                   make_table(&call, env, (Method)method, axes, (DType)dtype, dims, operand));
  java_data_close(env, &data);
  return handle;
}

void native_tableUpdate(JNIEnv *env, jclass type, jobject table, jobject values) {
  const Interpolator *interpolator = shim_handle(env, table);
  JavaData data;
  Operand *operand = java_data_open(env, values, "values", &data);
  RUN_CALL(env, interpolator->memory.device, RECORDED, table_update(&call, interpolator, operand));
  java_data_close(env, &data);
}

void native_interpolate(JNIEnv *env, jclass type, jobject table, jint outside, jdouble fill,
                        jboolean on_grid, jobjectArray coordinates, jobject output) {
  JavaCoordinates points;
  java_coordinates_open(env, coordinates, &points);
  JavaData out;
  Query query = {.interpolator = shim_handle(env, table),
                 .outside = (OutsideRule)outside,
                 .fill = fill,
                 .on_grid = on_grid,
                 .coordinate_count = points.count,
                 .out = java_data_open(env, output, "out", &out)};
  for (int a = 0; a < MAX_TABLE_RANK; a++) query.coordinates[a] = points.operands[a];
  RUN_CALL(env, query.interpolator->memory.device, RECORDED, interpolate(&call, &query));
  java_coordinates_close(env, &points);
  java_data_close(env, &out);
}
