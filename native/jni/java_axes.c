#include "jni/java_axes.h"

#include <stdlib.h>

#include "os/memory.h"

_Static_assert(MAX_AXES == MAX_TABLE_RANK, "a table's axes must all be read");
_Static_assert(MAX_AXES == MAX_GRID_RANK, "a mesh's axes must all be read");

bool java_axis_open(JNIEnv *env, jobject object, AxisSpec *axis, Error *error) {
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

void java_axis_close(const AxisSpec *axis) {
  free((void *)axis->numbers);
}

bool java_axes_open(JNIEnv *env, jobjectArray array, JavaAxes *axes, Error *error) {
  *axes = (JavaAxes){.count = (*env)->GetArrayLength(env, array)};
  for (int a = 0; a < axes->count && a < MAX_AXES; a++) {
    if (!java_axis_open(env, (*env)->GetObjectArrayElement(env, array, a), &axes->specs[a], error))
      return false;
  }
  return true;
}

void java_axes_close(const JavaAxes *axes) {
  for (int a = 0; a < MAX_AXES; a++) java_axis_close(&axes->specs[a]);
}

void java_coordinates_open(JNIEnv *env, jobjectArray array, JavaCoordinates *coordinates) {
  static const char *const names[] = {"coordinates[0]", "coordinates[1]", "coordinates[2]"};
  coordinates->count = (*env)->GetArrayLength(env, array);
  for (int a = 0; a < MAX_AXES; a++) {
    coordinates->operands[a] =
        a < coordinates->count ? java_data_open(env, (*env)->GetObjectArrayElement(env, array, a),
                                                names[a], &coordinates->data[a])
                               : NULL;
  }
}

void java_coordinates_close(JNIEnv *env, JavaCoordinates *coordinates) {
  for (int a = 0; a < coordinates->count && a < MAX_AXES; a++)
    java_data_close(env, &coordinates->data[a]);
}
