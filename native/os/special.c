#include "os/special.h"

#ifdef _WIN32
#undef __STRICT_ANSI__  // which hides j0 and j1
#endif
#include <math.h>

double log_gamma(double x) {
#ifdef _WIN32
  return lgamma(x);
#else
  int sign;
  return lgamma_r(x, &sign);
#endif
}

double system_j0(double x) {
  return j0(x);
}

double system_j1(double x) {
  return j1(x);
}
