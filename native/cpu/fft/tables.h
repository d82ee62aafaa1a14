// The memory and the roots of unity from which CPU plans are built.
#pragma once

#include "base/element.h"
#include "base/error.h"
#include "cpu/kernels/kernels.h"

// Owns every part of one plan, so that the parts need no destructors.
typedef struct {
  DType precision;
  const Kernels *kernels;
  int64_t bytes;
  void *last;  // each allocation starts with a pointer to the one before
  Error *error;
} Tables;

// Aligned for any vector.
void *tables_allocate(Tables *tables, int64_t bytes);
void *tables_allocate_complex(Tables *tables, int64_t count);
void tables_free(Tables *tables);

// exp(-2 pi i k / n), correctly rounded in nearly every case, as the product of two long doubles
// from tables of about sqrt(n) entries.
typedef struct {
  int shift;
  long double *low, *high;
  unsigned precision_before;
} Roots;

bool roots_open(Roots *roots, int64_t n, Error *error);
void roots_close(Roots *roots);
// k is in 0..n-1.
Element roots_at(const Roots *roots, int64_t k);

// For a length whose prime factors are at most MAX_RADIX.
const Radices *radices_make(Tables *tables, int64_t length);
