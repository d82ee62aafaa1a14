#include "runtime/recording/tape.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/memory/footprint.h"

#define MAX_COMMANDS 100000

bool holdings_add(Holdings *holdings, const void *item, Error *error) {
  if (set_find(&holdings->set, item) || !set_add(&holdings->set, item, error)) return false;
  if (list_append(&holdings->list, &item, sizeof item, error)) return true;
  set_remove(&holdings->set, item);
  return false;
}

static void keep_only(Holdings *holdings, int64_t count) {
  while (holdings->list.count > count) {
    const void *item = held_item(holdings, --holdings->list.count);
    set_remove(&holdings->set, item);
    holdings->release(item);
  }
}

static void keep_temporaries(Tape *tape, int64_t count, Pool *pool) {
  while (tape->temporaries.count > count)
    pool_give(pool, LIST_AT(tape->temporaries, Temporary, --tape->temporaries.count)->block);
}

static void release_plan(const void *plan) {
  plan_release((Plan *)plan);
}

static GraphNode *latest_node(const Tape *tape) {
  return (GraphNode *)tape->nodes.items + tape->nodes.count - 1;
}

static bool append_node(Tape *tape, const Transform *transform, Error *error) {
  int32_t call = (tape->nodes.count ? latest_node(tape)->call : 0) +
                 (tape->nodes.count == tape->nodes_before_call);
  GraphNode node = {(int32_t)tape->commands.count, (int32_t)tape->commands.count, call, *transform,
                    .subject = ""};
  return list_append(&tape->nodes, &node, sizeof node, error);
}

// The FFTs within a cosine transform are only its commands.
static bool append_transform(Backend *recorder, const Transform *transform, SubmitTransform submit,
                             const void *schedule, Error *error) {
  Tape *tape = (Tape *)recorder;
  if (tape->is_in_transform) return submit(schedule, transform, error);
  tape->is_in_transform = true;
  bool ok = append_node(tape, transform, error) && submit(schedule, transform, error);
  tape->is_in_transform = false;
  return ok;
}

void tape_add_subject(Tape *tape, const char *name) {
  char *subject = latest_node(tape)->subject;
  size_t used = strlen(subject);
  if (used + strlen(name) + 2 < sizeof latest_node(tape)->subject)
    (void)snprintf(subject + used, strlen(name) + 3, "%s%s", used ? ", " : "", name);
}

void tape_leave_plain(Tape *tape, const char *reason) {
  FOR_EACH_ITEM(GraphNode, node, tape->nodes) node->why_plain = reason;
}

static bool append_command(Backend *recorder, const Command *command, Error *error) {
  Tape *tape = (Tape *)recorder;
  if (tape->commands.count == MAX_COMMANDS) {
    return REFUSE(error,
                  "a recording holds at most %d commands; record one step and run it many times",
                  MAX_COMMANDS);
  }
  if ((!tape->is_in_transform && !append_node(tape, &(Transform){0}, error)) ||
      !list_append(&tape->commands, command, sizeof *command, error))
    return false;
  latest_node(tape)->end_command++;
  return true;
}

bool tape_put_off(Tape *tape, const HostStep *step, Error *error) {
  return list_append(&tape->host_steps, step, sizeof *step, error);
}

const HostStep *tape_host_step(const Tape *tape, const void *subject) {
  const HostStep *steps = tape->host_steps.items;
  for (int64_t i = tape->host_steps.count - 1; i >= 0; i--) {
    if (steps[i].subject == subject) return &steps[i];
  }
  return NULL;
}

bool tape_take_host_steps(const Tape *tape, Backend *backend, Error *error) {
  FOR_EACH_ITEM(const HostStep, step, tape->host_steps) {
    if (step->check && !step->check(step, error)) return false;
  }
  FOR_EACH_ITEM(const HostStep, step, tape->host_steps) {
    if (step->change && !step->change(step, backend, error)) return false;
  }
  return true;
}

static const BackendOps RECORDER_OPS = {.run = append_command, .record = append_transform};

void tape_start(Tapes *tapes, Tape *tape, const Backend *backend, int64_t thread,
                void (*release_array)(const void *array)) {
  *tape = (Tape){.recorder = *backend,
                 .thread = thread,
                 .is_recording = true,
                 .plans = {.set.compare = compare_addresses, .release = release_plan},
                 .arrays = {.set.compare = compare_addresses, .release = release_array}};
  tape->recorder.ops = &RECORDER_OPS;
  LIST_INSERT_HEAD(&tapes->recording, tape, link);
  tapes->recording_count++;
}

static int64_t commands_bytes(const Tape *tape) {
  return tape->commands.capacity * (int64_t)sizeof(Command) +
         tape->nodes.capacity * (int64_t)sizeof(GraphNode) +
         tape->host_steps.capacity * (int64_t)sizeof(HostStep);
}

void tape_stop(Tapes *tapes, Tape *tape) {
  if (!tape->is_recording) return;
  tape->is_recording = false;
  tapes->recording_count--;
  LIST_REMOVE(tape, link);
  LIST_INSERT_HEAD(&tapes->stopped, tape, link);
  tape->replays.once = (Sequence){.commands = tape->commands.items, .count = tape->commands.count};
  footprint_add(&object_footprint, commands_bytes(tape));
}

void tape_close(Tapes *tapes, Tape *tape, Pool *pool) {
  if (tape->closed) return;
  tape_stop(tapes, tape);
  LIST_REMOVE(tape, link);
  tape->closed = true;
  replays_free(&tape->replays, pool->backend);
  keep_only(&tape->plans, 0);
  pool_give_all(pool, tape->scratch);
  keep_temporaries(tape, 0, pool);
  keep_only(&tape->arrays, 0);
  free(tape->arrays.list.items);
  free(tape->plans.list.items);
  free(tape->commands.items);
  free(tape->nodes.items);
  free(tape->host_steps.items);
  free(tape->temporaries.items);
  footprint_remove(&object_footprint, commands_bytes(tape));
}

void tapes_close_all(Tapes *tapes, Pool *pool) {
  while (!LIST_EMPTY(&tapes->recording)) tape_stop(tapes, LIST_FIRST(&tapes->recording));
  while (!LIST_EMPTY(&tapes->stopped)) tape_close(tapes, LIST_FIRST(&tapes->stopped), pool);
}

Tape *tape_of_thread(const Tapes *tapes, int64_t thread) {
  Tape *tape = LIST_FIRST(&tapes->recording);
  while (tape && tape->thread != thread) tape = LIST_NEXT(tape, link);
  return tape;
}

Backend *tape_start_call(Tape *tape) {
  tape->commands_before_call = tape->commands.count;
  tape->nodes_before_call = tape->nodes.count;
  tape->host_steps_before_call = tape->host_steps.count;
  tape->temporaries_before_call = tape->temporaries.count;
  tape->plans.count_before_call = tape->plans.list.count;
  tape->arrays.count_before_call = tape->arrays.list.count;
  return &tape->recorder;
}

void tape_keep_scratch(Tape *tape, Block *block) {
  block->in_recording = true;
  block->next_of_owner = tape->scratch;
  tape->scratch = block;
}

void tape_end_call(Tape *tape, const List *plans, Block *scratch, Pool *pool, Error *error) {
  FOR_EACH_ITEM(Plan *, plan, *plans) {
    if (holdings_add(&tape->plans, *plan, error)) (*plan)->references++;
  }
  bool refused = error->status != STATUS_OK;
  if (refused) {
    tape->commands.count = tape->commands_before_call;
    tape->nodes.count = tape->nodes_before_call;
    tape->host_steps.count = tape->host_steps_before_call;
    keep_temporaries(tape, tape->temporaries_before_call, pool);
    keep_only(&tape->plans, tape->plans.count_before_call);
    keep_only(&tape->arrays, tape->arrays.count_before_call);
  }
  while (scratch) {
    Block *block = scratch;
    scratch = block->next_of_owner;
    if (refused && !block->in_recording) {
      pool_give(pool, block);
    } else {
      tape_keep_scratch(tape, block);
    }
  }
}

Block *tape_reuse_scratch(Tape *tape, int64_t bytes) {
  Block **best = NULL;
  for (Block **link = &tape->scratch; *link; link = &(*link)->next_of_owner) {
    if ((*link)->bytes >= bytes && (!best || (*link)->bytes < (*best)->bytes)) best = link;
  }
  if (!best) return NULL;
  Block *block = *best;
  *best = block->next_of_owner;
  return block;
}
