#include "runtime/compiler/compiler.h"

#include <stdlib.h>

#include "os/memory.h"
#include "runtime/compiler/demand.h"
#include "runtime/compiler/graph/graph_build.h"
#include "runtime/compiler/graph/steps.h"
#include "runtime/compiler/kernel_set.h"
#include "runtime/compiler/misfits.h"
#include "runtime/compiler/pricing.h"

// These bound the time that compiling takes.
#define MAX_VERTICES 2048
#define MAX_ROUNDS 32

typedef struct {
  Schedule schedule;
  KernelSet kernels;
  List commands, launches;
  Error *error;
} Compiler;

static bool add_plain(Compiler *compiler, const GraphNode *node) {
  const Command *commands = compiler->schedule.graph.tape->commands.items;
  bool ok = true;
  for (int32_t i = node->first_command; ok && i < node->end_command; i++)
    ok = list_append(&compiler->commands, &commands[i], sizeof *commands, compiler->error);
  return ok;
}

// False with no error if the kernel would be one too many.
static bool add_group(Compiler *compiler, Span group, int most_kernels) {
  Schedule *schedule = &compiler->schedule;
  const Step *first = placed_at(schedule, group.first)->step;
  // A lone map has stayed a step so far, since it may yet join the next replay's first kernel.
  const bool is_lone_map = is_interchangeable(first->vertex) && group.end == group.first + 1;
  if (is_lone_map && first->kind == STEP_MAP) first->vertex->node->why_plain = IS_ALONE;
  if (is_lone_map || first->kind == STEP_PLAIN) return add_plain(compiler, first->vertex->node);
  if (!lower_steps(schedule, group)) return false;
  schedule->kernel.fused.fusion =
      kernel_set_add(&compiler->kernels, schedule->fusion, most_kernels, compiler->error);
  return schedule->kernel.fused.fusion &&
         list_append(&compiler->commands, &schedule->kernel, sizeof(Command), compiler->error);
}

// Returns false if it has had to make some nodes plain.
static bool add_replay(Compiler *compiler) {
  Schedule *schedule = &compiler->schedule;
  bool fits = true;
  kernel_set_keep_only(&compiler->kernels, 0);
  compiler->commands.count = compiler->launches.count = 0;
  FOR_EACH_GROUP(group, schedule) {
    int32_t command = (int32_t)compiler->commands.count;
    fits = fits && add_group(compiler, group, MAX_KERNELS);
    for (int64_t i = group.first; i < group.end; i++) {
      GraphNode *node = placed_at(schedule, i)->step->vertex->node;
      if (!fits && !node->why_plain)
        node->why_plain = "the recording has too many different kernels";
      list_append(&compiler->launches, &(Launch){command, node}, sizeof(Launch), compiler->error);
    }
  }
  return fits;
}

// Each round leaves more nodes plain or unframed than the one before.
static bool compile_replay(Compiler *compiler) {
  Schedule *schedule = &compiler->schedule;
  for (int round = 0; round < MAX_ROUNDS; round++) {
    if (!graph_build(&schedule->graph)) return false;
    if (refuse_unfit_steps(&schedule->graph)) continue;
    if (!group_steps(&schedule->graph, &schedule->order)) return false;
    find_needs(schedule);
    split_costly_ends(schedule);
    if (refuse_stranded_maps(schedule)) continue;
    if (!refuse_costly_kernels(schedule) && add_replay(compiler)) return true;
  }
  return FAIL(compiler->error, STATUS_DEVICE_FAILED, "the choice of kernels did not settle");
}

// Adds the commands that run from within one replay into the next, if they differ from a replay's.
// Returns whether the first kernel has become part of the last.
static bool compile_body(Compiler *compiler) {
  Schedule *schedule = &compiler->schedule;
  const int64_t steps = schedule->order.count;
  const int64_t commands = compiler->commands.count;
  const int kernels = compiler->kernels.count;
  Span first = group_at(schedule, 0);
  const int64_t joined = cheapest_join(schedule);
  const bool joins = joined < steps;
  bool ok = true;
  FOR_EACH_GROUP(group, schedule) {
    if ((joins && group.first == 0) || group.first > joined) continue;
    Span span = {group.first, group.first == joined ? steps + first.end : group.end, 2 * steps};
    ok = ok && add_group(compiler, span, 2 * MAX_KERNELS);
  }
  if (ok && compiler->kernels.count > kernels) return joins;
  kernel_set_keep_only(&compiler->kernels, kernels);
  compiler->commands.count = commands;
  return false;
}

static void compile(Compiler *compiler, Tape *tape) {
  Graph *graph = &compiler->schedule.graph;
  if (!compile_replay(compiler) || compiler->kernels.count == 0) return;
  for (const GraphNode *node = LIST_AT(tape->nodes, GraphNode, graph->count);
       node < LIST_AT(tape->nodes, GraphNode, tape->nodes.count); node++) {
    list_append(&compiler->launches, &(Launch){(int32_t)compiler->commands.count, node},
                sizeof(Launch), compiler->error);
    add_plain(compiler, node);
  }
  int64_t once = compiler->commands.count;
  bool has_opening = once > 1 && graph->count == tape->nodes.count && compile_body(compiler);
  if (compiler->error->status != STATUS_OK ||
      !kernel_set_plan(&compiler->kernels, graph->call, tape, &compiler->commands, compiler->error))
    return;
  replays_adopt(&tape->replays, &compiler->commands, &compiler->launches, once, has_opening);
  for (PrivateArray *array = graph->private_arrays;
       array < graph->private_arrays + MAX_PRIVATE_ARRAYS; array++) {
    if (!array->is_used) continue;
    tape_keep_scratch(tape, array->block);
    array->block = NULL;
  }
}

// A call is in the graph as a whole, or not at all.
static int32_t count_vertices(const Tape *tape) {
  const GraphNode *nodes = tape->nodes.items;
  int64_t count = min64(tape->nodes.count, MAX_VERTICES);
  while (count > 0 && count < tape->nodes.count && nodes[count].call == nodes[count - 1].call)
    count--;
  return (int32_t)count;
}

bool compile_tape(const Call *call, Tape *tape, Error *error) {
  Call own = *call;
  own.error = error;
  own.host_scratch = (Arena){0};
  Compiler compiler = {.schedule.graph = {&own, tape, .count = count_vertices(tape)},
                       .error = error};
  Graph *graph = &compiler.schedule.graph;
  tape_leave_plain(tape, "it comes too late in a long recording");
  if (graph->count == 0) return true;
  graph->vertices = HOST_SCRATCH(&own, Vertex, graph->count);
  compiler.schedule.fusion = (Fusion *)HOST_SCRATCH(
      &own, char, sizeof(Fusion) + MAX_FUSED_INSTRUCTIONS * sizeof(Instruction));
  for (int32_t i = 0; error->status == STATUS_OK && i < graph->count; i++) {
    GraphNode *node = LIST_AT(tape->nodes, GraphNode, i);
    graph->vertices[i] = (Vertex){node, LIST_AT(tape->commands, Command, node->first_command),
                                  node->end_command - node->first_command, .members = 1};
    vertex_classify(&graph->vertices[i], &own);
  }
  if (error->status == STATUS_OK) compile(&compiler, tape);
  if (error->status != STATUS_OK) tape_leave_plain(tape, "compiling failed");
  graph_free(graph);
  kernel_set_keep_only(&compiler.kernels, 0);
  free(compiler.commands.items);
  free(compiler.launches.items);
  free(compiler.schedule.order.items);
  arena_free(&own.host_scratch);
  return error->status == STATUS_OK;
}
