#include "ops/interpolation/axis.h"

#include <inttypes.h>
#include <math.h>

#include "base/shape.h"
#include "os/decimal.h"

// NULL if this node is in order, given that those before it are.
static const char *fault_of(const double *nodes, int64_t i) {
  if (!isfinite(nodes[i])) return "not finite";
  if (i > 0 && nodes[i] == nodes[i - 1]) return "repeated";
  if (i > 0 && (nodes[i] > nodes[i - 1]) != (nodes[1] > nodes[0])) return "unsorted";
  return isfinite(nodes[i] - nodes[0]) ? NULL : "more than 1.8e308 from the first";
}

static bool check_nodes(const double *nodes, int64_t count, Error *error) {
  for (int64_t i = 0; i < count; i++) {
    const char *fault = fault_of(nodes, i);
    if (!fault) continue;
    return REFUSE(error,
                  "nodes[%" PRId64
                  "] is %s: needed finite nodes that rise or fall strictly, given %s%s%s",
                  i, fault, decimal_text(nodes[i], FLOAT64).text, i ? " after " : "",
                  i ? decimal_text(nodes[i - 1], FLOAT64).text : "");
  }
  return true;
}

static bool is_spacing(double difference) {
  return difference != 0 && isfinite(difference);
}

double axis_span(const AxisSpec *axis) {
  if (axis->kind == AXIS_PERIODIC) return axis->numbers[1];
  return axis->numbers[axis->kind == AXIS_NODES ? axis->samples - 1 : 1] - axis->numbers[0];
}

bool axis_check(const AxisSpec *axis, Error *error) {
  if (axis->samples < 2 || axis->samples > MAX_ELEMENTS) {
    return REFUSE(error, "%s: needed at least 2 and at most 2^48, given %" PRId64,
                  axis->kind == AXIS_NODES ? "nodes" : "samples", axis->samples);
  }
  if (axis->kind == AXIS_NODES) return check_nodes(axis->numbers, axis->samples, error);
  double a = axis->numbers[0];
  double b = axis->numbers[1];
  bool periodic = axis->kind == AXIS_PERIODIC;
  return (periodic ? is_spacing((a + b) - a) && is_spacing(b / (double)axis->samples)
                   : is_spacing((b - a) / (double)(axis->samples - 1))) ||
         REFUSE(error, "%s, given %s and %s",
                periodic ? "start, period: needed finite numbers and a period other than 0"
                         : "first, last: needed finite numbers that differ",
                decimal_text(a, FLOAT64).text, decimal_text(b, FLOAT64).text);
}
