#include "jni/natives.h"
#include "ops/points/nufft.h"
#include "ops/points/particle_mesh.h"

_Static_assert(MAX_AXES == MAX_GRID_RANK, "a mesh's axes must all be read");

jlong native_particleMeshMake(Jni *jni, Device *device, jint order, Axes axes) {
  return MAKE_IN_CALL(device, particle_mesh_make(&call, order, axes.count, axes.specs));
}

jlong native_nufftMake(Jni *jni, Device *device, jdouble tolerance, const PerAxis *modes) {
  Shape shape = jni_shape(jni, "modes", modes);
  return MAKE_IN_CALL(device, nufft_make(&call, tolerance, &shape));
}

void native_meshSetPoints(Jni *jni, void *mesh, Coordinates points) {
  RUN_CALL(((Mesh *)mesh)->tables.device, RECORDED,
           mesh_set_points(&call, mesh, points.count, points.operands));
}

void native_meshRun(Jni *jni, void *object, jint action, jint dtype, Operand *in, Operand *out) {
  const Mesh *mesh = object;
  bool is_nufft = mesh->grid.radians;
  (action == MESH_SPREAD ? in : out)->name = action == MESH_GRADIENT ? "slopes" : "values";
  (action == MESH_SPREAD ? out : in)->name = is_nufft ? "modes" : "grid";
  RUN_CALL(mesh->tables.device, RECORDED,
           (is_nufft ? nufft_run : particle_mesh_run)(&call, mesh, (MeshAction)action, (DType)dtype,
                                                      in, out));
}
