#include "runtime/compiler/graph/views.h"

#include <string.h>

// This bounds the time.
#define VIEWS_BACK 256

static int compare_indexings(const void *a, const void *b) {
  return memcmp(a, b, sizeof(Indexing));
}

const Indexing *share_indexing(Graph *graph, const Indexing *indexing) {
  if (indexing->rank == 0) return NULL;
  graph->indexings.compare = compare_indexings;
  Indexing *shared = set_find(&graph->indexings, indexing);
  if (!shared && (shared = HOST_SCRATCH(graph->call, Indexing, 1))) {
    *shared = *indexing;
    set_add(&graph->indexings, shared, graph->call->error);
  }
  return shared;
}

View member_view(Graph *graph, const Step *step, const char *array, DType dtype, int64_t count,
                 Indexing indexing) {
  const int members = step->vertex->members;
  int64_t offset = indexing_simplify(&indexing);
  offset += indexing_take_part(&indexing, count, step->member, members);
  count /= members;
  const int64_t reach = indexing.rank ? indexing_reach(&indexing) : count;
  array += offset * dtype_bytes(dtype);
  if (reach == 1 && !indexing_has_outside(&indexing))
    return (View){array, dtype_bytes(dtype), 1, dtype, .reach = REACH_SINGLE};
  return (View){array,
                reach * dtype_bytes(dtype),
                count,
                dtype,
                .reach = REACH_ELEMENTS,
                .indexings = {share_indexing(graph, &indexing)},
                .is_partial = count < reach};
}

bool touches_scratch(const Graph *graph, const View *view) {
  const Block *block = graph->tape->scratch;
  while (block && !views_overlap(view, &(View){block->memory, .bytes = block->bytes}))
    block = block->next_of_owner;
  return block;
}

void add_view(Graph *graph, const Vertex *vertex, View view, bool is_written) {
  view.call = vertex->node->call;
  view.is_written = is_written;
  view.is_scratch |= touches_scratch(graph, &view);
  view.is_temporary |= view.is_scratch;
  FOR_EACH_ITEM(const Temporary, temporary, graph->tape->temporaries)
  view.is_temporary |= view.data == temporary->block->memory;
  list_append(&graph->views, &view, sizeof view, graph->call->error);
}

bool frame_between(const View *whole, const View *part, Indexing *frame) {
  const int64_t size = dtype_bytes(part->dtype);
  return view_is_dense(whole) && !whole->private_columns && part->reach == REACH_ELEMENTS &&
         !part->indexings[1] && part->dtype == whole->dtype && view_lies_in(part, whole) &&
         (part->data - whole->data) % size == 0 &&
         indexing_invert(part->indexings[0] ? part->indexings[0] : &(Indexing){0}, part->count,
                         (part->data - whole->data) / size, whole->count, frame);
}

Region known_support(const Graph *graph, const View *view) {
  for (int64_t i = graph->views.count - 1; i >= max64(graph->views.count - VIEWS_BACK, 0); i--) {
    const View *earlier = LIST_AT(graph->views, View, i);
    if (!earlier->is_written || !views_overlap(earlier, view)) continue;
    return views_are_same(earlier, view) && view_is_dense(view) ? earlier->support : EVERYWHERE;
  }
  return EVERYWHERE;
}
