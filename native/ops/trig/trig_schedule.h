// Breaks a cosine or sine transform into FFTs and the passes around them.
#pragma once

#include "ops/fft/fft_schedule.h"

typedef struct {
  FftSpec along;  // the shape, the axes and the norm
  int type;
  bool sine;
} TrigSpec;

// One axis of type 1, or up to three of another type.
typedef struct {
  Makhoul passes;
  Twiddles twiddles;
  FftSchedule fft;
} TrigStep;

// Steps run in turn, so they share this memory. So may the two transforms of a filter.
typedef struct {
  void *samples, *spectrum;
} TrigRoom;

typedef struct {
  Transform whole;
  TrigRoom room;
  int step_count;
  TrigStep steps[MAX_RANK];
} TrigSchedule;

bool trig_take_room(Call *call, const TrigSpec *spec, DType precision, TrigRoom *room);
// The schedule is good until the call ends, for any number of executions.
bool trig_schedule(Call *call, const TrigSpec *spec, DType precision, bool inverse, TrigRoom room,
                   TrigSchedule *schedule);
// `in` may equal `out`.
bool trig_execute(const TrigSchedule *schedule, const void *in, void *out, Error *error);
