// A graph's steps in their order, and room for one kernel at a time.
#pragma once

#include "runtime/compiler/grouping.h"

typedef struct {
  Graph graph;
  List order;
  Fusion *fusion;
  Command kernel;
} Schedule;

// Steps `first` to `end` of the order, which goes on into the next replay. No user looks before
// step `horizon`.
typedef struct {
  int64_t first, end, horizon;
} Span;

static inline Placed *placed_at(const Schedule *schedule, int64_t index) {
  return LIST_AT(schedule->order, Placed, index % schedule->order.count);
}

static inline Span group_at(const Schedule *schedule, int64_t first) {
  Span span = {first, first + 1, schedule->order.count};
  while (!placed_at(schedule, span.end)->starts_group) span.end++;
  return span;
}

#define FOR_EACH_GROUP(group, schedule)                                             \
  for (Span group = group_at(schedule, 0); (group).first < (schedule)->order.count; \
       (group) = group_at(schedule, (group).end))
