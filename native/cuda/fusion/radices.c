#include "cuda/fusion/radices.h"

#include "base/fast_size.h"

int span_of(const Lines *lines) {
  const int core = core_length(lines);
  if (lines->rows || is_smooth(core, LARGEST_PRIME)) return core * (int)max64(lines->rows, 1);
  int power = 8;
  while (power < 2 * core - 1) power *= 2;
  return power / 8 * 5 >= 2 * core - 1   ? power / 8 * 5
         : power / 4 * 3 >= 2 * core - 1 ? power / 4 * 3
                                         : power;
}

static int largest_factor(int number, int limit, int dividing) {
  int factor = limit;
  while (number % factor != 0 || dividing % factor != 0) factor--;
  return factor;
}

static void add_pass(Radices *plan, int radix, bool goes_down) {
  plan->downward |= goes_down << plan->passes;
  plan->radices[plan->passes++] = radix;
}

// The radices that divide `held` go last, where they save a trip through shared memory.
static void add_passes(Radices *plan, int rest, bool go_down) {
  int ending[MAX_CORE_PASSES];
  int ending_count = 0;
  const int limit = is_smooth(rest, 7) ? (int)clamp64(plan->held * 5 / 4, 7, MAX_HELD) : MAX_HELD;
  for (int radix; (radix = largest_factor(rest, plan->held, plan->held)) > 1; rest /= radix)
    ending[ending_count++] = radix;
  for (int radix; (radix = largest_factor(rest, limit, 0)) > 1; rest /= radix)
    add_pass(plan, radix, go_down);
  for (int i = 0; i < ending_count; i++) add_pass(plan, ending[i], go_down);
}

// A tile starts and ends down its columns, as a thread's elements lie.
Radices radices_for(const Lines *lines, int held) {
  const int span = span_of(lines);
  Radices plan = {core_length(lines) * (int)max64(lines->rows, 1), span, .held = held};
  const int slow = !lines->rows ? span : lines->goes_down ? lines->rows : 1;
  const int first = largest_factor(slow, held, held);
  if (first > 1) add_pass(&plan, first, true);
  if (lines->rows) add_passes(&plan, core_length(lines), false);
  add_passes(&plan, slow / first, true);
  return plan;
}

double trips_through_shared(const Radices *plan) {
  double trips = plan->passes;
  for (int pass = 0; pass < plan->passes; pass++) {
    const int radix = plan->radices[pass];
    const bool is_even = plan->held % radix == 0;
    const bool is_in_registers = is_even && (plan->downward >> pass) & 1;
    trips += 0.3 * !is_even + ((pass == 0) + (pass == plan->passes - 1)) * !is_in_registers;
    if (!is_smooth(plan->span, 7))
      trips += 3 * ((double)round_up(plan->held, radix) / plan->held - 1);
  }
  return trips;
}
