// A fused kernel: instructions, transforms among them, that stay within the same lines. It holds no
// addresses and no bound scalars. It is compared by its bytes, so unused bytes are zero.
#pragma once

#include <stddef.h>

#include "command/access.h"
#include "command/fusion/lines.h"
#include "formula/instruction.h"

#define MAX_KERNEL_PARAMETERS 96
#define MAX_FUSED_INSTRUCTIONS 768
#define MAX_FUSED_TRANSFORMS 12
#define MAX_FUSED_SIZE (1 << 30)
#define MAX_REPLAY_BITS 48

// An array, or with a count of 0 a scalar. One that is written overlaps no other.
typedef struct {
  int32_t count;
  // If not 0, the array is private, with rows of this length. The back end then orders its elements
  // as it likes, within `room`.
  int32_t private_columns, room;
  uint8_t dtype, is_aligned_as_complex, is_read, is_written;
} KernelParameter;

// The `part` of an OP_TRANSFORM. Types 2 and 3 are each other's inverses, and count as 2.
enum { TRANSFORM_INVERSE = 1, TRANSFORM_SINE = 2 };

//   OP_LOAD, OP_STORE   parameter `number` at the element's own place, or its only element
//   OP_INDEX, OP_MODE   of `digit`
//   OP_PLACE            a whole number: `digit`, plus its argument if it has one
//   OP_GATHER           parameter `number` at such a place
//   OP_TRANSFORM        of its arguments, with no scale; `constant` is Makhoul's `first_weight`
//   OP_RESULT           `part` of a transform
typedef struct {
  Lines lines;
  int16_t parameter_count, transform_count;
  int16_t loops;  // it makes all of a run's replays, and holds what one leaves for the next
  // The most transforms that any of the recording's kernels on these lines joins by maps. They all
  // know it, so that a transform gives the same bits in whichever it lands.
  int16_t most_transforms;
  int32_t count;
  KernelParameter parameters[MAX_KERNEL_PARAMETERS];
  Instruction instructions[];
} Fusion;

static inline size_t fusion_bytes(const Fusion *fusion) {
  return offsetof(Fusion, instructions) + (size_t)fusion->count * sizeof(Instruction);
}

static inline Side transform_side(const Lines *lines, const Instruction *transform,
                                  bool of_result) {
  bool is_inverse = transform->part & TRANSFORM_INVERSE;
  return lines->family == FAMILY_REAL && is_inverse != of_result ? SIDE_SPECTRUM : SIDE_SIGNAL;
}

typedef union {
  const char *data;
  double value;
} KernelArgument;

typedef struct {
  const Fusion *fusion;
  void *plan;
  int64_t times;  // 1 unless it loops, and below 2^MAX_REPLAY_BITS
  KernelArgument arguments[MAX_KERNEL_PARAMETERS];
} FusedRun;

static inline void fused_accesses(const FusedRun *run, Accesses *list) {
  for (int i = 0; i < run->fusion->parameter_count; i++) {
    const KernelParameter *parameter = &run->fusion->parameters[i];
    int64_t bytes = parameter->room * dtype_bytes((DType)parameter->dtype);
    if (parameter->is_read) add_access(list, ACCESS_READ, run->arguments[i].data, bytes);
    if (parameter->is_written) add_access(list, ACCESS_WRITE, run->arguments[i].data, bytes);
  }
}
