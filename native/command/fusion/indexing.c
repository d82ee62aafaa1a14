#include "command/fusion/indexing.h"

#define FOR_EACH_AXIS(axis, indexing)                                                            \
  for (const IndexAxis *(axis) = (indexing)->axes; (axis) < (indexing)->axes + (indexing)->rank; \
       (axis)++)

static bool stays_inside(const IndexAxis *axis) {
  return axis->shift >= 0 && axis->shift <= axis->own_length - axis->length;
}

// Then shifting an axis is as shifting it and those after it, taken as one.
static bool shifts_rows(const Indexing *indexing) {
  return indexing->boundary == BOUNDARY_ZERO || indexing->boundary == BOUNDARY_WRAP;
}

void indexing_add(Indexing *indexing, int64_t length, int64_t own_length, int64_t shift,
                  int64_t step) {
  const Boundary boundary = (Boundary)indexing->boundary;
  shift = boundary == BOUNDARY_ZERO || boundary == BOUNDARY_EDGE
              ? clamp64(shift, -length, own_length)
              : modulo(shift, boundary_period(boundary, own_length));
  indexing->axes[indexing->rank++] =
      (IndexAxis){(int32_t)length, (int32_t)own_length, (int32_t)shift, (int32_t)step};
}

int64_t indexing_simplify(Indexing *indexing) {
  Indexing simple = {.boundary = BOUNDARY_ZERO};
  int64_t offset = 0;
  FOR_EACH_AXIS(axis, indexing) {
    IndexAxis *before = simple.rank ? &simple.axes[simple.rank - 1] : NULL;
    if (!stays_inside(axis)) {
      simple.boundary = indexing->boundary;
      simple.axes[simple.rank++] = *axis;
      continue;
    }
    const int32_t n = axis->length;
    offset += (int64_t)axis->shift * axis->step;
    if (n == 1) continue;
    if (before && before->step == (int64_t)axis->step * n &&
        (shifts_rows(indexing) || stays_inside(before))) {
      *before =
          (IndexAxis){before->length * n, before->own_length * n, before->shift * n, axis->step};
    } else {
      simple.axes[simple.rank++] = (IndexAxis){n, n, 0, axis->step};
    }
  }
  const bool is_dense = simple.rank == 1 && stays_inside(simple.axes) && simple.axes->step == 1;
  *indexing = is_dense || simple.rank == 0 ? (Indexing){0} : simple;
  return offset;
}

bool indexing_parts_evenly(const Indexing *indexing, int parts) {
  return parts == 1 || indexing->rank == 0 ||
         (stays_inside(indexing->axes) && indexing->axes->length % parts == 0);
}

int64_t indexing_take_part(Indexing *indexing, int64_t elements, int part, int parts) {
  if (indexing->rank == 0 || parts == 1) return elements / parts * part;
  if (!indexing_parts_evenly(indexing, parts)) {
    indexing->first = (int32_t)(elements / parts * part);
    return 0;
  }
  indexing->axes->length /= parts;
  indexing->axes->shift = part * indexing->axes->length;
  return indexing_simplify(indexing);
}

bool indexing_has_outside(const Indexing *indexing) {
  FOR_EACH_AXIS(axis, indexing) {
    if (!stays_inside(axis)) return indexing->boundary == BOUNDARY_ZERO;
  }
  return false;
}

int64_t indexing_elements(const Indexing *indexing) {
  int64_t elements = 1;
  FOR_EACH_AXIS(axis, indexing) elements *= axis->length;
  return elements;
}

int64_t indexing_reach(const Indexing *indexing) {
  int64_t reach = 1;
  FOR_EACH_AXIS(axis, indexing) reach += (int64_t)(axis->own_length - 1) * axis->step;
  return reach;
}

bool indexing_broadcasts(const Indexing *indexing) {
  FOR_EACH_AXIS(axis, indexing) {
    if (axis->step == 0) return true;
  }
  return false;
}

bool indexing_is_frame(const Indexing *indexing) {
  int64_t step = 1;
  for (int a = indexing->rank - 1; a >= 0; step *= indexing->axes[a--].own_length) {
    const IndexAxis *axis = &indexing->axes[a];
    const bool meets_once = indexing->boundary == BOUNDARY_ZERO
                                ? axis->shift <= 0 && axis->shift + axis->length >= axis->own_length
                                : axis->length == axis->own_length;
    if (!meets_once || axis->step != step) return false;
  }
  return shifts_rows(indexing);
}

bool indexing_keeps_to_lines(const Indexing *indexing, int64_t length, int64_t inner) {
  int64_t step = 1;
  for (int a = indexing->rank - 1; a >= 0; step *= indexing->axes[a--].length) {
    const IndexAxis *axis = &indexing->axes[a];
    const int64_t span = step * axis->length;
    const bool moves_rows = step % inner == 0 || (shifts_rows(indexing) && span % inner == 0 &&
                                                  step * axis->shift % inner == 0);
    if (axis->step != step || axis->own_length != axis->length ||
        (!stays_inside(axis) && !(moves_rows && length * inner % span == 0)))
      return false;
  }
  return true;
}

bool indexing_invert(const Indexing *indexing, int64_t elements, int64_t offset, int64_t count,
                     Indexing *frame) {
  const bool rolls = indexing->rank && indexing->boundary == BOUNDARY_WRAP;
  Indexing box = *indexing;
  if (box.rank == MAX_RANK || (box.rank && indexing_elements(&box) != elements) ||
      (rolls && (!indexing_is_frame(&box) || count != elements)))
    return false;
  if (box.rank == 0 || box.axes[box.rank - 1].step != 1)
    indexing_add(&box, box.rank ? 1 : elements, box.rank ? 1 : elements, 0, 1);
  *frame = (Indexing){.boundary = rolls ? BOUNDARY_WRAP : BOUNDARY_ZERO};
  FOR_EACH_AXIS(axis, &box) {
    if (axis->step == 0 || count % axis->step != 0 || !(rolls || stays_inside(axis))) return false;
    const int64_t length = count / axis->step;
    const int64_t start = offset / axis->step % length;
    if (start + axis->length > length) return false;
    elements /= axis->length;
    indexing_add(frame, length, axis->length, -start - axis->shift, elements);
    count = axis->step;
  }
  indexing_simplify(frame);
  return frame->rank > 0;
}
