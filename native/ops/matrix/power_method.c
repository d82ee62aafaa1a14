// The power method. The device judges every step; the host only looks in between batches of them.
#include <inttypes.h>
#include <stdlib.h>

#include "base/random.h"
#include "ops/matrix/matrix.h"
#include "os/decimal.h"
#include "os/memory.h"
#include "runtime/transfer/host_copy.h"

#define FIRST_BATCH 16
#define LARGEST_BATCH 256
#define STEPS_PER_GRAPH 16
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
  if (!(tolerance >= 0))
    return REFUSE(error, "tolerance: needed at least 0, given %s",
                  decimal_text(tolerance, FLOAT64).text);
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

static bool send_start(Call *call, Operand *start, const Product *product) {
  if (start && !operand_check(call, start, operand_precision(start), &(Shape){1, {product->rows}}))
    return false;
  double *vector = start ? host_fetch_doubles(call, start)
                         : allocate_zeroed((size_t)product->rows * sizeof(double), call->error);
  if (!vector) return false;
  for (int64_t i = 0; !start && i < product->rows; i++)
    vector[i] = 2 * random_fraction(random_bits(START_SEED, (uint64_t)i)) - 1;
  bool ok = normalise(vector, product->rows, call->error) &&
            host_send_doubles(call, vector, product->rows, product->dtype, (void *)product->x);
  free(vector);
  return ok;
}

static void *capture_steps(Call *call, const Command *command) {
  Command steps[STEPS_PER_GRAPH];
  for (int i = 0; i < STEPS_PER_GRAPH; i++) steps[i] = *command;
  return call->backend->ops->capture(call->backend, steps, STEPS_PER_GRAPH, call->error);
}

static bool iterate(Call *call, const Command *command, PowerState *result) {
  const PowerStep *step = &command->power_step;
  Backend *backend = call->backend;
  Error *error = call->error;
  void *graph = NULL;
  *result = (PowerState){0};
  bool ok = backend_fill(backend, step->state, 0, sizeof *result, error);
  for (int64_t batch = FIRST_BATCH; ok && !result->finished;
       batch = min64(2 * batch, LARGEST_BATCH)) {
    int64_t steps = min64(batch, step->max_iterations - result->iterations);
    // By now the iteration is long enough to repay a graph, whose steps follow each other sooner.
    if (batch == 2 * (int64_t)FIRST_BATCH && steps > STEPS_PER_GRAPH && backend->ops->capture)
      graph = capture_steps(call, command);
    for (int64_t i = 0; error->status == STATUS_OK && i < steps; i += graph ? STEPS_PER_GRAPH : 1) {
      if (graph) {
        backend->ops->replay(backend, graph, error);
      } else {
        backend_run(backend, command, error);
      }
    }
    ok = error->status == STATUS_OK && device_check_open(call->device, error) &&
         host_fetch(call, step->state, result, sizeof *result);
  }
  if (graph) backend->ops->destroy_graph(backend, graph);
  return ok;
}

static bool store_vector(Call *call, const Product *product, const Operand *out) {
  Array iterate = {.data = (void *)product->x, .dtype = product->dtype};
  double *vector = host_fetch_doubles(
      call, &(Operand){.array = &iterate, .bytes = product->rows * dtype_bytes(product->dtype)});
  if (!vector) return false;
  double threshold = LEADING_SHARE * largest_magnitude(vector, product->rows);
  int64_t leading = 0;
  while (fabs(vector[leading]) < threshold) leading++;
  bool flips = vector[leading] < 0;
  for (int64_t i = 0; flips && i < product->rows; i++) vector[i] = 0 - vector[i];
  bool ok = host_write(&out->host, 0, out->bytes, vector, call->error);
  free(vector);
  return ok;
}

bool matrix_dominant_eigenpair(const Array *matrix, Operand *start, double tolerance,
                               int64_t max_iterations, Operand *vector, PowerState *result,
                               Error *error) {
  Call call;
  if (!call_begin(&call, matrix->device, NEEDS_HOST, error)) return false;
  int64_t length = matrix->shape.dims[0];
  Command command = {COMMAND_POWER_STEP,
                     .power_step = {.max_iterations = max_iterations, .tolerance = tolerance}};
  Product *product = &command.power_step.product;
  if (check_problem(matrix, tolerance, max_iterations, error) &&
      operand_check(&call, vector, FLOAT64, &(Shape){1, {length}}) &&
      matrix_product(&call, matrix, false, product)) {
    product->x = call_scratch(&call, length * dtype_bytes(matrix->dtype));
    product->y = call_scratch(&call, length * dtype_bytes(matrix->dtype));
    command.power_step.state = call_scratch(&call, sizeof *result);
    if (error->status == STATUS_OK && send_start(&call, start, product) &&
        iterate(&call, &command, result)) {
      store_vector(&call, product, vector);
    }
  }
  return call_end(&call);
}
