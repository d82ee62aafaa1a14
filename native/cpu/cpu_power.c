#include "cpu/cpu_commands.h"

void cpu_power_convergence(Workers *workers, const PowerConvergence *job) {
  const PowerStep *step = &job->step;
  if (step->state->finished != 0) return;
  int64_t length = step->product.rows;
  double largest = 0;
  for (int64_t i = 0; i < length; i++) {
    double size = fabs(power_image(step, i, 1));
    if (size > largest) largest = size;  // GCC 12 for Arm crashes on fmax here
  }
  double scale = power_scale(largest);
  double rayleigh = 0;
  double squares = 0;
  for (int64_t i = 0; i < length; i++) {
    double image = power_image(step, i, scale);
    rayleigh += image * power_vector(step, i);
    squares += image * image;
  }
  double misses = 0;
  bool entries_move = false;
  for (int64_t i = 0; i < length; i++) {
    double miss = power_miss(step, i, scale, rayleigh);
    misses += miss * miss;
    entries_move |= power_entry_moves(step, i, scale, rayleigh);
  }
  *step->state = power_measure(step, *step->state, scale, rayleigh, misses);
  power_conclude(step, step->state, entries_move);
  for (int64_t i = 0; step->state->finished == 0 && i < length; i++)
    power_advance(step, i, scale, sqrt(squares));
}

void cpu_power_step(Workers *workers, const PowerStep *step) {
  if (step->state->finished != 0) return;
  cpu_product(workers, &step->product);
  cpu_power_convergence(workers, &(PowerConvergence){*step, NULL});
}
