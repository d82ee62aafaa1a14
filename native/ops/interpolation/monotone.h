// The slopes of SciPy's PchipInterpolator. A value that is not finite splits the line in two.
#pragma once

#include "command/lookup.h"

// In the form in which a table stores it.
double monotone_slope(const TableAxis *axis, const double *knots, const double *values,
                      int64_t node);
