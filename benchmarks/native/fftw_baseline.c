// FFTW on data that stays in native memory, out of place, with a measured plan.
#include <fftw3.h>
#include <jni.h>
#include <stdlib.h>
#include <sys/mman.h>

#define METHOD(name) JNICALL Java_io_github_cufft4j_benchmarks_Fftw_##name

// A benchmark's JVM holds one problem at a time.
static fftw_plan plan;
static fftw_complex *in, *out;

// Huge pages, as the CPU back end asks for.
static fftw_complex *allocate(size_t count) {
  void *memory = NULL;
  if (posix_memalign(&memory, (size_t)2 << 20, count * sizeof(fftw_complex)) != 0) abort();
  madvise(memory, count * sizeof(fftw_complex), MADV_HUGEPAGE);
  return memory;
}

JNIEXPORT void METHOD(open)(JNIEnv *env, jclass type, jintArray lengths, jint batch, jint threads,
                            jdouble planning_seconds, jdoubleArray values) {
  jint n[3];
  jsize rank = (*env)->GetArrayLength(env, lengths);
  jsize count = (*env)->GetArrayLength(env, values) / 2;
  (*env)->GetIntArrayRegion(env, lengths, 0, rank, n);
  in = allocate((size_t)count);
  out = allocate((size_t)count);
  fftw_init_threads();
  fftw_plan_with_nthreads(threads);
  fftw_set_timelimit(planning_seconds);
  plan = fftw_plan_many_dft(rank, n, batch, in, NULL, 1, count / batch, out, NULL, 1, count / batch,
                            FFTW_FORWARD, FFTW_MEASURE);
  (*env)->GetDoubleArrayRegion(env, values, 0, 2 * count, *in);
}

JNIEXPORT void METHOD(forward)(JNIEnv *env, jclass type) {
  fftw_execute(plan);
}

JNIEXPORT void METHOD(read)(JNIEnv *env, jclass type, jdoubleArray values) {
  (*env)->SetDoubleArrayRegion(env, values, 0, (*env)->GetArrayLength(env, values), *out);
}

JNIEXPORT void METHOD(free)(JNIEnv *env, jclass type) {
  fftw_destroy_plan(plan);
  free(in);
  free(out);
}
