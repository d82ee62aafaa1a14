#include <stdlib.h>

#include "formula/syntax.h"
#include "jni/natives.h"
#include "ops/formula/formula.h"
#include "os/memory.h"

jlong native_formulaParse(JNIEnv *env, jclass type, jobject device, jobject scope, jstring text) {
  NEW_ERROR(error);
  // One character past the limit is enough for the parser to refuse.
  int length = (int)min64((*env)->GetStringLength(env, text), MAX_FORMULA_LENGTH + 1);
  char *characters = allocate_zeroed(3 * (size_t)length + 1, &error);
  if (characters) shim_text(env, text, length, characters);
  Formula *formula = characters
                         ? formula_parse(shim_handle(env, device),
                                         scope ? shim_handle(env, scope) : NULL, characters, &error)
                         : NULL;
  free(characters);
  return shim_new_handle(env, formula, &error);
}

void native_formulaRelease(JNIEnv *env, jclass type, jlong handle) {
  formula_release(shim_pointer(handle));
}

static Bound read_bound(JNIEnv *env, jobject array, jint outside, jdouble value) {
  Bound bound = bound_to(array ? shim_handle(env, array) : NULL, value);
  if (outside >= 0) {
    bound.kind = BOUND_TABLE;
    bound.outside = (OutsideRule)outside;
  }
  return bound;
}

void native_formulaBind(JNIEnv *env, jclass type, jobject object, jstring name, jobject array,
                        jint outside, jdouble value) {
  Formula *formula = shim_handle(env, object);
  RUN_CALL(env, formula_device(formula), UNRECORDED,
           formula_bind(&call, formula, shim_name(env, name).text,
                        read_bound(env, array, outside, value)));
}

jlong native_scopeMake(JNIEnv *env, jclass type, jobject device) {
  NEW_ERROR(error);
  return shim_new_handle(env, scope_make(shim_handle(env, device), &error), &error);
}

void native_scopeRelease(JNIEnv *env, jclass type, jlong handle) {
  scope_release(shim_pointer(handle));
}

void native_scopeBind(JNIEnv *env, jclass type, jobject object, jstring name, jobject array,
                      jint outside, jdouble value) {
  Scope *scope = shim_handle(env, object);
  RUN_CALL(
      env, scope_device(scope), UNRECORDED,
      scope_bind(&call, scope, shim_name(env, name).text, read_bound(env, array, outside, value)));
}

void native_formulaBoundary(JNIEnv *env, jclass type, jobject object, jint boundary) {
  Formula *formula = shim_handle(env, object);
  RUN_CALL(env, formula_device(formula), UNRECORDED,
           formula_set_boundary(&call, formula, (Boundary)boundary));
}

void native_formulaSetRandom(JNIEnv *env, jclass type, jobject object, jlong seed, jlong runs) {
  Formula *formula = shim_handle(env, object);
  RUN_CALL(env, formula_device(formula), RECORDED,
           formula_set_random(&call, formula, (RandomState){(uint64_t)seed, (uint64_t)runs}));
}

jlongArray native_formulaGetRandom(JNIEnv *env, jclass type, jobject object) {
  Formula *formula = shim_handle(env, object);
  RandomState position = {0};
  RUN_CALL(env, formula_device(formula), NEEDS_HOST, formula_get_random(&call, formula, &position));
  if ((*env)->ExceptionCheck(env)) return NULL;
  return shim_new_longs(env, (int64_t[]){(int64_t)position.seed, (int64_t)position.runs}, 2);
}

void native_formulaRun(JNIEnv *env, jclass type, jobject object) {
  Formula *formula = shim_handle(env, object);
  RUN_CALL(env, formula_device(formula), RECORDED, formula_run(&call, formula));
}
