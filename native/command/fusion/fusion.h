// A fused kernel: instructions, transforms among them, that stay within the same lines. It holds no
// addresses and no bound scalars. It is compared by its bytes, so unused bytes are zero.
#pragma once

#include <stddef.h>

#include "command/access.h"
#include "command/fusion/lines.h"
#include "command/fusion/region.h"
#include "formula/program.h"

#define MAX_KERNEL_PARAMETERS 96
#define MAX_KERNEL_INDEXINGS 32
#define MAX_FUSED_INSTRUCTIONS 768
#define MAX_FUSED_TRANSFORMS 12
#define MAX_FUSED_SIZE (1 << 30)
#define MAX_REPLAY_BITS 48

// How a kernel reaches a parameter.
typedef enum {
  REACH_SCALAR,    // a double, by value
  REACH_SINGLE,    // an array's only element
  REACH_ELEMENTS,  // each element has its place
  REACH_PER_LINE,  // likewise, and all of a line have the same
  REACH_GATHERED,
  REACH_ADDED,
  REACH_STREAM,  // a RandomState
  REACH_TABLE,   // its memory. The next two parameters are its fill value and its layout.
  REACH_LAYOUT,  // a Table, which is on the host until the launch
} Reach;

// In place of `private_columns`: it lies between the two passes of long lines.
#define BETWEEN_FACTORS (-1)

// One that is written overlaps no other.
typedef struct {
  int32_t count;  // of the kernel's elements that reach it
  // If not 0, the array is private, with rows of this length. The back end then orders its elements
  // as it likes, within `room`.
  int32_t private_columns, room;
  uint8_t reach, dtype, is_aligned_as_complex, is_read, is_written;
  // The kernel's indexings, counted from 1, that lead from an element to its place one after the
  // other. What falls outside reads as zero, and is not stored.
  uint8_t indexings[2];
  uint8_t runs_added;     // to a stream, in each replay
  Binding binding;        // of a table, or of an array that is added to
  Region loaded, stored;  // likewise, nothing falls outside these
} KernelParameter;

// The `part` of an OP_TRANSFORM. Types 2 and 3 are each other's inverses, and count as 2. The first
// of a long line's passes twists its results for the second.
enum { TRANSFORM_INVERSE = 1, TRANSFORM_SINE = 2, TRANSFORM_TWISTS = 4 };

// The `number` of an OP_REDUCE. What depends on a whole one is worked out after all elements.
enum { REDUCES_WHOLE, REDUCES_LINES };

// Elements that fall outside an instruction's `digit.frame` are not reduced or added.
//
//   OP_LOAD, OP_STORE       parameter `number`
//   OP_INDEX, OP_MODE       of `digit`
//   OP_MASK                 its argument, or zero outside `digit.frame`
//   OP_RAND                 element `digit` of site `constant` of stream `number`, `part` runs on
//   OP_PLACE                as in a program, on an axis of `digit.length`; `part` is 1 + the
//   Boundary,
//                           if one holds
//   OP_GATHER, OP_SCATTER   parameter `number` at such a place
//   OP_TABLE                `part` of parameter `number`
//   OP_REDUCE               `part` is the Reduction
//   OP_TRANSFORM            of its arguments, with no scale; `constant` is Makhoul's `first_weight`
//   OP_SHARE                shows its arguments to the other elements of the line
//   OP_RESULT               `part` of a transform, or of what is shared at `digit.frame`; or the
//   value of
//                           a reduction
typedef struct {
  Lines lines;
  Region active;  // the lines that it goes through
  int16_t parameter_count, transform_count, indexing_count;
  int16_t loops;  // it makes all of a run's replays, and holds what one leaves for the next
  // The most transforms that any of the recording's kernels on these lines joins by maps. They all
  // know it, so that a transform gives the same bits in whichever it lands.
  int16_t most_transforms;
  int16_t whole_reductions;
  int32_t count;
  KernelParameter parameters[MAX_KERNEL_PARAMETERS];
  Indexing indexings[MAX_KERNEL_INDEXINGS];
  Instruction instructions[];
} Fusion;

#define FOR_EACH_PARAMETER(parameter, fusion)                     \
  for (const KernelParameter *(parameter) = (fusion)->parameters; \
       (parameter) < (fusion)->parameters + (fusion)->parameter_count; (parameter)++)

static inline size_t fusion_bytes(const Fusion *fusion) {
  return offsetof(Fusion, instructions) + (size_t)fusion->count * sizeof(Instruction);
}

// NULL for number 0.
static inline const Indexing *fusion_indexing(const Fusion *fusion, int number) {
  return number ? &fusion->indexings[number - 1] : NULL;
}

static inline int64_t active_lines(const Fusion *fusion) {
  int64_t lines = (int64_t)fusion->lines.outer * fusion->lines.inner;
  FOR_EACH_RANGE(range, &fusion->active) lines = lines / range->length * range->count;
  return lines;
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
  FOR_EACH_PARAMETER(parameter, run->fusion) {
    const char *data = run->arguments[parameter - run->fusion->parameters].data;
    const int64_t bytes = parameter->room * dtype_bytes((DType)parameter->dtype);
    const bool is_partial =
        parameter->indexings[0] || parameter->stored.count || run->fusion->active.count;
    if (parameter->is_read || (parameter->is_written && is_partial))
      add_access(list, ACCESS_READ, data, bytes);
    if (parameter->is_written) add_access(list, ACCESS_WRITE, data, bytes);
  }
}
