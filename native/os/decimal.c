#include "os/decimal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "os/system.h"

double decimal_value(const char *text) {
  void *before = system_enter_plain_locale();
  double value = strtod(text, NULL);
  system_leave_plain_locale(before);
  return value;
}

DecimalText decimal_text(double value, DType precision) {
  if (isnan(value)) return (DecimalText){"NaN"};
  if (isinf(value)) return value > 0 ? (DecimalText){"Infinity"} : (DecimalText){"-Infinity"};
  void *before = system_enter_plain_locale();
  DecimalText result;
  for (int digits = precision == FLOAT64 ? 15 : 6; digits <= 17; digits++) {
    (void)snprintf(result.text, sizeof result.text, "%.*g", digits, value);
    double read = strtod(result.text, NULL);
    if ((precision == FLOAT64 ? read : (float)read) == value) break;
  }
  system_leave_plain_locale(before);
  return result;
}
