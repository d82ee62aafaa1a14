#include "os/system.h"

#include <malloc.h>

#include "os/windows/wide.h"

int64_t system_memory_bytes(void) {
  MEMORYSTATUSEX status = {.dwLength = sizeof status};
  GlobalMemoryStatusEx(&status);
  return (int64_t)status.ullTotalPhys;
}

void *system_allocate(size_t bytes) {
  return _aligned_malloc(bytes, VECTOR_ALIGNMENT);
}

void system_free(void *memory) {
  _aligned_free(memory);
}

// The JVM keeps only 28 KiB here. The lowest pages are its guards and the system's.
bool system_stack_is_short(void) {
  enum { CALL_BYTES = 80 * KIB, GUARD_BYTES = 32 * KIB };
  ULONG_PTR low = 0;
  ULONG_PTR high = 0;
  GetCurrentThreadStackLimits(&low, &high);
  return (ULONG_PTR)__builtin_frame_address(0) - low < CALL_BYTES + GUARD_BYTES;
}

// The JVM sets the locale of its own C runtime, which is not the one that formats our numbers.
void *system_enter_plain_locale(void) {
  return NULL;
}

void system_leave_plain_locale(void *before) {}

static void set_x87_control(unsigned word) {
  __asm__ volatile("fldcw %0" : : "m"((uint16_t){(uint16_t)word}) : "memory");
}

// Windows starts each thread with the x87 rounding to doubles.
unsigned system_enter_full_precision(void) {
  enum { EXTENDED_PRECISION = 0x300 };
  uint16_t before = 0;
  __asm__ volatile("fnstcw %0" : "=m"(before));
  set_x87_control(before | EXTENDED_PRECISION);
  return before;
}

void system_leave_full_precision(unsigned before) {
  set_x87_control(before);
}
