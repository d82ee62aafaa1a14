#include "fused_transform.h"

#include <string.h>

static bool is_sine(const Instruction *transform) {
  return transform->part & TRANSFORM_SINE;
}

static bool is_inverse(const Instruction *transform) {
  return transform->part & TRANSFORM_INVERSE;
}

// Of pi times a ratio. The numerator is exact, so whole turns leave it exactly.
static double wave(bool sine, double numerator, double denominator) {
  return (sine ? sin : cos)(PI * (remainder(numerator, 2 * denominator) / denominator));
}

// What input j gives to output k.
static double trig_weight(Family family, const Instruction *node, double n, double j, double k) {
  double constant_term = is_sine(node) ? n - 1 : 0;
  if (family == FAMILY_SINE_1) return 2 * wave(true, (j + 1) * (k + 1), n + 1);
  if (family == FAMILY_COSINE_1)
    return (j == 0 || j == n - 1 ? node->constant : 2) /
           (k == 0 || k == n - 1 ? node->constant : 1) * wave(false, j * k, n - 1);
  if (family == FAMILY_TRIG_4) return 2 * wave(is_sine(node), (j + 0.5) * (k + 0.5), n);
  if (is_inverse(node))
    return (j == constant_term ? node->constant : 2) *
           wave(is_sine(node), (j + is_sine(node)) * (k + 0.5), n);
  return 2 / (k == constant_term ? node->constant : 1) *
         wave(is_sine(node), (j + 0.5) * (k + is_sine(node)), n);
}

static double complex weight(const Lines *lines, const Instruction *node, int j, int k) {
  int n = lines->length;
  if (lines->family > FAMILY_REAL) return trig_weight(lines->family, node, n, j, k);
  bool has_mirror = lines->family == FAMILY_REAL && is_inverse(node) && j > 0 && 2 * j < n;
  return (1 + has_mirror) * cexp((is_inverse(node) ? 2 : -2) * PI * I * (j * k % n) / n);
}

static void along_lines(const Lines *lines, const Instruction *node, const double complex *in,
                        double complex *out) {
  bool from_spectrum = lines->family == FAMILY_REAL && is_inverse(node);
  int inputs = side_length(lines, from_spectrum ? SIDE_SPECTRUM : SIDE_SIGNAL);
  int outputs = side_length(lines, transform_side(lines, node, true));
  for (int k = 0; k < outputs; k++) {
    for (int j = 0; j < inputs; j++) {
      double complex factor = weight(lines, node, j, k);
      bool is_real = from_spectrum && (j == 0 || 2 * j == lines->length);
      for (int64_t outer = 0; outer < lines->outer; outer++) {
        for (int64_t inner = 0; inner < lines->inner; inner++) {
          double complex from = in[(outer * inputs + j) * lines->inner + inner];
          double complex *to = &out[(outer * outputs + k) * lines->inner + inner];
          *to = (j ? *to : 0) + factor * (is_real ? creal(from) : from);
        }
      }
    }
  }
}

static void twist(const Lines *lines, const Instruction *node, double complex *values) {
  const Lines whole = {FAMILY_COMPLEX, .length = lines->length * lines->partner};
  for (int64_t i = 0; i < side_size(lines, SIDE_SIGNAL); i++)
    values[i] *= weight(&whole, node, (int)(i / lines->inner % lines->length),
                        (int)(i % lines->inner / (lines->inner / lines->partner)));
}

void transform_by_sums(const Lines *lines, const Instruction *node, double complex *in,
                       double complex *out) {
  const Lines rows = {lines->family, .outer = lines->outer * (int)max64(lines->rows, 1),
                      lines->length, lines->inner};
  const Side side = lines->family == FAMILY_REAL ? SIDE_SPECTRUM : SIDE_SIGNAL;
  const Lines columns = {FAMILY_COMPLEX, .outer = lines->outer, lines->rows,
                         side_length(&rows, side)};
  const size_t bytes = (size_t)side_size(lines, side) * sizeof *in;
  along_lines(lines->goes_down && is_inverse(node) ? &columns : &rows, node, in, out);
  if (node->part & TRANSFORM_TWISTS) twist(lines, node, out);
  if (lines->goes_down)
    along_lines(is_inverse(node) ? &rows : &columns, node, memcpy(in, out, bytes), out);
}
