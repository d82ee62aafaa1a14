// An argument that holds numbers: a device array or host data.
#pragma once

#include "core/array.h"
#include "core/host.h"

typedef struct {
  const char *name;
  Array *array;  // NULL for host data
  HostData host;
  int64_t bytes;  // of the dense form; set by operand_check
} Operand;

static inline DType operand_precision(const Operand *operand) {
  return operand->array ? dtype_real(operand->array->dtype) : operand->host.precision;
}

// Checks that the operand can stand for a dense array of this type and shape.
bool operand_check(const Call *call, Operand *operand, DType dtype, const Shape *shape);

typedef enum { OVERLAP_NONE, OVERLAP_EXACT, OVERLAP_PARTIAL } Overlap;

// For checked operands. It is judged by memory; rows of nested data are the caller's to compare.
Overlap operand_overlap(const Operand *a, const Operand *b);

// Refuses an output that overlaps itself, or the input unless it is the input and `in_place`.
bool operand_check_overlap(const Operand *in, const Operand *out, bool in_place, Error *error);
