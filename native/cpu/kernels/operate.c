// A loop for each of a formula's operations, which the compiler vectorises where it can.
#include <tgmath.h>

#include "cpu/kernels/vector.h"
#include "formula/syntax.h"

#define AS_LOOP(name, text, count, expression)                                                \
  static void loop_##name(Real *restrict out, const Real *restrict x, const Real *restrict y, \
                          const Real *restrict z, int length) {                               \
    for (int i = 0; i < length; i++) {                                                        \
      Real a = x[i];                                                                          \
      __attribute__((unused)) Real b = (count) > 1 ? y[i] : 0;                                \
      __attribute__((unused)) Real c = (count) > 2 ? z[i] : 0;                                \
      out[i] = (Real)(expression);                                                            \
    }                                                                                         \
  }
FORMULA_OPERATIONS(AS_LOOP)

#define AS_ENTRY(name, text, count, expression) loop_##name,

void VARIANT(operate)(int op, void *out, const void *const arguments[3], int count) {
  static void (*const loops[])(Real *, const Real *, const Real *, const Real *,
                               int) = {FORMULA_OPERATIONS(AS_ENTRY)};
  loops[op](out, arguments[0], arguments[1], arguments[2], count);
}
