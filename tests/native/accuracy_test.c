// Relative L2 error of single transforms against long double, on every back end and vector width.
#include <math.h>
#include <stdlib.h>

#include "base/element.h"
#include "cpu/kernels/kernels.h"
#include "harness.h"
#include "reference_fft.h"

static const double LIMITS[] = {[FLOAT32] = 1e-6, [FLOAT64] = 2e-15};

typedef struct {
  Shape shape;
  int64_t size;
  Exact *signal, *spectrum;
} Problem;

typedef struct {
  const char *name;
  Device *device;
  int vector_bytes;
  double worst[2];
} Subject;

static Problem make_problem(Shape shape) {
  int64_t size = shape_size(&shape);
  Exact *signal = test_allocate(2 * size * (int64_t)sizeof(Exact));
  Problem problem = {shape, size, signal, signal + size};
  uint64_t seed = (uint64_t)size;
  for (int64_t i = 0; i < size; i++) {
    double re = next_random(&seed);
    problem.signal[i] = problem.spectrum[i] = re + next_random(&seed) * I;
  }
  reference_fft(problem.spectrum, &shape);
  return problem;
}

// The spectrum of the signal's real part, by conjugate symmetry.
static Exact half_spectrum_at(const Problem *problem, const Shape *half, int64_t index) {
  int64_t here = 0;
  int64_t mirror = 0;
  for (int axis = 0; axis < half->rank; axis++) {
    int64_t n = problem->shape.dims[axis];
    int64_t k = index / shape_span(half, axis + 1, half->rank) % half->dims[axis];
    here = here * n + k;
    mirror = mirror * n + (n - k) % n;
  }
  return (problem->spectrum[here] + conjl(problem->spectrum[mirror])) / 2;
}

typedef struct {
  const Exact *values;
  int64_t count;
  bool real;
} Signal;

static void check_transform(Subject *subject, const FftSpec *spec, DType precision, bool inverse,
                            Signal in, Signal out) {
  DType in_type = in.real ? precision : dtype_complex(precision);
  DType out_type = out.real ? precision : dtype_complex(precision);
  void *from = test_allocate(in.count * dtype_bytes(in_type));
  void *to = test_allocate(out.count * dtype_bytes(out_type));
  for (int64_t i = 0; i < in.count; i++) {
    element_store(from, in_type, i,
                  (Element){(double)creall(in.values[i]), (double)cimagl(in.values[i])});
  }
  Error error = {0};
  MemoryOperand holders[2];
  transform(subject->device, spec, inverse ? FFT_INVERSE : 0,
            memory_operand(&holders[0], precision, from, in.count * dtype_parts(in_type)),
            memory_operand(&holders[1], precision, to, out.count * dtype_parts(out_type)), &error);
  long double missed = 0;
  long double total = 0;
  for (int64_t i = 0; i < out.count; i++) {
    Element got = element_load(to, out_type, i);
    long double re = creall(out.values[i]);
    long double im = out.real ? 0 : cimagl(out.values[i]);
    missed += (got.re - re) * (got.re - re) + (got.im - im) * (got.im - im);
    total += re * re + im * im;
  }
  double relative = (double)sqrtl(missed / total);
  subject->worst[precision] = fmax(subject->worst[precision], relative);
  CHECK(relative <= LIMITS[precision], "%s, %s %s to %s%s: error %.3g %s", subject->name,
        shape_text(&spec->shape).text, dtype_name(in_type), dtype_name(out_type),
        inverse ? ", inverse" : "", relative, error.message);
  free(from);
  free(to);
}

static void check_shape(Subject *subjects, int count, Shape shape) {
#ifdef __SANITIZE_THREAD__  // the smaller shapes are threaded too, and these would take minutes
  if (shape_size(&shape) > 150000) return;
#endif
  Problem problem = make_problem(shape);
  Error error = {0};
  for (int real = 0; real < 2; real++) {
    FftSpec spec;
    fft_spec_make(&spec, &shape, real, &error);
    Shape bins = fft_spectrum_shape(&spec);
    Exact *half = test_allocate(shape_size(&bins) * (int64_t)sizeof(Exact));
    for (int64_t i = 0; real && i < shape_size(&bins); i++)
      half[i] = half_spectrum_at(&problem, &bins, i);
    Signal signal = {problem.signal, problem.size, real};
    Signal spectrum = {real ? half : problem.spectrum, shape_size(&bins), false};
    for (Subject *subject = subjects; subject < subjects + count; subject++) {
      cpu_kernels_limit_width(subject->vector_bytes);
      for (DType precision = FLOAT32; precision <= FLOAT64; precision++) {
        check_transform(subject, &spec, precision, false, signal, spectrum);
        check_transform(subject, &spec, precision, true, spectrum, signal);
      }
    }
    free(half);
  }
  free(problem.signal);
}

static void check_reference(int64_t n) {
  Problem problem = make_problem((Shape){1, {n}});
  Exact *sums = test_allocate(n * (int64_t)sizeof(Exact));
  reference_sum(problem.signal, sums, n);
  long double worst = 0;
  for (int64_t k = 0; k < n; k++) worst = fmaxl(worst, cabsl(sums[k] - problem.spectrum[k]));
  CHECK(worst < 1e-17L * sqrtl((long double)n), "the reference is off by %Lg", worst);
  free(sums);
  free(problem.signal);
}

int main(void) {
  check_reference(256);
  check_reference(211);
  Subject subjects[] = {{"CPU, 16-byte vectors", open_test_device(OPEN_CPU, 1), 16, {0}},
                        {"CPU, up to 32-byte vectors", open_test_device(OPEN_CPU, 3), 32, {0}},
                        {"CPU, widest vectors", open_test_device(OPEN_CPU, 4), 64, {0}},
                        {"GPU", open_test_device(OPEN_GPU, 8), 64, {0}}};
  int cpus = 3;
  int count = subjects[cpus].device ? cpus + 1 : cpus;
  for (int64_t n = 1; n <= 400; n++) check_shape(subjects, cpus, (Shape){1, {n}});
  static const Shape shapes[] = {
      {1, {1000}},     {1, {1024}},     {1, {3721}},       {1, {10007}},      {1, {20014}},
      {1, {59049}},    {1, {1048576}},  {1, {1048573}},    {2, {1024, 1024}}, {2, {211, 360}},
      {2, {3, 70001}}, {2, {70001, 3}}, {3, {35, 35, 35}}, {3, {64, 67, 30}}, {5, {6, 5, 4, 7, 9}},
  };
  for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
    check_shape(subjects, count, shapes[i]);
  for (int i = 0; i < count; i++) {
    printf("%s: worst error %.2g in float, %.2g in double\n", subjects[i].name,
           subjects[i].worst[FLOAT32], subjects[i].worst[FLOAT64]);
    device_release(subjects[i].device);
  }
  return finish_tests();
}
