// The power method. The device judges every step; the host only looks in between batches of them.
#include <inttypes.h>
#include <stdlib.h>

#include "core/host_copy.h"
#include "core/matrix.h"
#include "core/random.h"

#define FIRST_BATCH 16
#define LARGEST_BATCH 256
#define START_SEED 1
// The sign follows the first entry of at least this share of the largest. Unlike 1 or 1/2, pi/4 is
// no ratio of entries that symmetry or whole numbers would produce, so rounding cannot tip it.
#define LEADING_SHARE 0.78539816339744831

static bool check_problem(const Array *matrix, double tolerance, int64_t max_iterations,
                          Error *error) {
  if (matrix->shape.dims[0] != matrix->shape.dims[1]) {
    return REFUSE(error, "an eigenpair needs a square matrix, given %s",
                  shape_text(&matrix->shape).text);
  }
  if (!(tolerance >= 0)) return REFUSE(error, "tolerance: needed at least 0, given %g", tolerance);
  return max_iterations >= 1 ||
         REFUSE(error, "maxIterations: needed at least 1, given %" PRId64, max_iterations);
}

static double largest_magnitude(const double *vector, int64_t length) {
  double largest = 0;
  for (int64_t i = 0; i < length; i++) largest = fmax(largest, fabs(vector[i]));
  return largest;
}

static bool normalise(double *vector, int64_t length, Error *error) {
  double largest = largest_magnitude(vector, length);
  double squares = 0;
  for (int64_t i = 0; i < length; i++) squares += (vector[i] / largest) * (vector[i] / largest);
  if (!isfinite(squares)) return REFUSE(error, "start: needed finite entries, not all zero");
  for (int64_t i = 0; i < length; i++) vector[i] = vector[i] / largest / sqrt(squares);
  return true;
}

static bool send_start(Call *call, Operand *start, const PowerStep *step) {
  if (start && !operand_check(call, start, operand_precision(start), &(Shape){1, {step->length}}))
    return false;
  double *vector = start ? host_fetch_doubles(call, start)
                         : allocate_zeroed((size_t)step->length * sizeof(double), call->error);
  if (!vector) return false;
  for (int64_t i = 0; !start && i < step->length; i++)
    vector[i] = 2 * random_fraction(random_bits(START_SEED, (uint64_t)i)) - 1;
  bool ok = normalise(vector, step->length, call->error) &&
            host_send_doubles(call, vector, step->length, step->dtype, step->vector);
  free(vector);
  return ok;
}

static bool iterate(Call *call, const Command *product, const Command *judge, PowerState *result) {
  const PowerStep *step = &judge->power_step;
  *result = (PowerState){0};
  if (!backend_fill(call->backend, step->state, 0, sizeof *result, call->error)) return false;
  for (int64_t batch = FIRST_BATCH; !result->finished; batch = min64(2 * batch, LARGEST_BATCH)) {
    for (int64_t i = 0; i < min64(batch, step->max_iterations - result->iterations); i++) {
      if (!backend_run(call->backend, product, call->error) ||
          !backend_run(call->backend, judge, call->error))
        return false;
    }
    if (!device_check_open(call->device, call->error) ||
        !host_fetch(call, step->state, result, sizeof *result))
      return false;
  }
  return true;
}

static bool store_vector(Call *call, const PowerStep *step, const Operand *out) {
  Array iterate = {.data = step->vector, .dtype = step->dtype};
  double *vector = host_fetch_doubles(
      call, &(Operand){.array = &iterate, .bytes = step->length * dtype_bytes(step->dtype)});
  if (!vector) return false;
  double threshold = LEADING_SHARE * largest_magnitude(vector, step->length);
  int64_t leading = 0;
  while (fabs(vector[leading]) < threshold) leading++;
  bool flips = vector[leading] < 0;
  for (int64_t i = 0; flips && i < step->length; i++) vector[i] = 0 - vector[i];
  bool ok = host_write(&out->host, 0, out->bytes, vector, call->error);
  free(vector);
  return ok;
}

bool matrix_dominant_eigenpair(const Array *matrix, Operand *start, double tolerance,
                               int64_t max_iterations, Operand *vector, PowerState *result,
                               Error *error) {
  Call call;
  if (!call_begin(&call, matrix->device, error)) return false;
  int64_t length = matrix->shape.dims[0];
  Command product = {.kind = COMMAND_PRODUCT};
  if (check_problem(matrix, tolerance, max_iterations, error) &&
      operand_check(&call, vector, FLOAT64, &(Shape){1, {length}}) &&
      matrix_product(&call, matrix, false, &product.product)) {
    void *iterate_memory = call_scratch(&call, length * dtype_bytes(matrix->dtype));
    product.product.y = call_scratch(&call, length * dtype_bytes(matrix->dtype));
    Command judge = {
        COMMAND_POWER_STEP,
        .power_step = {iterate_memory, product.product.y, call_scratch(&call, sizeof *result),
                       matrix->dtype, length, max_iterations, tolerance}};
    product.product.x = iterate_memory;
    product.product.power = judge.power_step.state;
    if (error->status == STATUS_OK && send_start(&call, start, &judge.power_step) &&
        iterate(&call, &product, &judge, result)) {
      store_vector(&call, &judge.power_step, vector);
    }
  }
  return call_end(&call);
}
