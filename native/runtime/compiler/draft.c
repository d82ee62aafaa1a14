#include "runtime/compiler/draft.h"

#include <string.h>

#include "runtime/compiler/map.h"

// A pass's loads, transform, results and scale.
#define PASS_INSTRUCTIONS 10
#define PASS_PARAMETERS 3

static bool shapes_agree(const Lines *own, const Lines *added) {
  if (added->family == FAMILY_NONE &&
      (added->length == 1 || side_with(own, added->length) != SIDE_UNIFORM))
    return true;
  if (own->family == FAMILY_NONE)
    return own->length <= 1 || side_with(added, own->length) != SIDE_UNIFORM;
  return memcmp(own, added, sizeof *own) == 0;
}

static int instructions_of(const Step *step) {
  return step->kind == STEP_PASS ? PASS_INSTRUCTIONS : map_instructions(step->vertex->map);
}

static int parameters_of(const Step *step) {
  return step->kind == STEP_PASS ? PASS_PARAMETERS : step->vertex->map->program->signature.words;
}

Fit draft_fit(const Draft *draft, const Graph *graph, const Step *step) {
  if (step->kind == STEP_PLAIN || !shapes_agree(&draft->lines, &step->lines) ||
      draft->instructions + instructions_of(step) + MAX_KERNEL_PARAMETERS >
          MAX_FUSED_INSTRUCTIONS ||
      draft->parameters + parameters_of(step) > MAX_KERNEL_PARAMETERS ||
      draft->transforms + (step->kind == STEP_PASS) > MAX_FUSED_TRANSFORMS)
    return FIT_NONE;
  Fit fit = FIT_BESIDE;
  FOR_EACH_VIEW(added, graph, step) {
    for (const View *own = draft->views; own < draft->views + draft->view_count; own++) {
      // Two calls' scratch may be the same memory or not, as their order has it. Neither may
      // matter.
      bool may_coincide = added->is_scratch && own->is_scratch && added->call != own->call;
      if (may_coincide && (added->bytes != own->bytes || added->dtype != own->dtype))
        return FIT_NONE;
      if (!(added->is_written || own->is_written) || !views_overlap(added, own)) continue;
      // Another thread might have the same bytes.
      if (!views_are_same(added, own) || added->is_broadcast) return FIT_NONE;
      if (added->count > 1 && !may_coincide) fit = FIT_SHARING;
    }
  }
  return fit;
}

void draft_add(Draft *draft, const Graph *graph, const Step *step) {
  if (draft->lines.family == FAMILY_NONE && (!is_rider(step) || draft->lines.length == 0))
    draft->lines = step->lines;
  draft->instructions += instructions_of(step);
  draft->transforms += step->kind == STEP_PASS;
  draft->parameters += step->kind == STEP_PASS;
  for (int i = 0; step->kind == STEP_MAP && i < parameters_of(step); i++)
    draft->parameters += step->vertex->map->program->signature.bindings[i].kind == BOUND_SCALAR;
  FOR_EACH_VIEW(added, graph, step) {
    View *own = draft->views;
    while (own < draft->views + draft->view_count && !views_are_same(added, own)) own++;
    if (own == draft->views + draft->view_count) {
      draft->views[draft->view_count++] = *added;
      draft->parameters++;
    }
    own->is_written |= added->is_written;
    own->call = added->call;
  }
}
