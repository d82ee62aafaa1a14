#include <string.h>

#include "cpu/cpu_commands.h"
#include "cpu/kernels/kernels.h"

// Sums that stay in the first-level cache while rows are added to them.
#define COLUMN_BLOCK 2048

// The parts do not depend on the number of threads, so neither does the result.
typedef struct {
  const Product *product;
  const Kernels *kernels;
  int64_t parts, part_length, size;
} ProductJob;

static void sum_rows(const void *context, int thread, int64_t begin, int64_t end) {
  const ProductJob *job = context;
  const Product *product = job->product;
  for (int64_t task = begin; task < end; task++) {
    int64_t row = task;
    int64_t part = take_digit(&row, job->parts);
    int64_t first = part * job->part_length;
    Element sum = {job->kernels->dot(
                       (const char *)product->matrix + (row * product->columns + first) * job->size,
                       (const char *)product->x + first * job->size,
                       min64(job->part_length, product->columns - first)),
                   0};
    element_store(product->partial_sums, product->dtype, part * product->rows + row, sum);
  }
}

static void sum_columns(const void *context, int thread, int64_t begin, int64_t end) {
  const ProductJob *job = context;
  const Product *product = job->product;
  for (int64_t task = begin; task < end; task++) {
    int64_t part = task;
    int64_t first = take_digit(&part, divide_up(product->columns, COLUMN_BLOCK)) * COLUMN_BLOCK;
    int64_t count = min64(COLUMN_BLOCK, product->columns - first);
    char *sums = (char *)product->partial_sums + (part * product->columns + first) * job->size;
    memset(sums, 0, (size_t)(count * job->size));
    for (int64_t row = part * job->part_length;
         row < min64((part + 1) * job->part_length, product->rows); row++) {
      job->kernels->add_taps(
          sums, (const char *)product->matrix + (row * product->columns + first) * job->size,
          (const char *)product->x + row * job->size, 1, count, false);
    }
  }
}

static void add_parts(const void *context, int thread, int64_t begin, int64_t end) {
  const ProductJob *job = context;
  const Product *product = job->product;
  for (int64_t i = begin; i < end; i++) {
    double sum = 0;
    for (int64_t part = 0; part < job->parts; part++) {
      sum +=
          element_load(product->partial_sums, product->dtype, part * product_outputs(product) + i)
              .re;
    }
    product_store(product, product->dtype, i, sum);
  }
}

void cpu_product(Workers *workers, const Product *product) {
  int64_t inputs = product_inputs(product);
  int64_t wanted = divide_up(inputs, product->transposed ? 256 : GRAIN);
  int64_t part_length = divide_up(inputs, min64(wanted, product_max_parts(product)));
  ProductJob job = {product, cpu_kernels(product->dtype), divide_up(inputs, part_length),
                    part_length, dtype_bytes(product->dtype)};
  int64_t tasks =
      job.parts * (product->transposed ? divide_up(product->columns, COLUMN_BLOCK) : product->rows);
  int64_t grain = divide_up(4 * (int64_t)GRAIN, divide_up(product->rows * product->columns, tasks));
  workers_for(workers, tasks, grain, product->transposed ? sum_columns : sum_rows, &job);
  workers_for(workers, product_outputs(product), divide_up(GRAIN, job.parts), add_parts, &job);
}

void cpu_power_step(Workers *workers, const PowerStep *step) {
  if (step->state->finished != 0) return;
  cpu_product(workers, &step->product);
  int64_t length = step->product.rows;
  double largest = 0;
  for (int64_t i = 0; i < length; i++) largest = fmax(largest, fabs(power_image(step, i, 1)));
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
