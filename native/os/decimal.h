// Numbers to and from text. The JVM adopts the user's locale, whose decimal mark may be a comma.
#pragma once

#include "base/numbers.h"

typedef struct {
  char text[40];
} DecimalText;

double decimal_value(const char *text);
// Enough digits to tell the number from its neighbours in that precision.
DecimalText decimal_text(double value, DType precision);
