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

SHARED_HOT Element complex_dot(DType dtype, const void *a, const void *b, int64_t count) {
  Element sum = {0, 0};
  for (int64_t i = 0; i < count; i++) {
    Element term = element_times(element_load(a, dtype, i), element_load(b, dtype, i));
    sum = (Element){sum.re + term.re, sum.im + term.im};
  }
  return sum;
}

static void sum_rows(const void *context, int thread, int64_t begin, int64_t end) {
  const ProductJob *job = context;
  const Product *product = job->product;
  for (int64_t task = begin; task < end; task++) {
    int64_t row = task;
    int64_t part = take_digit(&row, job->parts);
    int64_t first = part * job->part_length;
    const char *entries =
        (const char *)product->matrix + (row * product->columns + first) * job->size;
    const char *x = (const char *)product->x + first * job->size;
    int64_t count = min64(job->part_length, product->columns - first);
    Element sum = product->dtype == COMPLEX128 ? complex_dot(COMPLEX128, entries, x, count)
                  : product->dtype == COMPLEX64
                      ? complex_dot(COMPLEX64, entries, x, count)
                      : (Element){job->kernels->dot(entries, x, count), 0};
    element_store(product->partial_sums, product->dtype, part * product->rows + row, sum);
  }
}

static void sum_some_rows(const ProductJob *job, int64_t first_row, int64_t end_row, int64_t first,
                          int64_t count, char *sums) {
  const Product *product = job->product;
  memset(sums, 0, (size_t)(count * job->size));
  for (int64_t row = first_row; row < end_row; row++) {
    // conj(A) x is conj(A conj(x)).
    Element factor = element_load(product->x, product->dtype, row);
    _Alignas(Element) char tap[sizeof(Element)];
    element_store(tap, product->dtype, 0, product->conjugated ? element_conjugate(factor) : factor);
    job->kernels->add_taps(
        sums, (const char *)product->matrix + (row * product->columns + first) * job->size, tap, 1,
        count, dtype_is_complex(product->dtype));
  }
}

static void sum_columns(const void *context, int thread, int64_t begin, int64_t end) {
  const ProductJob *job = context;
  const Product *product = job->product;
  // Floats drift in a long sum, so they are added in two rounds.
  int64_t run = dtype_real(product->dtype) == FLOAT32 ? (int64_t)sqrt((double)job->part_length) + 64
                                                      : job->part_length;
  for (int64_t task = begin; task < end; task++) {
    int64_t part = task;
    int64_t first = take_digit(&part, divide_up(product->columns, COLUMN_BLOCK)) * COLUMN_BLOCK;
    int64_t count = min64(COLUMN_BLOCK, product->columns - first);
    char *sums = (char *)product->partial_sums + (part * product->columns + first) * job->size;
    int64_t row = part * job->part_length;
    int64_t end_row = min64(row + job->part_length, product->rows);
    sum_some_rows(job, row, min64(row + run, end_row), first, count, sums);
    while ((row += run) < end_row) {
      float more[2 * COLUMN_BLOCK];
      sum_some_rows(job, row, min64(row + run, end_row), first, count, (char *)more);
      job->kernels->add_taps(sums, more, &(float){1}, 1, count * dtype_parts(product->dtype),
                             false);
    }
  }
}

static void add_parts(const void *context, int thread, int64_t begin, int64_t end) {
  const ProductJob *job = context;
  const Product *product = job->product;
  for (int64_t i = begin; i < end; i++) {
    Element sum = {0, 0};
    for (int64_t part = 0; part < job->parts; part++) {
      Element term =
          element_load(product->partial_sums, product->dtype, part * product_outputs(product) + i);
      sum = (Element){sum.re + term.re, sum.im + term.im};
    }
    product_store(product, product->dtype, i, product->conjugated ? element_conjugate(sum) : sum);
  }
}

void cpu_product(Workers *workers, const Product *product) {
  int64_t inputs = product_inputs(product);
  int64_t wanted = divide_up(inputs, product->transposed ? 256 : GRAIN);
  int64_t part_length = divide_up(inputs, min64(wanted, product_max_parts(product)));
  ProductJob job = {product, cpu_kernels(dtype_real(product->dtype)),
                    divide_up(inputs, part_length), part_length, dtype_bytes(product->dtype)};
  int64_t tasks =
      job.parts * (product->transposed ? divide_up(product->columns, COLUMN_BLOCK) : product->rows);
  int64_t grain = divide_up(4 * (int64_t)GRAIN, divide_up(product->rows * product->columns, tasks));
  workers_for(workers, tasks, grain, product->transposed ? sum_columns : sum_rows, &job);
  workers_for(workers, product_outputs(product), divide_up(GRAIN, job.parts), add_parts, &job);
}
