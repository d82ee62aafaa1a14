#include <stdlib.h>

#include "formula/syntax.h"
#include "jni/natives.h"
#include "ops/formula/formula.h"
#include "os/memory.h"

jlong native_formulaParse(JNIEnv *env, jclass type, jobject device, jstring text) {
  NEW_ERROR(error);
  // One character past the limit is enough for the parser to refuse.
  int length = (int)min64((*env)->GetStringLength(env, text), MAX_FORMULA_LENGTH + 1);
  char *characters = allocate_zeroed(3 * (size_t)length + 1, &error);
  if (characters) shim_text(env, text, length, characters);
  Formula *formula =
      characters ? formula_parse(shim_handle(env, device), characters, &error) : NULL;
  free(characters);
  return shim_new_handle(env, formula, &error);
}

void native_formulaRelease(JNIEnv *env, jclass type, jlong handle) {
  formula_release(shim_pointer(handle));
}

void native_formulaBind(JNIEnv *env, jclass type, jobject formula, jstring name, jobject array,
                        jdouble value) {
  NEW_ERROR(error);
  formula_bind(shim_handle(env, formula), shim_name(env, name).text,
               array ? shim_handle(env, array) : NULL, value, &error);
  shim_throw(env, &error);
}

void native_formulaBoundary(JNIEnv *env, jclass type, jobject formula, jint boundary) {
  NEW_ERROR(error);
  formula_set_boundary(shim_handle(env, formula), (Boundary)boundary, &error);
  shim_throw(env, &error);
}

void native_formulaSeed(JNIEnv *env, jclass type, jobject object, jlong seed) {
  Formula *formula = shim_handle(env, object);
  RUN_CALL(env, formula_device(formula), RECORDED,
           formula_set_seed(&call, formula, (uint64_t)seed));
}

void native_formulaRun(JNIEnv *env, jclass type, jobject object) {
  Formula *formula = shim_handle(env, object);
  RUN_CALL(env, formula_device(formula), RECORDED, formula_run(&call, formula));
}
