// Plain copies and fills.
#pragma once

#include "command/access.h"

// The two do not overlap.
typedef struct {
  void *to;
  const void *from;
  int64_t bytes;
  DType dtype;
} Copy;

static inline void copy_accesses(const Copy *copy, Accesses *list) {
  add_access(list, ACCESS_READ, copy->from, copy->bytes);
  add_access(list, ACCESS_WRITE, copy->to, copy->bytes);
}

typedef struct {
  void *to;
  int byte;
  int64_t bytes;
} Fill;

static inline void fill_accesses(const Fill *fill, Accesses *list) {
  add_access(list, ACCESS_WRITE, fill->to, fill->bytes);
}
