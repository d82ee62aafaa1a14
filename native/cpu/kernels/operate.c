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

// Adding this to a smaller magnitude, and taking it away, rounds to a whole number.
#define ROUNDER ((Real)(REAL_BITS == 64 ? 0x1p52 : 0x1p23))

static bool divides_whole_numbers(const Real *x, const Real *y, int length) {
  Real misfits = 0;
  for (int i = 0; i < length; i++) {
    Real a = fabs(x[i]);
    Real b = fabs(y[i]);
    bool are_whole = (a + ROUNDER - ROUNDER == a) & (b + ROUNDER - ROUNDER == b);
    bool fit = are_whole & (a < ROUNDER) & (b < ROUNDER) & (b != 0);
    misfits = fit ? misfits : 1;
  }
  return misfits == 0;
}

// Many C libraries' fmod takes a step for each bit of the quotient. Whole numbers, such as indices,
// need only a division, since all else here is then exact.
static void whole_remainders(Real *restrict out, const Real *restrict x, const Real *restrict y,
                             int length) {
  for (int i = 0; i < length; i++) {
    Real a = fabs(x[i]);
    Real b = fabs(y[i]);
    Real rest = a - (a / b + ROUNDER - ROUNDER) * b;
    out[i] = copysign(rest + (rest < 0 ? b : 0), x[i]);
  }
}

#define AS_ENTRY(name, text, count, expression) loop_##name,

void VARIANT(operate)(int op, void *out, const void *const arguments[3], int count) {
  static void (*const loops[])(Real *, const Real *, const Real *, const Real *,
                               int) = {FORMULA_OPERATIONS(AS_ENTRY)};
  // A look at the first pair spares fractions the whole search.
  if (op == OP_REMAINDER && divides_whole_numbers(arguments[0], arguments[1], 1) &&
      divides_whole_numbers(arguments[0], arguments[1], count))
    whole_remainders(out, arguments[0], arguments[1], count);
  else
    loops[op](out, arguments[0], arguments[1], arguments[2], count);
}

bool VARIANT(place)(void *out, const void *index, const void *earlier, int64_t length, int count) {
  Real *restrict offsets = out;
  const Real *x = index;
  const Real *before = earlier ? earlier : index;
  const Real step = earlier ? (Real)length : 0;
  LaneIndex outside = 0;
  for (int i = 0; i < count; i++) {
    Real nearest = x[i] + ROUNDER - ROUNDER;
    outside |= !((x[i] >= 0) & (x[i] < (Real)length) & (before[i] >= 0));
    offsets[i] = before[i] * step + (nearest + (nearest > x[i] ? (Real)-1 : 0));
  }
  return !outside;
}
