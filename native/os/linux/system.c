#include "os/system.h"

#include <locale.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE (2 * MIB)

int64_t system_memory_bytes(void) {
  return (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

void *system_allocate(size_t bytes) {
  // Column transforms touch a new page at every step, so huge pages spare the TLB.
  bool huge = bytes >= HUGE_PAGE;
  void *memory = NULL;
  if (posix_memalign(&memory, huge ? HUGE_PAGE : VECTOR_ALIGNMENT, bytes) != 0) return NULL;
  if (huge) madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

void system_free(void *memory) {
  free(memory);
}

// The JVM itself keeps that much.
bool system_stack_is_short(void) {
  return false;
}

// glibc hands out one static object for this locale, so asking for it cannot fail.
void *system_enter_plain_locale(void) {
  return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

void system_leave_plain_locale(void *before) {
  freelocale(uselocale(before));
}

unsigned system_enter_full_precision(void) {
  return 0;
}

void system_leave_full_precision(unsigned before) {}
