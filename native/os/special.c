#include "os/special.h"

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
