#include <stdlib.h>

#include "jni/java_data.h"
#include "jni/natives.h"
#include "ops/interpolation/interpolate.h"
#include "os/memory.h"

// Java packs an axis as its kind, its samples, and then its numbers. For free().
static double *read_axis(JNIEnv *env, jobjectArray axes, jsize index, AxisSpec *axis,
                         Error *error) {
  jdoubleArray array = (*env)->GetObjectArrayElement(env, axes, index);
  jsize length = (*env)->GetArrayLength(env, array);
  double *packed = allocate_zeroed((size_t)length * sizeof(double), error);
  if (!packed) return NULL;
  (*env)->GetDoubleArrayRegion(env, array, 0, length, packed);
  *axis = (AxisSpec){(AxisKind)packed[0], (int64_t)packed[1], packed + 2};
  return packed;
}

jlong native_tableMake(JNIEnv *env, jclass type, jobject device, jint method, jobjectArray axes,
                       jint dtype, jlongArray dims, jobject values, jobjectArray spec_holder) {
  NEW_ERROR(error);
  jsize rank = (*env)->GetArrayLength(env, axes);
  AxisSpec specs[MAX_TABLE_RANK];
  double *packed[MAX_TABLE_RANK] = {NULL};
  for (jsize a = 0; a < rank && a < MAX_TABLE_RANK; a++)
    packed[a] = read_axis(env, axes, a, &specs[a], &error);
  Shape shape;
  TableSpec spec;
  JavaData data;
  Operand *operand = java_data_open(env, values, "values", &data);
  Array *table = error.status == STATUS_OK && shim_shape(env, dims, "values", &shape, &error)
                     ? table_make(shim_handle(env, device), (Method)method, rank, specs,
                                  (DType)dtype, &shape, operand, &spec, &error)
                     : NULL;
  java_data_close(env, &data);
  for (int a = 0; a < MAX_TABLE_RANK; a++) free(packed[a]);
  jbyteArray bytes = table ? shim_pack(env, &spec, sizeof spec) : NULL;
  if (bytes) {
    (*env)->SetObjectArrayElement(env, spec_holder, 0, bytes);
  } else if (table) {
    array_release(table);
  }
  return shim_new_handle(env, table, &error);
}

// Java has checked that there is one coordinate array for each axis.
void native_interpolate(JNIEnv *env, jclass type, jbyteArray bytes, jobject table, jint outside,
                        jdouble fill, jboolean on_grid, jobjectArray coordinates, jobject output) {
  static const char *const names[] = {"coordinates[0]", "coordinates[1]", "coordinates[2]"};
  NEW_ERROR(error);
  TableSpec spec;
  shim_unpack(env, bytes, &spec, sizeof spec);
  JavaData data[MAX_TABLE_RANK];
  JavaData out;
  Query query = {&spec,
                 shim_handle(env, table),
                 (OutsideRule)outside,
                 fill,
                 on_grid,
                 {NULL},
                 java_data_open(env, output, "out", &out)};
  int rank = (int)min64(spec.table.rank, MAX_TABLE_RANK);
  for (int a = 0; a < rank; a++) {
    query.coordinates[a] =
        java_data_open(env, (*env)->GetObjectArrayElement(env, coordinates, a), names[a], &data[a]);
  }
  interpolate(&query, &error);
  for (int a = 0; a < rank; a++) java_data_close(env, &data[a]);
  java_data_close(env, &out);
  shim_throw(env, &error);
}
