// The contents of a recording: its nodes and their commands, and the arrays, plans and scratch that
// they need.
//
// While a tape is recording, its thread's calls get a stand-in back end, which appends their
// commands and runs none. The device's lock guards all of this.
#pragma once

#include "os/list.h"
#include "runtime/memory/pool.h"
#include "runtime/plan_cache.h"
#include "runtime/recording/replays.h"

// What a tape holds a reference to, each once and in order of first use.
typedef struct {
  List list;
  Set set;
  int64_t count_before_call;
  void (*release)(const void *item);
} Holdings;

// A node of the recording's graph: a transform, or any other single command.
typedef struct GraphNode {
  int32_t first_command, end_command;  // that carry it out plainly
  int32_t call;                        // counted from 1
  Transform transform;                 // if it has axes
  const char *why_plain;               // once the recording is finished; NULL if it is fused
  char subject[40];                    // what a formula writes
} GraphNode;

// What a recorded call has put off because it concerns the host's state. Before each batch of
// replays, all checks are made, and then all changes. Either function may be NULL.
typedef struct HostStep {
  bool (*check)(const struct HostStep *step, Error *error);
  bool (*change)(const struct HostStep *step, Backend *backend, Error *error);
  void *subject, *object;  // among the tape's arrays
  Shape shape;
} HostStep;

// See call_temporary.
typedef struct {
  DType dtype;
  int64_t count;
  int ordinal;
  Block *block;
} Temporary;

typedef struct Tape {
  Backend recorder;       // first, so that the stand-in finds its tape
  LIST_ENTRY(Tape) link;  // until it is closed
  int64_t thread;
  bool is_recording, closed;
  List commands, nodes, host_steps, temporaries;
  int64_t commands_before_call, nodes_before_call, host_steps_before_call, temporaries_before_call;
  bool is_in_transform;
  Holdings plans, arrays;
  Block *scratch;
  Replays replays;  // once it has stopped recording
} Tape;

// Those of one device.
typedef struct {
  LIST_HEAD(, Tape) recording, stopped;
  atomic_int recording_count;  // may be read without the lock
} Tapes;

void tape_start(Tapes *tapes, Tape *tape, const Backend *backend, int64_t thread,
                void (*release_array)(const void *array));
// Both may be repeated.
void tape_stop(Tapes *tapes, Tape *tape);
void tape_close(Tapes *tapes, Tape *tape, Pool *pool);
void tapes_close_all(Tapes *tapes, Pool *pool);

// The one that this thread is recording, or NULL.
Tape *tape_of_thread(const Tapes *tapes, int64_t thread);
// Returns the stand-in.
Backend *tape_start_call(Tape *tape);
void tape_leave_plain(Tape *tape, const char *reason);
// Adds to the subject of the latest node, if there is room.
void tape_add_subject(Tape *tape, const char *name);
bool tape_put_off(Tape *tape, const HostStep *step, Error *error);
// The latest one that has this subject, or NULL.
const HostStep *tape_host_step(const Tape *tape, const void *subject);
bool tape_take_host_steps(const Tape *tape, Backend *backend, Error *error);
// Takes over the call's scratch and shares its plans, or after a failure forgets all of the call.
void tape_end_call(Tape *tape, const List *plans, Block *scratch, Pool *pool, Error *error);
void tape_keep_scratch(Tape *tape, Block *block);
// A block that an earlier call has finished with, or NULL.
Block *tape_reuse_scratch(Tape *tape, int64_t bytes);

// Returns whether the item is new to them, and so is owed a reference.
bool holdings_add(Holdings *holdings, const void *item, Error *error);

static inline const void *held_item(const Holdings *holdings, int64_t index) {
  return ((const void **)holdings->list.items)[index];
}
