// A recording as the compiler sees it: passes along one axis, pointwise work, and all else.
#pragma once

#include "runtime/recording/tape.h"

// Memory that a step reads or writes. A dense region has an element for each of the step's own.
typedef struct {
  const char *first;
  int64_t count;
  DType dtype;
  bool is_dense, is_written;
  int tiled_columns;  // or 0
} Region;

typedef struct {
  int count;
  Region items[2 * MAX_FORMULA_NAMES];  // reads come before writes
} Regions;

typedef enum { STEP_PLAIN, STEP_POINTWISE, STEP_PASS } StepKind;

typedef struct {
  StepKind kind;
  int32_t unit;
  int32_t part;  // of a unit that is split along its first axes
  bool opens;    // no earlier step belongs to this unit or a later one
  Lines lines;
  const Command *command;  // the unit's first
  DType copied;            // the type of a copy's elements
  // Of a pass.
  const WholeTransform *whole;
  Region in, out;
  double scale;
  bool scales_input;
  bool consumes;  // it leaves its input undefined
} Step;

static inline int64_t region_room(const Region *region) {
  return region->tiled_columns ? region->count / region->tiled_columns *
                                     tiled_pitch(region->dtype, (unsigned)region->tiled_columns)
                               : region->count;
}

static inline int64_t region_bytes(const Region *region) {
  return region_room(region) * dtype_bytes(region->dtype);
}

static inline bool region_meets(const Region *region, const char *first, int64_t bytes) {
  return region->first < first + bytes && first < region->first + region_bytes(region);
}

static inline bool regions_overlap(const Region *a, const Region *b) {
  return region_meets(a, b->first, region_bytes(b));
}

static inline bool region_lies_in(const Region *region, const char *first, int64_t bytes) {
  return region->first >= first && region->first + region_bytes(region) <= first + bytes;
}

static inline bool regions_are_same(const Region *a, const Region *b) {
  return a->first == b->first && a->count == b->count && a->dtype == b->dtype &&
         a->is_dense == b->is_dense && a->tiled_columns == b->tiled_columns;
}

// Why a command is not pointwise, or NULL.
const char *why_not_pointwise(const Command *command);
// The elements of a pointwise command.
int64_t pointwise_size(const Command *command, DType copied);

// These are for a pointwise step. A remap's and a copy's `name` is 0 for the source and 1 for the
// target.
Region pointwise_region(const Step *step, int name, bool is_written);
// No fewer than its nodes and its words.
int pointwise_nodes(const Command *command);
int pointwise_words(const Command *command);

// For any but a plain step.
void step_regions(const Step *step, Regions *regions);
