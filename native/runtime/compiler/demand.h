// Finds which elements anyone will read, so that the others are neither worked out nor stored.
#pragma once

#include "runtime/compiler/schedule.h"

// Sets what is `needed` of each step.
void find_needs(Schedule *schedule);

static inline Region *needed_at(const Schedule *schedule, int64_t index, int64_t horizon) {
  return &placed_at(schedule, index)->needed[horizon - index > schedule->order.count];
}

// Of a view that `writer` has written, by the steps after the span and by the user.
Region demand_for(const Schedule *schedule, Span span, const Step *writer, const View *written);
