#include <stdlib.h>

#include "jni/natives.h"
#include "ops/interpolation/interpolate.h"
#include "ops/interpolation/update.h"
#include "os/memory.h"

// Returns the axis's numbers, for free().
static double *read_axis(JNIEnv *env, jobject object, AxisSpec *axis, Error *error) {
  jclass type = (*env)->GetObjectClass(env, object);
  jdoubleArray array =
      (*env)->GetObjectField(env, object, (*env)->GetFieldID(env, type, "numbers", "[D"));
  jsize length = (*env)->GetArrayLength(env, array);
  double *numbers = allocate_zeroed(((size_t)length + 1) * sizeof(double), error);
  if (numbers) (*env)->GetDoubleArrayRegion(env, array, 0, length, numbers);
  *axis = (AxisSpec){
      (AxisKind)(*env)->GetIntField(env, object, (*env)->GetFieldID(env, type, "kind", "I")),
      (*env)->GetLongField(env, object, (*env)->GetFieldID(env, type, "samples", "J")), numbers};
  return numbers;
}

void native_axisCheck(JNIEnv *env, jclass type, jobject object) {
  NEW_ERROR(error);
  AxisSpec axis;
  double *numbers = read_axis(env, object, &axis, &error);
  if (numbers) axis_check(&axis, &error);
  free(numbers);
  shim_throw(env, &error);
}

static Interpolator *make_table(Call *call, JNIEnv *env, Method method, jobjectArray axes,
                                DType dtype, jlongArray dims, Operand *values) {
  jsize rank = (*env)->GetArrayLength(env, axes);
  AxisSpec specs[MAX_TABLE_RANK];
  double *numbers[MAX_TABLE_RANK] = {NULL};
  for (jsize a = 0; a < rank && a < MAX_TABLE_RANK; a++)
    numbers[a] =
        read_axis(env, (*env)->GetObjectArrayElement(env, axes, a), &specs[a], call->error);
  Shape shape;
  Interpolator *made =
      call->error->status == STATUS_OK && shim_shape(env, dims, "values", &shape, call->error)
          ? table_make(call, method, rank, specs, dtype, &shape, values)
          : NULL;
  for (int a = 0; a < MAX_TABLE_RANK; a++) free(numbers[a]);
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
  static const char *const names[] = {"coordinates[0]", "coordinates[1]", "coordinates[2]"};
  JavaData data[MAX_TABLE_RANK];
  JavaData out;
  Query query = {.interpolator = shim_handle(env, table),
                 .outside = (OutsideRule)outside,
                 .fill = fill,
                 .on_grid = on_grid,
                 .coordinate_count = (*env)->GetArrayLength(env, coordinates),
                 .out = java_data_open(env, output, "out", &out)};
  int opened = (int)min64(query.coordinate_count, MAX_TABLE_RANK);
  for (int a = 0; a < opened; a++) {
    query.coordinates[a] =
        java_data_open(env, (*env)->GetObjectArrayElement(env, coordinates, a), names[a], &data[a]);
  }
  RUN_CALL(env, query.interpolator->memory.device, RECORDED, interpolate(&call, &query));
  for (int a = 0; a < opened; a++) java_data_close(env, &data[a]);
  java_data_close(env, &out);
}
