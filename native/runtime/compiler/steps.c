#include "runtime/compiler/steps.h"

#include <string.h>

#include "runtime/compiler/map.h"

static Family family_along(const Transform *transform, int axis) {
  if (transform->trig_type == 0) return axis == transform->halved ? FAMILY_REAL : FAMILY_COMPLEX;
  if (transform->trig_type == 1) return transform->sine ? FAMILY_SINE_1 : FAMILY_COSINE_1;
  return transform->trig_type == 4 ? FAMILY_TRIG_4 : FAMILY_TRIG_2_3;
}

static Lines lines_along(const Vertex *vertex, int axis) {
  const Transform *transform = &vertex->node->transform;
  Shape shape = transform->shape;
  if (transform->halved != NOT_HALVED && transform->halved != axis)
    shape.dims[transform->halved] = shape.dims[transform->halved] / 2 + 1;
  return (Lines){family_along(transform, axis), transform->precision,
                 (int)(shape_span(&shape, 0, axis) / vertex->members), (int)shape.dims[axis],
                 (int)shape_span(&shape, axis + 1, shape.rank)};
}

// A pair of transforms starts and ends with rows, which maps like best, and meets in columns.
Lines order_passes(Vertex *vertex, const Lines *before) {
  const Transform *transform = &vertex->node->transform;
  bool halved_first = transform->halved != NOT_HALVED && !transform->inverse;
  bool halved_last = transform->halved != NOT_HALVED && transform->inverse;
  int free_axes[MAX_RANK];
  int free_count = 0;
  int continued = -1;
  for (int axis = 0; axis < transform->shape.rank; axis++) {
    if (!((transform->axes >> axis) & 1) || axis == transform->halved ||
        (transform->shape.dims[axis] == 1 && !transform->trig_type))
      continue;
    Lines lines = lines_along(vertex, axis);
    if (!halved_first && memcmp(&lines, before, sizeof lines) == 0) continued = free_count;
    free_axes[free_count++] = axis;
  }
  bool rises = halved_last || (continued >= 0 && continued < free_count - 1);
  vertex->passes = 0;
  if (halved_first) vertex->axes[vertex->passes++] = transform->halved;
  if (continued >= 0) vertex->axes[vertex->passes++] = free_axes[continued];
  for (int n = 0; n < free_count; n++) {
    int i = rises ? n : free_count - 1 - n;
    if (i != continued) vertex->axes[vertex->passes++] = free_axes[i];
  }
  if (halved_last) vertex->axes[vertex->passes++] = transform->halved;
  return lines_along(vertex, vertex->axes[vertex->passes - 1]);
}

void vertex_classify(Vertex *vertex, Call *call) {
  GraphNode *node = vertex->node;
  const Backend *backend = call->backend;
  node->why_plain = NULL;
  if (!node->transform.axes && !(vertex->map = as_map(vertex->commands, &node->why_plain, call)))
    return;
  int64_t size = vertex->map ? vertex->map->arguments.length : shape_size(&node->transform.shape);
  if (size > MAX_FUSED_SIZE) {
    node->why_plain = "it has over 2^30 elements";
  } else if (vertex->map) {
    node->why_plain =
        backend->ops->refuse_lines(backend, &(Lines){FAMILY_NONE, FLOAT32, 1, (int)size, 1});
  } else {
    order_passes(vertex, &(Lines){0});
  }
  for (int pass = 0; pass < vertex->passes && !node->why_plain; pass++) {
    Lines lines = lines_along(vertex, vertex->axes[pass]);
    node->why_plain = backend->ops->refuse_lines(backend, &lines);
  }
}

static View member_of(const Step *step, const char *array, int64_t count, DType dtype) {
  int64_t bytes = count * dtype_bytes(dtype);
  return (View){array + step->member * bytes, bytes, count, .dtype = dtype};
}

View map_view(const Step *step, int name) {
  const FormulaRun *map = step->vertex->map;
  const Binding *binding = &map->program->signature.bindings[name];
  const char *array = map->arguments.words[name].data;
  DType dtype = (DType)binding->dtype;
  int64_t count = formula_elements_read(map, binding);
  if (count == map->arguments.length) return member_of(step, array, step->lines.length, dtype);
  return (View){array, count * dtype_bytes(dtype), count, dtype, .is_broadcast = count > 1};
}

static View pass_view(const Step *step, bool is_result) {
  const Transform *transform = &step->vertex->node->transform;
  const Lines *lines = &step->lines;
  bool is_spectrum = lines->family == FAMILY_REAL && is_result != transform->inverse;
  const char *array =
      is_result ? step->pass == step->vertex->passes - 1 ? transform->out : transform->between
      : step->pass == 0 ? transform->in
                        : transform->between;
  return member_of(step, array, side_size(lines, is_spectrum ? SIDE_SPECTRUM : SIDE_SIGNAL),
                   is_spectrum || lines->family == FAMILY_COMPLEX ? dtype_complex(lines->precision)
                                                                  : lines->precision);
}

// What a transform of its last two axes passes from one to the other goes through a private array,
// if the back end would like that and the pool has room.
static View privately(Graph *graph, const Step *step, View view) {
  const Vertex *vertex = step->vertex;
  const Transform *transform = &vertex->node->transform;
  int down = transform->shape.rank - 2;
  if (vertex->passes != 2 || transform->axes != 3U << down || transform->halved == down)
    return view;
  Lines columns = lines_along(vertex, down);
  int64_t room = graph->call->backend->ops->private_room(&columns, view.dtype);
  View whole = {transform->between, .count = view.count * vertex->members, view.dtype,
                columns.inner};
  for (PrivateArray *array = graph->private_arrays;
       room && array < graph->private_arrays + MAX_PRIVATE_ARRAYS; array++) {
    if (!array->block) {
      array->between = whole;
      array->block = pool_take(&graph->call->queue->pool,
                               vertex->members * room * dtype_bytes(view.dtype), &(Error){0});
    }
    if (!array->block || !views_are_same(&array->between, &whole)) continue;
    array->is_used = true;
    View member = member_of(step, array->block->memory, room, view.dtype);
    return (View){member.data, member.bytes,  view.count,
                  view.dtype,  columns.inner, .is_temporary = true};
  }
  return view;
}

static void add_view(Graph *graph, const Vertex *vertex, View view, bool is_written) {
  view.call = vertex->node->call;
  view.is_written = is_written;
  for (const Block *block = graph->tape->scratch; block; block = block->next_of_owner)
    view.is_scratch |= views_overlap(&view, &(View){block->memory, .bytes = block->bytes});
  view.is_temporary |= view.is_scratch;
  FOR_EACH_ITEM(const Temporary, temporary, graph->tape->temporaries)
  view.is_temporary |= view.data == temporary->block->memory;
  list_append(&graph->views, &view, sizeof view, graph->call->error);
}

static void add_plain_views(Graph *graph, const Vertex *vertex) {
  for (int i = 0; i < vertex->command_count; i++) {
    Accesses list;
    command_accesses(vertex->commands + i, &list);
    for (const Access *access = list.items; access < list.items + list.count; access++)
      add_view(graph, vertex, (View){access->first, .bytes = access->bytes},
               access->kind != ACCESS_READ);
  }
}

static void add_map_views(Graph *graph, const Step *step, Op op) {
  const Program *program = step->vertex->map->program;
  FOR_EACH_INSTRUCTION(at, program) {
    if (at->op == (int)op && program->signature.bindings[at->number].kind == BOUND_ARRAY)
      add_view(graph, step->vertex, map_view(step, at->number), op == OP_STORE);
  }
}

static Step open_step(Graph *graph, const Vertex *vertex, int member, int pass,
                      bool may_be_private) {
  Step step = {STEP_PLAIN,          vertex, member, pass, .first_view = (int32_t)graph->views.count,
               .last_edge = NO_EDGE};
  if (vertex->node->why_plain) {
    add_plain_views(graph, vertex);
  } else if (vertex->map) {
    step.kind = STEP_MAP;
    step.lines =
        (Lines){FAMILY_NONE, FLOAT32, 1, (int)(vertex->map->arguments.length / vertex->members), 1};
    add_map_views(graph, &step, OP_LOAD);
    add_map_views(graph, &step, OP_STORE);
  } else {
    step.kind = STEP_PASS;
    step.lines = lines_along(vertex, vertex->axes[pass]);
    for (int is_result = 0; is_result < 2; is_result++) {
      View view = pass_view(&step, is_result);
      add_view(graph, vertex,
               may_be_private && is_result != pass ? privately(graph, &step, view) : view,
               is_result);
    }
    const Transform *transform = &vertex->node->transform;
    if (pass == 0 && transform->between == transform->in && transform->between != transform->out)
      add_view(graph, vertex, pass_view(&step, false), true);
  }
  return step;
}

static void close_step(Graph *graph, Step step) {
  step.end_view = (int32_t)graph->views.count;
  list_append(&graph->steps, &step, sizeof step, graph->call->error);
}

static int steps_of_member(const Vertex *vertex) {
  return vertex->node->why_plain || vertex->map ? 1 : vertex->passes;
}

void add_whole_step(Graph *graph, const Vertex *vertex) {
  Step step = open_step(graph, vertex, 0, 0, false);
  for (int pass = 1; pass < steps_of_member(vertex); pass++)
    open_step(graph, vertex, 0, pass, false);
  close_step(graph, step);
}

void add_steps(Graph *graph, const Vertex *vertex) {
  for (int pass = 0; pass < steps_of_member(vertex); pass++) {
    for (int member = 0; member < vertex->members; member++)
      close_step(graph, open_step(graph, vertex, member, pass, true));
  }
}
