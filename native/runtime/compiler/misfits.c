#include "runtime/compiler/misfits.h"

#include "runtime/compiler/draft.h"
#include "runtime/compiler/graph/map.h"

// It loses its frame first.
static void restrict_step(Graph *graph, const Step *step, const char *why) {
  Vertex *vertex = vertex_of(graph, step);
  vertex->stays_unframed = true;
  if (!vertex->frame) vertex->node->why_plain = why;
}

bool refuse_unfit_steps(Graph *graph) {
  bool refused = false;
  FOR_EACH_ITEM(const Step, step, graph->steps) {
    const char *why = step->kind == STEP_PLAIN ? NULL : why_step_fits_nowhere(graph, step);
    if (why) restrict_step(graph, step, why);
    refused |= why != NULL;
  }
  return refused;
}

bool refuse_stranded_maps(Schedule *schedule) {
  bool refused = false;
  FOR_EACH_GROUP(group, schedule) {
    bool has_only_maps = true;
    for (int64_t i = group.first; i < group.end; i++)
      has_only_maps &= placed_at(schedule, i)->step->kind == STEP_MAP;
    for (int64_t i = group.first; has_only_maps && i < group.end; i++) {
      const Step *step = placed_at(schedule, i)->step;
      const FormulaRun *map = step->vertex->map;
      if (!step->frame && !map_needs_lines(map)) continue;
      restrict_step(&schedule->graph, step,
                    map_reduces_lines(map)
                        ? NO_SUCH_LINES
                        : "it adds through at, and no transform shares its elements");
      refused = true;
    }
  }
  return refused;
}
