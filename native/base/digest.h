// A hash of 128 bits, against accidents and not against attackers.
#pragma once

#include <stddef.h>

#include "base/numbers.h"

// It starts as zeros.
typedef struct {
  uint64_t words[2];
} Digest;

void digest_add(Digest *digest, const void *bytes, size_t size);
void digest_add_text(Digest *digest, const char *text);
