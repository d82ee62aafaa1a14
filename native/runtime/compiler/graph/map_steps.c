#include "runtime/compiler/graph/map_steps.h"

#include "runtime/compiler/graph/map.h"
#include "runtime/compiler/graph/regular_at.h"
#include "runtime/compiler/graph/views.h"

static Indexing remap_indexing(const Remap *remap, bool of_source) {
  Indexing indexing = {.boundary = of_source ? (int32_t)remap->boundary : BOUNDARY_ZERO};
  for (const RemapAxis *axis = remap->axes; axis < remap->axes + remap->rank; axis++)
    indexing_add(&indexing, axis->length, of_source ? axis->mapped_length : axis->length,
                 of_source ? axis->shift : 0, of_source ? axis->mapped_step : axis->step);
  return indexing;
}

static Indexing element_indexing(const FormulaRun *map, const Instruction *access) {
  const Signature *signature = &map->program->signature;
  const Binding *binding = &signature->bindings[access->number];
  const int64_t *dims = map->arguments.dims;
  Indexing indexing = {.boundary = signature->boundary};
  int64_t step = formula_elements_read(map, binding);
  for (int a = 0; a < signature->rank; a++) {
    const bool varies = (binding->axes >> a) & 1 && !binding->single;
    const bool leaves = access->offsets[a] && signature->boundary == BOUNDARY_ZERO;
    if (varies) step /= dims[a];
    indexing_add(&indexing, dims[a], dims[a], varies ? access->offsets[a] : leaves * dims[a],
                 varies * step);
  }
  return indexing;
}

static Indexing result_indexing(const FormulaArguments *size) {
  Indexing indexing = {0};
  indexing_add(&indexing, size->outer, size->outer, 0, size->inner);
  indexing_add(&indexing, size->length, size->length, 0, 0);
  indexing_add(&indexing, size->inner, size->inner, 0, 1);
  return indexing;
}

static View whole_view(const void *data, int64_t bytes, DType dtype, Reach reach) {
  return (View){data, bytes, 1, dtype, .reach = reach, .is_partial = true};
}

static View own_view(Graph *graph, const Step *step, const Instruction *at) {
  const FormulaRun *map = step->vertex->map;
  const FormulaArguments *arguments = &map->arguments;
  if (at->op == OP_RAND)
    return whole_view(arguments->random, sizeof(RandomState), FLOAT64, REACH_STREAM);
  const Binding *binding = &map->program->signature.bindings[at->number];
  const char *array = arguments->words[at->number].data;
  const DType dtype = (DType)binding->dtype;
  if (at->op == OP_TABLE)
    return whole_view(array, table_bytes(formula_table(arguments, binding)), FLOAT32, REACH_TABLE);
  const Command *command = step->vertex->commands;
  Indexing indexing = {0};
  int64_t offset = 0;
  if (at->op == OP_LOAD || at->op == OP_STORE) {
    indexing = command->kind == COMMAND_REMAP ? remap_indexing(&command->remap, at->number == 1)
               : at->phase == PHASE_FINAL     ? result_indexing(arguments)
                                              : element_indexing(map, at);
  } else if (at->op == OP_SCATTER || !read_is_regular(map, at, &indexing, &offset)) {
    return whole_view(array, indexed_elements(arguments, binding) * dtype_bytes(dtype), dtype,
                      at->op == OP_GATHER ? REACH_GATHERED : REACH_ADDED);
  }
  View view =
      member_view(graph, step, array + offset * dtype_bytes(dtype), dtype, map_size(map), indexing);
  view.is_late = at->op == OP_STORE && at->phase == PHASE_FINAL && !map_reduces_lines(map);
  return view;
}

static const Indexing *member_frame(Graph *graph, const Vertex *vertex) {
  if (!vertex->frame) return NULL;
  Indexing frame = *vertex->frame;
  indexing_take_part(&frame, 0, 0, vertex->members);
  return share_indexing(graph, &frame);
}

static View framed_view(Graph *graph, const Step *step, const Instruction *at) {
  const View *source = &step->vertex->source;
  if (source->count && at->op == OP_LOAD && at->number == 1)
    return member_view(graph, step, source->data, source->dtype, source->count, (Indexing){0});
  View view = own_view(graph, step, at);
  if (!step->frame || view.reach != REACH_ELEMENTS) return view;
  view.count = step->lines.length;
  view.indexings[1] = view.indexings[0];
  view.indexings[0] = step->frame;
  return view;
}

// Only a pad with zeros knows of any.
static Region support_of(const Graph *graph, const Step *step, const View *result) {
  const Command *command = step->vertex->commands;
  if (command->kind != COMMAND_REMAP || command->remap.effect != REMAP_COPY ||
      command->remap.scale != 1 || step->frame || !view_is_dense(result))
    return EVERYWHERE;
  return region_inside(LIST_AT(graph->views, View, step->first_view)->indexings[0]);
}

void open_map_step(Graph *graph, Step *step) {
  const Vertex *vertex = step->vertex;
  const FormulaRun *map = vertex->map;
  step->frame = member_frame(graph, vertex);
  step->lines =
      flat_lines(step->frame ? indexing_elements(step->frame) : map_size(map) / vertex->members);
  for (int writes = 0; writes < 2; writes++) {
    FOR_EACH_INSTRUCTION(at, map->program) {
      if (instruction_writes(at) != writes || !instruction_has_view(map->program, at) ||
          graph->call->error->status != STATUS_OK)
        continue;
      View view = framed_view(graph, step, at);
      if (writes) view.support = support_of(graph, step, &view);
      add_view(graph, vertex, view, writes);
    }
  }
  if (map->arguments.random && map->arguments.runs_added && step->member == vertex->members - 1)
    add_view(graph, vertex, own_view(graph, step, &(Instruction){.op = OP_RAND}), true);
}
