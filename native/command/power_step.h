// One step of the power method. Both back ends compile this header.
#pragma once

#include <math.h>

#include "command/product.h"

typedef struct {
  double value, residual;
  int64_t iterations;
  // The value has stayed within the tolerance of `held_value` for this many steps.
  double held_value;
  int64_t held_steps;
  int32_t converged;
  float finished;        // turns the steps that are still queued into nothing
  uint32_t blocks_done;  // for the GPU; zero between steps
} PowerState;

// Tests the unit vector v by its image A v, and unless that ends the iteration, replaces v by the
// normalised image. All sums are over the image scaled to a largest magnitude near 1, so that
// squares neither overflow nor vanish.
typedef struct {
  Product product;  // x is v, and y its image
  PowerState *state;
  int64_t max_iterations;
  double tolerance;
} PowerStep;

// The sums of each block of a GPU, and the state as it was before the step.
#define MAX_CONVERGENCE_BLOCKS 256
typedef struct {
  PowerState before;
  double largest[MAX_CONVERGENCE_BLOCKS], rayleigh[MAX_CONVERGENCE_BLOCKS],
      squares[MAX_CONVERGENCE_BLOCKS];
  double misses[MAX_CONVERGENCE_BLOCKS], moving[MAX_CONVERGENCE_BLOCKS];
} ConvergenceSums;

// A step whose product an earlier command has made.
typedef struct {
  PowerStep step;
  ConvergenceSums *sums;
} PowerConvergence;

SHARED double power_vector(const PowerStep *step, int64_t i) {
  return element_load(step->product.x, dtype_real(step->product.dtype), i).re;
}

SHARED double power_image(const PowerStep *step, int64_t i, double scale) {
  return element_load(step->product.y, dtype_real(step->product.dtype), i).re * scale;
}

SHARED double power_miss(const PowerStep *step, int64_t i, double scale, double rayleigh) {
  return power_image(step, i, scale) - rayleigh * power_vector(step, i);
}

SHARED bool power_entry_moves(const PowerStep *step, int64_t i, double scale, double rayleigh) {
  return fabs(power_miss(step, i, scale, rayleigh)) >
         step->tolerance * fabs(rayleigh * power_vector(step, i));
}

SHARED void power_advance(const PowerStep *step, int64_t i, double scale, double norm) {
  Element next = {power_image(step, i, scale) / norm, 0};
  element_store((void *)step->product.x, dtype_real(step->product.dtype), i, next);
}

// A power of two, so that scaling is exact and needs no division.
SHARED double power_scale(double largest) {
  return largest > 0 ? ldexp(1.0, -(int)clamp64(ilogb(largest), -1000, 1000)) : 1;
}

// `rayleigh` is v . image and `misses` is |image - rayleigh v|^2, both for the scaled image.
SHARED PowerState power_measure(const PowerStep *step, PowerState state, double scale,
                                double rayleigh, double misses) {
  state.blocks_done = 0;
  state.value = rayleigh / scale;
  state.residual = misses == 0 ? 0 : sqrt(misses) / fabs(rayleigh);
  bool holds = state.iterations++ > 0 &&
               fabs(state.value - state.held_value) <= step->tolerance * fabs(state.value);
  state.held_value = holds ? state.held_value : state.value;
  state.held_steps = holds ? state.held_steps + 1 : 0;
  return state;
}

SHARED bool power_residual_is_small(const PowerStep *step, const PowerState *state) {
  return fabs(state->value) < INFINITY && state->residual <= step->tolerance;
}

// The residual hides small entries, which in a badly scaled matrix still decide the value. So each
// entry must have settled too. Those that tend to zero never do; then the value must hold for long
// enough that every entry has had its effect, which takes at most one step for each row.
SHARED void power_conclude(const PowerStep *step, PowerState *state, bool entries_move) {
  int64_t patience = min64(step->product.rows, clamp64(step->max_iterations / 4, 2, 64));
  state->converged =
      power_residual_is_small(step, state) && (!entries_move || state->held_steps >= patience);
  bool finished = state->converged || !(fabs(state->value) < INFINITY) ||
                  state->iterations >= step->max_iterations;
  state->finished = finished ? 1.0F : 0.0F;
}

static inline void power_step_accesses(const PowerStep *step, Accesses *list) {
  const Product *product = &step->product;
  int64_t size = dtype_bytes(product->dtype);
  add_access(list, ACCESS_READ, product->matrix, product->rows * product->columns * size);
  add_update(list, product->x, product->rows * size);
  add_update(list, step->state, sizeof *step->state);
  add_access(list, ACCESS_SCRATCH, product->y, product->rows * size);
  add_access(list, ACCESS_SCRATCH, product->partial_sums, product_partial_count(product) * size);
}

static inline void power_convergence_accesses(const PowerConvergence *job, Accesses *list) {
  const Product *product = &job->step.product;
  int64_t bytes = product->rows * dtype_bytes(product->dtype);
  add_access(list, ACCESS_READ, product->y, bytes);
  add_update(list, product->x, bytes);
  add_update(list, job->step.state, sizeof(PowerState));
  add_access(list, ACCESS_SCRATCH, job->sums, sizeof(ConvergenceSums));
}
