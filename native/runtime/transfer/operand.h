// An argument that holds numbers: a device array or host data.
#pragma once

#include "runtime/array.h"
#include "runtime/transfer/host.h"

typedef struct {
  const char *name;
  const Array *array;  // NULL for host data
  HostData host;
  int64_t bytes;  // of the dense form; set by operand_check
} Operand;

static inline DType operand_precision(const Operand *operand) {
  return operand->array ? dtype_real(operand->array->dtype) : operand->host.precision;
}

// Whether real data will start on a complex element's boundary in device memory.
static inline bool operand_is_aligned(const Operand *operand) {
  return !operand->array ||
         (intptr_t)operand->array->data % dtype_bytes(dtype_complex(operand->array->dtype)) == 0;
}

// The shape that real data has by its own layout. A length may be 0.
Shape operand_own_shape(const Operand *operand);

// Checks that the operand can stand for a dense array of this type and shape.
bool operand_check(const Call *call, Operand *operand, DType dtype, const Shape *shape);

typedef enum { OVERLAP_NONE, OVERLAP_EXACT, OVERLAP_PARTIAL } Overlap;

// For checked operands. It is judged by memory; rows of nested data are the caller's to compare.
Overlap operand_overlap(const Operand *a, const Operand *b);

// Refuses an output that overlaps itself, or the input unless it is the input and `in_place`.
bool operand_check_overlap(const Operand *in, const Operand *out, bool in_place, Error *error);
