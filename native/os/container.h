// The memory limit of a container or batch job: Linux's control groups, in versions 1 and 2.
#pragma once

#include "base/numbers.h"

typedef struct {
  int64_t limit;  // INT64_MAX if there is none
  int version;
  char folder[1024];  // of the group that sets the limit
} Container;

// `root` stands before each path, and is "" except in tests.
Container container_find(const char *root);
// What all its processes use, less the file cache, which the kernel would give up.
int64_t container_used_bytes(const Container *container);
