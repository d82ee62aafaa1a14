// Paths cross as bytes, since they need not be the modified UTF-8 that JNI's strings are.
#include <stdlib.h>
#include <string.h>

#include "cuda/loader/inventory.h"
#include "jni/natives.h"
#include "os/files.h"
#include "os/memory.h"

// For free().
static char *path_of(JNIEnv *env, jbyteArray bytes, Error *error) {
  size_t length = (size_t)(*env)->GetArrayLength(env, bytes);
  char *path = allocate_zeroed(length + 1, error);
  if (path) shim_unpack(env, bytes, path, length);
  return path;
}

void native_cudaSetFolders(JNIEnv *env, jclass type, jbyteArray toolkit_bytes,
                           jbyteArray cache_bytes) {
  NEW_ERROR(error);
  char *toolkits = path_of(env, toolkit_bytes, &error);
  char *cache = path_of(env, cache_bytes, &error);
  if (toolkits && cache) inventory_set_folders(toolkits, cache, &error);
  free(toolkits);
  free(cache);
  shim_throw(env, &error);
}

jboolean native_cudaWantsToolkit(JNIEnv *env, jclass type, jint major, jint minor) {
  return inventory_wants_toolkit(major, minor);
}

void native_cudaAddToolkit(JNIEnv *env, jclass type, jbyteArray bytes) {
  NEW_ERROR(error);
  char *folder = path_of(env, bytes, &error);
  if (folder) inventory_add_toolkit(folder);
  free(folder);
  shim_throw(env, &error);
}

jint native_cudaCountGpus(JNIEnv *env, jclass type) {
  NEW_ERROR(error);
  int count = inventory_count_gpus(&error);
  shim_throw(env, &error);
  return count;
}

jbyteArray native_cudaDescribe(JNIEnv *env, jclass type, jint part, jint ordinal) {
  NEW_ERROR(error);
  char text[MAX_PATH_BYTES];
  if (inventory_describe((CudaPart)part, ordinal, text, sizeof text, &error))
    return shim_pack(env, text, strlen(text));
  shim_throw(env, &error);
  return NULL;
}
