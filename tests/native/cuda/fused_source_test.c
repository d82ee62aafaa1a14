// NVRTC compiles a fused kernel of each family, within the limits of the oldest GPU. No GPU is
// needed.
#include "cuda/source/fused_source.h"

#include <stdlib.h>

#include "base/fast_size.h"
#include "cuda/loader/nvrtc.h"
#include "harness.h"
#include "ops/trig/trig.h"
#include "runtime/recording/recording.h"

#define TURING_SHARED_BYTES (64 * 1024)

static const BackendOps *staged_ops;
static unsigned families_compiled;

static const char *refuse_lines(const Backend *backend, const Lines *lines) {
  return lines_fit(lines, TURING_SHARED_BYTES) ? NULL : "it does not fit";
}

static bool compile_too(Backend *backend, const Fusion *fusion, BackendPlan *made, Error *error) {
  BlockPlan plan = plan_blocks(fusion, TURING_SHARED_BYTES);
  char *source = fused_source(fusion, &plan, error);
  char *code = source ? nvrtc_compile(source, 75, &(size_t){0}, error) : NULL;
  families_compiled |= (unsigned)(code != NULL) << fusion->lines.family;
  free(code);
  free(source);
  return error->status == STATUS_OK && staged_ops->plan_fusion(backend, fusion, made, error);
}

static void check_plan(const Lines *lines, int shared_bytes) {
  if (!lines_fit(lines, shared_bytes)) return;
  BlockPlan plan = plan_blocks(
      &(Fusion){.lines = *lines, .most_transforms = (int16_t)(lines->length % 3 ? 0 : 4)},
      shared_bytes);
  int product = 1;
  for (int pass = 0; pass < plan.fft.passes; pass++) product *= plan.fft.radices[pass];
  CHECK(product == plan.fft.span &&
            (product == core_length(lines) || product >= 2 * core_length(lines) - 1) &&
            plan.fft.radices[0] == plan.fft.held && plan.threads <= 1024 &&
            plan.shared_bytes <= shared_bytes && plan.least_blocks >= 1 &&
            plan.blocks * plan.width >= (int64_t)lines->outer * lines->inner,
        "length %d of family %d", lines->length, lines->family);
}

static void every_plan_keeps_to_the_limits(void) {
  for (int length = 4; length < 40000;
       length = length < 3000 ? length + 1 : (int)next_fast_size(length + 1)) {
    for (int kind = 0; kind < 16; kind++) {
      Lines lines = {kind & 1 ? FAMILY_REAL : FAMILY_COMPLEX, kind & 2 ? FLOAT64 : FLOAT32, 700,
                     length, .inner = kind & 4 ? 33 : 1};
      check_plan(&lines, kind & 8 ? TURING_SHARED_BYTES : 227 * 1024);
    }
  }
  CHECK(lines_fit(&(Lines){FAMILY_COMPLEX, FLOAT64, 1, 2048, .inner = 1}, TURING_SHARED_BYTES) &&
            !lines_fit(&(Lines){FAMILY_COMPLEX, FLOAT64, 1, 4096, .inner = 1}, TURING_SHARED_BYTES),
        "the limit");
}

// Records a formula, and then a trigonometric transform, a real FFT for type 0, or for a negative
// type the formula again.
static void record(Device *device, const char *text, DType precision, Shape shape, int type,
                   bool sine) {
  Error error = {0};
  FftSpec spec;
  fft_spec_make(&spec, &shape, type == 0, &error);
  Shape half = fft_spectrum_shape(&spec);
  Operand x = {.name = "x", .array = zeros(device, precision, &shape, &error)};
  Operand spectrum = {.name = "spectrum",
                      .array = zeros(device, dtype_complex(precision), &half, &error)};
  Formula *formula = formula_parse(device, NULL, text, &error);
  bind_array(formula, "x", x.array, &error);
  Recording *recording = recording_begin(device, &error);
  CALL(device, &error,
       formula_run(&call, formula) &&
           (type < 0   ? formula_run(&call, formula)
            : type > 0 ? trig_run(&call, &(TrigSpec){spec, type, sine}, sine, &x, &x)
                       : fft_run(&call, &spec, 0, &x, &spectrum) &&
                             fft_run(&call, &spec, FFT_INVERSE, &spectrum, &x)));
  CHECK(recording_finish(recording, true, &error, &error) && error.status == STATUS_OK,
        "type %d: %s", type, error.message);
  recording_release(recording);
  formula_release(formula);
  array_release(spectrum.array);
  array_release(x.array);
}

int main(void) {
  every_plan_keeps_to_the_limits();
  bool present = nvrtc_load(&(Error){0});
  if (getenv("CUFFT4J_REQUIRE_NVRTC")) CHECK(present, "no NVRTC");
  if (!present) return finish_tests() ? EXIT_FAILURE : SKIPPED;
  Device *device = open_staged_device(1);
  device->runtime = &ONE_THREAD;
  staged_ops = device->queue.backend->ops;
  static BackendOps ops;
  ops = *staged_ops;
  ops.plan_fusion = compile_too;
  ops.refuse_lines = refuse_lines;
  device->queue.backend->ops = &ops;
  const char *plain = "x = sin(x) * cos(x) + mode(0) / 3";
  record(device, plain, FLOAT64, (Shape){1, {1000}}, -1, false);
  record(device, plain, FLOAT64, (Shape){2, {20, 36}}, 0, false);
  record(device, plain, FLOAT32, (Shape){1, {21}}, 0, false);
  record(device, plain, FLOAT32, (Shape){1, {33}}, 1, false);
  record(device, plain, FLOAT64, (Shape){1, {31}}, 1, true);
  record(device, plain, FLOAT64, (Shape){1, {15}}, 2, false);
  record(device, plain, FLOAT32, (Shape){1, {16}}, 2, true);
  record(device, plain, FLOAT64, (Shape){1, {12}}, 4, true);
  record(device, "x = x[0, 1] + randn() - maxOf(x, 1)", FLOAT32, (Shape){2, {5, 34}}, 0, false);
  record(device, "x = resize(resize(x, 3, 4), 6, 12) / sum(x) + x.at(x, 1)", FLOAT64,
         (Shape){2, {6, 12}}, 0, false);
  record(device, "x.at(x) += 1", FLOAT64, (Shape){1, {99}}, 0, false);
  CHECK(families_compiled == (2U << FAMILY_TRIG_4) - 1, "families %x", families_compiled);
  device_release(device);
  return finish_tests();
}
