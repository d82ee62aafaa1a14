// Mutates formulas at random. Each must be refused with a position, or run; the sanitizers watch.
// With NVRTC at hand, some of those that run are also compiled as CUDA, which takes no GPU.
//
//   formula_fuzz_test [ROUNDS]
#include <stdlib.h>
#include <string.h>

#include "harness.h"
#include "ops/formula/formula.h"
#include "ops/interpolation/table.h"
#ifdef HAVE_CUDA
#include "cuda/loader/nvrtc.h"
#include "cuda/source/formula_source.h"
#endif

#define CAPACITY 512

static const char *const SEEDS[] = {
    "let k = r*r + mode(0)\nz = z * exp(-a * k * I) / (z + c)\ns = maxOf(abs2(z))",
    "x = f[-1, 0] + f[1, 2] * r[3] - 4 * f; z = x > 0 && !(a < 1) ? sqrt(z) : pow(z, 2.5)",
    "f += randn() * rand() % index(-1); s = sum(f * f) / size(0) + argmin(f) // mean",
    "r = sum(x * f, 0) * a - minOf(im(z), 0)",
    "f = clamp(round(f), min(a, s), fma(c, 1e-3, .5)); f -= isNaN(f) + atan2(f, PI) * pow(f, c)",
    "s = s + a",
    "r.at(x * 1e300 / a) += z.at(rand() * 9 - 4, 1 / x) == 0; f.at(index(0), a) -= erf(x) * 1_0f",
    "z.at(x, 9 * randn()) += t(x, a) * I /* why */\n - u(index(1) - 1, x)",
    "r += mean(x, 0) * re(t(s, c.at(1, 0)))",
    "s = x.at(argmax(w, 0, 2, 1), 0) + Math.sin(u(0, mean(besselJ0(w), 2, 1, 0)))",
    "v += sum(gamma(w) * t(w, w), -1, 0)",
    "x /= sqrt(sum(x * x)); let q = x[0, 1] + r; r = mean(q[1, 0], 0); f.at(0, r) += maxOf(q)",
    "let g(p, q) = { let y = fft(p, 1); y *= q\n return ifft(y) }; z = g(z, c) - twice(g(x, a))",
    "f = irfft(rfft(x) * index(1)) + resize(resize(f, 2 * a, 9), size(0), 5); s = norm(m).at(0, 1)",
    "m = cross(m, vec(x, 1, m.z)); m.0 -= dot(m, dot(T, m)); T.1.y = floorMod(norm(T), a); z = k2",
    "z = tridiagonal(a, 3 + x, I, cumsum(tanh(z), 0), 1); m = cumsum(m * rand(), -1) + asinh(r)",
};
static const char *const PIECES[] = {
    "(",     ")",         "[",      "]",  ",",    "\n",    ";",        "?",
    ":",     "-",         "*",      "=",  "+=",   "let ",  "x",        "z",
    "f",     "r",         "s",      "a",  "c",    "I",     "INF",      "0",
    "1",     "9",         "e",      ".",  "sum(", "conj(", "//",       "[0,1]",
    "\xC3",  "999999999", ".at(",   "t(", "/*",   "_",     "\xCE\xB1", "\xE2\x88\x92",
    "w",     ", 2",       "m",      "T",  ".x",   ".0",    "vec(",     "fft(",
    "rfft(", "irfft(",    "twice(", "{",  "}",    "k2"};

static size_t pick(uint64_t *seed, size_t count) {
  return (size_t)((next_random(seed) + 1) / 2 * (double)count);
}

static void mutate(char *text, uint64_t *seed) {
  size_t length = strlen(text);
  size_t at = pick(seed, length + 1);
  size_t removed = (size_t)min64((int64_t)pick(seed, 3), (int64_t)(length - at));
  const char *piece = pick(seed, 4) ? PIECES[pick(seed, COUNT_OF(PIECES))] : "";
  char mutated[CAPACITY];
  (void)snprintf(mutated, sizeof mutated, "%.*s%s%s", (int)at, text, piece, text + at + removed);
  memcpy(text, mutated, sizeof mutated);
}

#ifdef HAVE_CUDA
static int compilations_left;
static const BackendOps *cpu_ops;

static bool compile_too(Backend *backend, const Program *program, BackendPlan *made, Error *error) {
  if (compilations_left > 0) {
    compilations_left--;
    size_t size = 0;
    Error failure = {0};
    char *source = formula_source(program, &failure);
    char *code = nvrtc_compile(source, 75, &size, &failure);
    CHECK(code && size > 0, "%s\n%s", failure.message, source);
    free(code);
    free(source);
  }
  return cpu_ops->plan_formula(backend, program, made, error);
}

static void compile_for_gpu_too(Device *device) {
  static BackendOps ops;
  Error error = {0};
  bool present = nvrtc_load(&error);
  if (getenv("CUFFT4J_REQUIRE_NVRTC")) CHECK(present, "%s", error.message);
  compilations_left = present ? 40 : 0;
  cpu_ops = device->queue.backend->ops;
  ops = *cpu_ops;
  ops.plan_formula = compile_too;
  device->queue.backend->ops = &ops;
}
#endif

// A table with two axes, and a stack of tables with one.
static bool bind_tables(Call *call, Scope *scope, const Array *real, const Array *pairs) {
  const AxisSpec axes[] = {{AXIS_NODES, 3, (const double[]){-1, 0, 2}},
                           {AXIS_PERIODIC, 5, (const double[]){0, 1}}};
  for (int stacked = 0; stacked < 2; stacked++) {
    Operand values = {.name = "values", .array = stacked ? real : pairs};
    Interpolator *table = table_make(call, stacked ? METHOD_MONOTONE : METHOD_CUBIC, 2 - stacked,
                                     axes + stacked, values.array->dtype, &real->shape, &values);
    if (!table) return false;
    scope_bind(call, scope, stacked ? "u" : "t",
               (Bound){true, BOUND_TABLE, &table->memory, NAN, OUTSIDE_DEFAULT, 0});
    array_release(&table->memory);
  }
  return true;
}

static bool bind_field(Call *call, Scope *scope, const char *name, const Shape *shape) {
  Array *array = array_zeros(call, FLOAT32, shape);
  Bound field = bound_to(array, 0);
  field.order = shape->rank - 2;
  bool ok = array && scope_bind(call, scope, name, field);
  array_release(array);
  return ok;
}

int main(int count, char **arguments) {
  long rounds = count > 1 ? strtol(arguments[1], NULL, 10) : 100000;
  Device *device = open_test_device(OPEN_CPU, 2);
#ifdef HAVE_CUDA
  compile_for_gpu_too(device);
#endif
  Error error = {0};
  const Shape grid = {2, {3, 5}};
  const char *const names[] = {"x", "z", "f", "r", "c", "s", "w", "v", "a"};
  Array *arrays[] = {zeros(device, FLOAT64, &grid, &error),
                     zeros(device, COMPLEX128, &grid, &error),
                     zeros(device, FLOAT32, &grid, &error),
                     zeros(device, FLOAT64, &(Shape){1, {5}}, &error),
                     zeros(device, FLOAT32, &(Shape){2, {3, 1}}, &error),
                     zeros(device, FLOAT64, &(Shape){0}, &error),
                     zeros(device, FLOAT32, &(Shape){3, {2, 3, 4}}, &error),
                     zeros(device, COMPLEX64, &(Shape){1, {3}}, &error),
                     NULL};
  device->queue.pool.max_bytes = 16 * MIB;
  Scope *scope = scope_make(device, &error);
  for (size_t i = 0; i < COUNT_OF(names); i++)
    CALL(device, &error, scope_bind(&call, scope, names[i], bound_to(arrays[i], 2)));
  CHECK(CALL(device, &error, bind_tables(&call, scope, arrays[0], arrays[1])), "%s", error.message);
  CHECK(CALL(device, &error,
             bind_field(&call, scope, "m", &(Shape){3, {3, 3, 5}}) &&
                 bind_field(&call, scope, "T", &(Shape){4, {3, 3, 3, 5}}) &&
                 scope_define(&call, scope, "let k2 = abs2(mode(0)); let twice(y) = y + y")),
        "%s", error.message);
  uint64_t seed = 1;
  long ran = 0;
  for (size_t round = 0; round < (size_t)rounds; round++) {
    char text[CAPACITY];
    (void)snprintf(text, sizeof text, "%s", SEEDS[round % COUNT_OF(SEEDS)]);
    for (size_t i = round < COUNT_OF(SEEDS) ? 0 : 1 + pick(&seed, 3); i > 0; i--)
      mutate(text, &seed);
    error_clear(&error);
    Formula *formula = formula_parse(device, scope, text, &error);
    if (formula) {
      if (round % 7 < 5)
        CALL(device, &error, formula_set_boundary(&call, formula, (Boundary)(round % 7)));
      if (round % 5 == 4 && round >= COUNT_OF(SEEDS))
        CALL(device, &error, formula_set_shape(&call, formula, grid));
      ran += CALL(device, &error, formula_run(&call, formula));
      formula_release(formula);
    }
    bool refused = error.status == STATUS_BAD_ARGUMENT && strstr(error.message, "formula line ") &&
                   round >= COUNT_OF(SEEDS);
    bool is_explained = !strstr(error.message, "one pass");
    // A length of 999999999 is no mistake.
    CHECK(error.status == STATUS_OK || error.status == STATUS_OUT_OF_MEMORY ||
              (refused && is_explained),
          "%s: %s", text, error.message);
  }
  CHECK(ran > rounds / 50, "only %ld formulas ran", ran);
  for (size_t i = 0; i < COUNT_OF(names); i++) array_release(arrays[i]);
  scope_release(scope);
  device_release(device);
  return finish_tests();
}
