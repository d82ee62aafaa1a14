#include "os/thread.h"

#include <errno.h>
#include <sched.h>
#include <time.h>

void mutex_init(Mutex *mutex) {
  pthread_mutex_init(mutex, NULL);
}

void mutex_init_spinning(Mutex *mutex) {
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
#ifdef __GLIBC__
  pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ADAPTIVE_NP);
#endif
  pthread_mutex_init(mutex, &attributes);
  pthread_mutexattr_destroy(&attributes);
}

void mutex_destroy(Mutex *mutex) {
  pthread_mutex_destroy(mutex);
}

void semaphore_init(Semaphore *semaphore) {
  sem_init(semaphore, 0, 0);
}

void semaphore_destroy(Semaphore *semaphore) {
  sem_destroy(semaphore);
}

void semaphore_post(Semaphore *semaphore) {
  sem_post(semaphore);
}

void semaphore_wait(Semaphore *semaphore) {
  while (sem_wait(semaphore) != 0) continue;
}

bool semaphore_wait_at_most(Semaphore *semaphore, int seconds) {
  if (seconds == 0) return sem_trywait(semaphore) == 0;
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += seconds;
  while (sem_timedwait(semaphore, &deadline) != 0) {
    if (errno != EINTR) return false;
  }
  return true;
}

bool thread_start(Thread *thread, int64_t stack_bytes, void *(*body)(void *), void *argument) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (stack_bytes != DEFAULT_STACK) pthread_attr_setstacksize(&attributes, (size_t)stack_bytes);
  bool started = pthread_create(thread, &attributes, body, argument) == 0;
  pthread_attr_destroy(&attributes);
  return started;
}

void thread_join(Thread thread) {
  pthread_join(thread, NULL);
}

void thread_set_name(const char *name) {
#ifdef __GLIBC__
  pthread_setname_np(pthread_self(), name);
#endif
}

uint64_t thread_number(void) {
  return (uint64_t)pthread_self();
}

void thread_relax(unsigned spins) {
  if (spins % 128 == 0) sched_yield();  // the thread we wait for may need this core
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

bool exit_hook_make(ExitHook *hook, void (*function)(void *value)) {
  return pthread_key_create(hook, function) == 0;
}

void exit_hook_arm(ExitHook hook, void *value) {
  pthread_setspecific(hook, value);
}
