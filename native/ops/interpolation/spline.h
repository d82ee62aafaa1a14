// The coefficients of one line of a table, for the weights in lookup.h. All in double, on the host.
#pragma once

#include "command/lookup.h"

#define SPLINE_WORK_LINES 3

int64_t spline_coefficient_count(Method method, const TableAxis *axis);

// `values` has one entry for each node; on a periodic axis the last repeats the first. `work` has
// SPLINE_WORK_LINES times as many.
void spline_coefficients(Method method, const TableAxis *axis, const double *knots,
                         const double *values, double *coefficients, double *work);
