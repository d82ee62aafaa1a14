// Arguments of which there is one for each axis of a table or a mesh. Each `count` is the Java
// array's, but only the first MAX_AXES are read. Closing must follow, even after a failure.
#pragma once

#include "jni/java_data.h"
#include "ops/interpolation/axis.h"

#define MAX_AXES 3

bool java_axis_open(JNIEnv *env, jobject object, AxisSpec *axis, Error *error);
void java_axis_close(const AxisSpec *axis);

typedef struct {
  int count;
  AxisSpec specs[MAX_AXES];
} JavaAxes;

bool java_axes_open(JNIEnv *env, jobjectArray array, JavaAxes *axes, Error *error);
void java_axes_close(const JavaAxes *axes);

typedef struct {
  int count;
  Operand *operands[MAX_AXES];
  JavaData data[MAX_AXES];
} JavaCoordinates;

void java_coordinates_open(JNIEnv *env, jobjectArray array, JavaCoordinates *coordinates);
void java_coordinates_close(JNIEnv *env, JavaCoordinates *coordinates);
