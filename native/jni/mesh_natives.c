#include "jni/java_axes.h"
#include "jni/natives.h"
#include "ops/points/nufft.h"
#include "ops/points/particle_mesh.h"

static Mesh *make_particle_mesh(Call *call, JNIEnv *env, int order, jobjectArray axes) {
  JavaAxes given;
  Mesh *mesh = java_axes_open(env, axes, &given, call->error)
                   ? particle_mesh_make(call, order, given.count, given.specs)
                   : NULL;
  java_axes_close(&given);
  return mesh;
}

jlong native_particleMeshMake(JNIEnv *env, jclass type, jobject device, jint order,
                              jobjectArray axes) {
  return MAKE_IN_CALL(env, shim_handle(env, device), NEEDS_HOST,
                      make_particle_mesh(&call, env, order, axes));
}

jlong native_nufftMake(JNIEnv *env, jclass type, jobject device, jdouble tolerance,
                       jlongArray modes) {
  Shape shape;
  return MAKE_IN_CALL(env, shim_handle(env, device), NEEDS_HOST,
                      shim_shape(env, modes, "modes", &shape, call.error)
                          ? nufft_make(&call, tolerance, &shape)
                          : NULL);
}

void native_meshClose(JNIEnv *env, jclass type, jobject mesh) {
  mesh_close(shim_handle(env, mesh));
}

void native_meshRelease(JNIEnv *env, jclass type, jlong handle) {
  mesh_release(shim_pointer(handle));
}

void native_meshSetPoints(JNIEnv *env, jclass type, jobject object, jobjectArray coordinates) {
  Mesh *mesh = shim_handle(env, object);
  JavaCoordinates points;
  java_coordinates_open(env, coordinates, &points);
  RUN_CALL(env, mesh->tables.device, RECORDED,
           mesh_set_points(&call, mesh, points.count, points.operands));
  java_coordinates_close(env, &points);
}

void native_meshRun(JNIEnv *env, jclass type, jobject object, jint action, jint dtype, jobject in,
                    jobject out) {
  const Mesh *mesh = shim_handle(env, object);
  bool is_nufft = mesh->grid.radians;
  JavaPair pair;
  java_pair_open(env, in, out, &pair);
  (action == MESH_SPREAD ? pair.in : pair.out)->name =
      action == MESH_GRADIENT ? "slopes" : "values";
  (action == MESH_SPREAD ? pair.out : pair.in)->name = is_nufft ? "modes" : "grid";
  RUN_CALL(env, mesh->tables.device, RECORDED,
           (is_nufft ? nufft_run : particle_mesh_run)(&call, mesh, (MeshAction)action, (DType)dtype,
                                                      pair.in, pair.out));
  java_pair_close(env, &pair);
}
