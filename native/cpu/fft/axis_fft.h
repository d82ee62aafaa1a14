// A complex transform along the middle axis of [outer][length][inner].
#pragma once

#include "cpu/fft/line_fft.h"

typedef struct {
  int64_t outer, length, inner;
  int64_t from_step, to_step;  // between outer indices, in complex elements
} AxisShape;

typedef struct {
  AxisShape shape;
  ScratchSize scratch;
  // Either all lines go through the lanes at once,
  Sweep sweep;
  SweepExtent extent;
  // or each is transformed alone: by one thread, or by all in turn.
  const LineFft *line;
  ScratchSize line_scratch;
  bool thread_per_line;
} AxisFft;

bool axis_fft_make(Tables *tables, AxisShape shape, AxisFft *fft);
// `from` may equal `to` if their steps are equal.
void axis_fft_run(const AxisFft *fft, Team team, const char *from, char *to, Finish finish);
