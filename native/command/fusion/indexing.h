// How the elements that a kernel goes through reach those of an array. It serves for broadcasts,
// neighbours, pads, crops and rolls. It is compared by its bytes, so unused bytes are zero.
#pragma once

#include "base/boundary.h"
#include "base/shape.h"

// Each of `length` indices is shifted, and passed through the boundary rule for `own_length`.
typedef struct {
  int32_t length, own_length, shift, step;
} IndexAxis;

// With no axes, each element has its own place. No step is negative.
typedef struct {
  int32_t rank, boundary;
  int32_t first;  // is added to an element's number
  IndexAxis axes[MAX_RANK];
} Indexing;

// Axes come outermost first.
void indexing_add(Indexing *indexing, int64_t length, int64_t own_length, int64_t shift,
                  int64_t step);
// Gives equal indexings equal bytes. Returns the offset from which the places now count.
int64_t indexing_simplify(Indexing *indexing);
// Keeps one of so many equal parts of `elements`, and returns the offset as above.
int64_t indexing_take_part(Indexing *indexing, int64_t elements, int part, int parts);
// Whether the parts would each have an array of their own.
bool indexing_parts_evenly(const Indexing *indexing, int parts);

bool indexing_has_outside(const Indexing *indexing);

// These are for one that has axes.
int64_t indexing_elements(const Indexing *indexing);
int64_t indexing_reach(const Indexing *indexing);
bool indexing_broadcasts(const Indexing *indexing);
// A frame meets each element of a dense array exactly once, as a roll or a pad with zeros does.
bool indexing_is_frame(const Indexing *indexing);

// Whether each element of [outer][length][inner] reaches one of its own line, or nothing.
bool indexing_keeps_to_lines(const Indexing *indexing, int64_t length, int64_t inner);

// For a crop or a roll of `elements`, from `offset` on in an array of `count`: the frame that leads
// from that array's elements to the result's.
bool indexing_invert(const Indexing *indexing, int64_t elements, int64_t offset, int64_t count,
                     Indexing *frame);
