#include "os/decimal.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// glibc hands out one static object for this locale, so asking for it cannot fail.
static locale_t plain_locale(void) {
  return newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

double decimal_value(const char *text) {
  locale_t plain = plain_locale();
  double value = strtod_l(text, NULL, plain);
  freelocale(plain);
  return value;
}

DecimalText decimal_text(double value, DType precision) {
  if (isnan(value)) return (DecimalText){"NaN"};
  if (isinf(value)) return value > 0 ? (DecimalText){"Infinity"} : (DecimalText){"-Infinity"};
  locale_t plain = plain_locale();
  locale_t before = uselocale(plain);
  DecimalText result;
  for (int digits = precision == FLOAT64 ? 15 : 6; digits <= 17; digits++) {
    (void)snprintf(result.text, sizeof result.text, "%.*g", digits, value);
    double read = strtod(result.text, NULL);
    if ((precision == FLOAT64 ? read : (float)read) == value) break;
  }
  uselocale(before);
  freelocale(plain);
  return result;
}
