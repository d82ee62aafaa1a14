#include "jni/shim.h"
#include "os/system.h"
#include "os/thread.h"

static JavaVM *java_vm;
static jfieldID handle_field;
static ExitHook detach_hook;

static void detach(void *env) {
  (*java_vm)->DetachCurrentThread(java_vm);
}

// No class is kept in a global reference: that would pin the class loader.
bool shim_init(JavaVM *vm, JNIEnv *env) {
  if (!java_vm && !exit_hook_make(&detach_hook, detach)) return false;
  java_vm = vm;
  jclass owner = (*env)->FindClass(env, PACKAGE "NativeObject");
  handle_field = owner ? (*env)->GetFieldID(env, owner, "handle", "J") : NULL;
  return handle_field != NULL;
}

JNIEnv *shim_env(Error *error) {
  void *env = NULL;
  if ((*java_vm)->GetEnv(java_vm, &env, JNI_VERSION_1_8) == JNI_OK) return env;
  JavaVMAttachArgs arguments = {JNI_VERSION_1_8, "cufft4j-worker", NULL};
  if ((*java_vm)->AttachCurrentThreadAsDaemon(java_vm, &env, &arguments) != JNI_OK) {
    error_set(error, STATUS_OUT_OF_MEMORY, "the JVM has no room for a worker thread");
    return NULL;
  }
  exit_hook_arm(detach_hook, env);
  return env;
}

bool shim_has_stack(JNIEnv *env) {
  if (!system_stack_is_short()) return true;
  jclass type = (*env)->FindClass(env, "java/lang/StackOverflowError");
  if (type) (*env)->ThrowNew(env, type, "too little stack is left for a native call");
  return false;
}

static int64_t call_java(const char *name, const char *signature, const jvalue *arguments,
                         Error *error) {
  JNIEnv *env = shim_env(error);
  if (!env) return 0;
  jclass type = (*env)->FindClass(env, PACKAGE "Native");
  jmethodID method = type ? (*env)->GetStaticMethodID(env, type, name, signature) : NULL;
  jlong result = method ? (*env)->CallStaticLongMethodA(env, type, method, arguments) : 0;
  // A pending exception, such as a stack overflow, is thrown in place of this one.
  if ((*env)->ExceptionCheck(env))
    error_set(error, STATUS_DEVICE_FAILED, "the JVM failed in %s", name);
  if (type) (*env)->DeleteLocalRef(env, type);
  return result;
}

// The Java thread, which for a virtual thread is not its carrier.
static int64_t thread_id(Error *error) {
  return call_java("threadId", "()J", NULL, error);
}

static int64_t collect(Error *error) {
  return call_java("collect", "()J", NULL, error);
}

static bool check_not_interrupted(int64_t done, int64_t wanted, Error *error) {
  return call_java("checkNotInterrupted", "(JJ)J", (jvalue[]){{.j = done}, {.j = wanted}}, error);
}

const Runtime JAVA_RUNTIME = {thread_id, collect, check_not_interrupted};

// JNI wants modified UTF-8, which a loader's path or a text that was cut short need not be.
static void mend_text(char *text) {
  while (*text) {
    int length = (*text & 0xF0) == 0xE0 ? 3 : (*text & 0xE0) == 0xC0 ? 2 : 1;
    bool whole = length > 1 || !(*text & 0x80);
    for (int i = 1; whole && i < length; i++) whole = (text[i] & 0xC0) == 0x80;
    if (!whole) *text = '?';
    text += whole ? length : 1;
  }
}

void shim_throw(JNIEnv *env, const Error *error) {
  static const char *const classes[] = {
      [STATUS_BAD_ARGUMENT] = "java/lang/IllegalArgumentException",
      [STATUS_WRONG_STATE] = "java/lang/IllegalStateException",
      [STATUS_OUT_OF_MEMORY] = PACKAGE "DeviceOutOfMemoryException",
      [STATUS_DEVICE_FAILED] = PACKAGE "DeviceException",
      [STATUS_RESTART_NEEDED] = PACKAGE "DeviceLostException",
  };
  if (error->status == STATUS_OK || (*env)->ExceptionCheck(env)) return;
  Error valid = *error;
  mend_text(valid.message);
  jclass type = (*env)->FindClass(env, classes[error->status]);
  if (type) (*env)->ThrowNew(env, type, valid.message);
}

void *shim_handle(JNIEnv *env, jobject object) {
  return shim_pointer((*env)->GetLongField(env, object, handle_field));
}

jlong shim_new_handle(JNIEnv *env, void *made, const Error *error) {
  shim_throw(env, error);
  if (made && !(*env)->ExceptionCheck(env)) {
    Error ignored;  // Java must get the handle, whatever becomes of the collection
    error_clear(&ignored);
    footprint_collect_if_grown(&object_footprint, &JAVA_RUNTIME, &ignored);
    if (ignored.status != STATUS_OK) (*env)->ExceptionClear(env);
  }
  return (jlong)(intptr_t)made;
}

void shim_text(JNIEnv *env, jstring string, int length, char *text) {
  (*env)->GetStringUTFRegion(env, string, 0,
                             (jsize)min64((*env)->GetStringLength(env, string), length), text);
}

ShimName shim_name(JNIEnv *env, jstring string) {
  ShimName name = {""};
  shim_text(env, string, SHIM_NAME_LENGTH, name.text);
  return name;
}

PerAxis shim_per_axis(JNIEnv *env, jlongArray array) {
  PerAxis given = {.count = (*env)->GetArrayLength(env, array)};
  (*env)->GetLongArrayRegion(env, array, 0, (jsize)min64(given.count, MAX_RANK), given.values);
  return given;
}

bool shim_shape(JNIEnv *env, jlongArray dims, const char *name, Shape *shape, Error *error) {
  PerAxis given = shim_per_axis(env, dims);
  return shape_make(shape, name, given.count, given.values, error);
}

jlongArray shim_new_longs(JNIEnv *env, const int64_t *values, int count) {
  jlongArray array = (*env)->NewLongArray(env, count);
  if (array) (*env)->SetLongArrayRegion(env, array, 0, count, values);
  return array;
}

jbyteArray shim_pack(JNIEnv *env, const void *value, size_t size) {
  jbyteArray bytes = (*env)->NewByteArray(env, (jsize)size);
  if (bytes) (*env)->SetByteArrayRegion(env, bytes, 0, (jsize)size, value);
  return bytes;
}

void shim_unpack(JNIEnv *env, jbyteArray bytes, void *value, size_t size) {
  (*env)->GetByteArrayRegion(env, bytes, 0, (jsize)size, value);
}
