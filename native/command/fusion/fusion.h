// A fused kernel: real operations, loads, stores and transforms within the same lines, each after
// its arguments. It holds no addresses and no bound scalars. It is compared by its bytes, so unused
// bytes are zero.
#pragma once

#include "command/access.h"
#include "command/fusion/lines.h"
#include "formula/program.h"

#define MAX_FUSED_WORDS 96
#define MAX_FUSED_NODES 768
#define MAX_FUSED_TRANSFORMS 12
#define MAX_FUSED_SIZE (1 << 30)
#define MAX_REPLAY_BITS 48
#define NODE_ARGUMENTS 3

// A node is one of FORMULA_OPERATIONS, or OP_CONSTANT, or:
//   OP_LOAD    `part` of a word: at the element's own place, or at the offset in its argument
//   OP_STORE   its arguments, at the element's own place
//   OP_MODE    the signed frequency of its argument, for `digit.length`
enum {
  NODE_SCALAR = OP_TO_DEGREES + 1,  // a word's value
  NODE_CAST,
  NODE_DIGIT,      // adds to its argument, if it has one
  NODE_TRANSFORM,  // of its arguments, with no scale; `constant` weighs the constant term as in
                   // Makhoul
  NODE_RESULT,     // `part` of a transform
};

// (first + element) / divisor % length * step
typedef struct {
  int32_t first, divisor, length, step;
} Digit;

typedef struct {
  double constant;
  Digit digit;
  int16_t op, word;
  int16_t arguments[NODE_ARGUMENTS];
  uint8_t precision, side, part;
  // Of a transform. Types 2 and 3 are each other's inverses, and count as 2.
  uint8_t inverse : 1, sine : 1;
  // The transforms that come before it.
  uint8_t phase;
  // It is cheaper to work out in each phase that needs it than to hold, and so has no phase.
  uint8_t is_recomputed;
} FusedNode;

static inline bool node_loads_densely(const FusedNode *node) {
  return node->op == OP_LOAD && node->side != SIDE_UNIFORM && node->arguments[0] == NO_VALUE;
}

// An array, or with a count of 0 a scalar. One that is written overlaps no other.
typedef struct {
  int32_t count;
  int32_t tiled_columns;  // 0 unless it lies in tiles; `count` then includes their padding
  uint8_t dtype, is_aligned_as_complex, is_read, is_written;
} FusedWord;

typedef struct {
  Lines lines;
  int16_t word_count, node_count, transform_count;
  uint8_t loops;  // it makes all of a run's replays, and holds what one leaves for the next
  // Some kernel of the recording holds many such lines at once. All kernels with these lines share
  // this, so that a transform gives the same bits in whichever it lands.
  uint8_t is_crowded;
  FusedWord words[MAX_FUSED_WORDS];
  FusedNode nodes[];
} Fusion;

static inline size_t fusion_bytes(const Fusion *fusion) {
  return offsetof(Fusion, nodes) + (size_t)fusion->node_count * sizeof(FusedNode);
}

#define FOR_EACH_NODE(at, fusion)                              \
  for (__typeof__ (&(fusion)->nodes[0])(at) = (fusion)->nodes; \
       (at) < (fusion)->nodes + (fusion)->node_count; (at)++)
#define FOR_EACH_ARGUMENT(k, node) \
  for (int(k) = 0; (k) < NODE_ARGUMENTS && (node)->arguments[k] != NO_VALUE; (k)++)

typedef union {
  const char *data;
  double value;
} FusedArgument;

typedef struct {
  const Fusion *fusion;
  void *plan;
  int64_t times;   // 1 unless it loops, and below 2^MAX_REPLAY_BITS
  bool backwards;  // takes the last lines first, which the kernel before has left in the cache
  FusedArgument arguments[MAX_FUSED_WORDS];
} FusedRun;

static inline void fused_accesses(const FusedRun *run, Accesses *list) {
  for (int i = 0; i < run->fusion->word_count; i++) {
    const FusedWord *word = &run->fusion->words[i];
    int64_t bytes = word->count * dtype_bytes((DType)word->dtype);
    if (word->is_read) add_access(list, ACCESS_READ, run->arguments[i].data, bytes);
    if (word->is_written) add_access(list, ACCESS_WRITE, run->arguments[i].data, bytes);
  }
}
