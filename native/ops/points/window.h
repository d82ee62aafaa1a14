// The weights that a point gives to the cells around it, as the polynomials of point_grid.h.
#pragma once

#include "command/points/point_grid.h"

#define MAX_SPLINE_ORDER 8
#define LEAST_TOLERANCE 1e-12
#define GREATEST_TOLERANCE 0.1

typedef struct {
  int width, terms;
  double coefficients[MAX_WINDOW_TERMS][WINDOW_ROW];
} Window;

// The centred B-spline.
Window spline_window(int order);
// The narrowest Kaiser-Bessel window that meets the tolerance on a grid twice as fine as its modes.
Window kaiser_window(double tolerance, int rank);
// Undoes that window's damping of the frequencies 0..count-1 on a grid of this length.
void kaiser_corrections(int width, int64_t length, int64_t count, double *factors);
// The derivative by the point's position, in cells.
Window window_slope(const Window *window);
