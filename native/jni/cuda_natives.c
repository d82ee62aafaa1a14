// Paths cross as bytes, since they need not be the modified UTF-8 that JNI's strings are.
#include <string.h>
#include "cuda/loader/inventory.h"
#include "jni/natives.h"
#include "os/files.h"

void native_cudaSetFolders(Jni *jni, Items toolkits, Items cache) {
  inventory_set_folders(toolkits.items, cache.items, &jni->error);
}

jboolean native_cudaWantsToolkit(Jni *jni, jint major, jint minor) {
  return inventory_wants_toolkit(major, minor);
}

void native_cudaAddToolkit(Jni *jni, Items folder) {
  inventory_add_toolkit(folder.items);
}

jint native_cudaCountGpus(Jni *jni) {
  return inventory_count_gpus(&jni->error);
}

jbyteArray native_cudaDescribe(Jni *jni, jint part, jint ordinal) {
  char text[MAX_PATH_BYTES] = "";
  inventory_describe((CudaPart)part, ordinal, text, sizeof text, &jni->error);
  return jni_new_bytes(jni, text, strlen(text));
}
