#include "runtime/compiler/listing.h"

#include "base/fast_size.h"
#include "runtime/compiler/passes.h"

// These bound the compiler's time.
#define MAX_FUSED_UNITS 2048
#define NEARBY_UNITS 6
#define MAX_PARTS 8
// This bounds the memory that compiling adds.
#define MAX_TILE_BLOCKS 4
// A real transform's two sides then differ in length.
#define MIN_LENGTH 4

static const Command *command_of(const Listing *listing, int64_t unit) {
  return (const Command *)listing->tape->commands.items + listed_unit(listing, unit)->first_command;
}

static const WholeTransform *transform_of(const Listing *listing, int64_t unit) {
  int32_t index = listed_unit(listing, unit)->transform;
  return index == NO_TRANSFORM ? NULL
                               : (const WholeTransform *)listing->tape->transforms.items + index;
}

static Step single_step(const Listing *listing, int64_t unit, int part) {
  const Verdict *verdict = &listing->verdicts[unit];
  Step step = {.kind = verdict->why_plain ? STEP_PLAIN : STEP_POINTWISE,
               .unit = (int32_t)unit,
               .part = part,
               .opens = part == 0,
               .command = command_of(listing, unit),
               .copied = verdict->copied};
  if (!verdict->why_plain)
    step.lines = (Lines){FAMILY_NONE, FLOAT32, 1,
                         (int)(pointwise_size(step.command, step.copied) / verdict->parts), 1};
  return step;
}

// Those of the first part.
static void unit_regions(const Listing *listing, int64_t unit, Regions *regions) {
  const WholeTransform *whole = transform_of(listing, unit);
  if (!whole) {
    Step step = single_step(listing, unit, 0);
    step_regions(&step, regions);
    return;
  }
  int axes[MAX_RANK];
  int parts = listing->verdicts[unit].parts;
  int count = order_axes(whole, parts, &(Lines){0}, axes);
  regions->items[0] = make_pass(whole, parts, 0, axes, 0, count).in;
  regions->items[1] = regions->items[2] = make_pass(whole, parts, 0, axes, count - 1, count).out;
  if (whole->spare && count > 1) regions->items[2] = make_pass(whole, parts, 0, axes, 0, count).out;
  regions->count = 3;
}

static const char *why_transform_is_plain(const Backend *backend, const WholeTransform *whole) {
  int axes[MAX_RANK];
  int count = order_axes(whole, 1, &(Lines){0}, axes);
  for (int i = 0; i < count; i++) {
    Lines lines = make_pass(whole, 1, 0, axes, i, count).lines;
    if (lines.length < MIN_LENGTH) return "an axis is shorter than 4";
    if (!is_smooth(core_length(&lines), 7)) return "a length has a prime factor above 7";
    const char *reason = backend->ops->refuse_lines(backend, &lines);
    if (reason) return reason;
  }
  return NULL;
}

static const char *why_plain(const Listing *listing, int64_t unit) {
  if (unit >= MAX_FUSED_UNITS) return "it comes too late in a long recording";
  const WholeTransform *whole = transform_of(listing, unit);
  const char *reason = whole ? NULL : why_not_pointwise(command_of(listing, unit));
  if (reason) return reason;
  int64_t size =
      whole ? shape_size(&whole->shape) : pointwise_size(command_of(listing, unit), FLOAT32);
  if (size > MAX_FUSED_SIZE) return "it has over 2^30 elements";
  const Backend *backend = listing->backend;
  return whole
             ? why_transform_is_plain(backend, whole)
             : backend->ops->refuse_lines(backend, &(Lines){FAMILY_NONE, FLOAT32, 1, (int)size, 1});
}

// Visits the dense regions of all parts of the fusable units around one.
static void visit_nearby(Listing *listing, int64_t unit,
                         void (*visit)(Listing *listing, int64_t unit, const Region *region)) {
  for (int64_t other = max64(unit - NEARBY_UNITS, 0);
       other < min64(unit + NEARBY_UNITS + 1, listing->tape->units.count); other++) {
    if (other == unit || listing->verdicts[other].why_plain) continue;
    Regions regions;
    unit_regions(listing, other, &regions);
    for (Region *region = regions.items; region < regions.items + regions.count; region++) {
      for (int part = 0; region->is_dense && part < listing->verdicts[other].parts; part++) {
        visit(listing, unit, region);
        region->first += region_bytes(region);
      }
    }
  }
}

// A copy knows only its bytes, and so takes the type of a region that it meets.
static void adopt_type(Listing *listing, int64_t unit, const Region *region) {
  const Copy *copy = &command_of(listing, unit)->copy;
  int64_t size = dtype_bytes(region->dtype);
  bool meets =
      region_meets(region, copy->from, copy->bytes) || region_meets(region, copy->to, copy->bytes);
  if (meets && ((intptr_t)copy->from | (intptr_t)copy->to | copy->bytes) % size == 0)
    listing->verdicts[unit] = (Verdict){.parts = 1, .copied = region->dtype};
}

static void adopt_slices(Listing *listing, int64_t unit, const Region *slice) {
  Verdict *verdict = &listing->verdicts[unit];
  if (verdict->parts > 1) return;
  const WholeTransform *whole = transform_of(listing, unit);
  Regions regions;
  unit_regions(listing, unit, &regions);
  for (const Region *own = regions.items; own < regions.items + regions.count; own++) {
    int64_t parts = own->count / slice->count;
    if (own->is_dense && own->dtype == slice->dtype &&
        region_lies_in(slice, own->first, region_bytes(own)) && parts > 1 && parts <= MAX_PARTS &&
        own->count % slice->count == 0 && (slice->first - own->first) % region_bytes(slice) == 0 &&
        (!whole || transform_items(whole) % parts == 0))
      verdict->parts = (int)parts;
  }
}

void listing_judge(Listing *listing) {
  static const char untyped[] = "no call nearby uses its arrays";
  int64_t units = listing->tape->units.count;
  for (int64_t unit = 0; unit < units; unit++) {
    const char *reason = why_plain(listing, unit);
    bool copies = !transform_of(listing, unit) && command_of(listing, unit)->kind == COMMAND_COPY;
    listing->verdicts[unit] =
        (Verdict){.why_plain = !reason && copies ? untyped : reason, .parts = 1};
  }
  for (int64_t unit = 0; unit < units; unit++) {
    if (listing->verdicts[unit].why_plain == untyped) visit_nearby(listing, unit, adopt_type);
  }
  for (int64_t turn = 0; turn < 2 * units; turn++) {
    int64_t unit = turn < units ? turn : 2 * units - 1 - turn;
    if (!listing->verdicts[unit].why_plain) visit_nearby(listing, unit, adopt_slices);
  }
}

// Transforms that would pass through the same array share their tiles too.
static const char *earlier_tiles(const Listing *listing, int64_t unit, Region tiles) {
  for (int64_t other = 0; other < unit; other++) {
    const Verdict *verdict = &listing->verdicts[other];
    tiles.first = verdict->tiles.first;
    if (tiles.first && regions_are_same(&tiles, &verdict->tiles) &&
        verdict->parts == listing->verdicts[unit].parts &&
        array_between(transform_of(listing, other)) == array_between(transform_of(listing, unit)))
      return tiles.first;
  }
  return NULL;
}

void listing_take_tiles(Listing *listing, Tape *tape, Pool *pool) {
  int blocks = 0;
  for (int64_t unit = 0; unit < tape->units.count; unit++) {
    Verdict *verdict = &listing->verdicts[unit];
    if (verdict->why_plain || !transform_of(listing, unit)) continue;
    Region tiles = tiles_between(transform_of(listing, unit), verdict->parts,
                                 listing->backend->abilities.least_tiled_length);
    if (tiles.count == 0) continue;
    tiles.first = earlier_tiles(listing, unit, tiles);
    Block *block = tiles.first || blocks++ >= MAX_TILE_BLOCKS
                       ? NULL
                       : pool_take(pool, verdict->parts * region_bytes(&tiles), &(Error){0});
    if (block) {
      tape_keep_scratch(tape, block);
      tiles.first = block->memory;
    }
    verdict->tiles = tiles;
  }
}

static bool are_independent(const Listing *listing, int64_t first, int64_t second) {
  Regions a;
  Regions b;
  unit_regions(listing, first, &a);
  unit_regions(listing, second, &b);
  for (int i = 0; i < a.count; i++) a.items[i].count *= listing->verdicts[first].parts;
  for (int j = 0; j < b.count; j++) b.items[j].count *= listing->verdicts[second].parts;
  for (int i = 0; i < a.count; i++) {
    for (int j = 0; j < b.count; j++) {
      if ((a.items[i].is_written || b.items[j].is_written) &&
          regions_overlap(&a.items[i], &b.items[j]))
        return false;
    }
  }
  return true;
}

// Like transforms of separate arrays are as good as one batch.
static bool joins_batch(const Listing *listing, int64_t first, int64_t next) {
  int parts = listing->verdicts[first].parts;
  if (next == listing->tape->units.count || listing->verdicts[next].why_plain ||
      listing->verdicts[next].parts != parts || (next + 1 - first) * parts > MAX_PARTS)
    return false;
  const WholeTransform *a = transform_of(listing, first);
  const WholeTransform *b = transform_of(listing, next);
  bool joins = b && shape_equal(&a->shape, &b->shape) && a->axes == b->axes &&
               a->halved == b->halved && a->precision == b->precision &&
               a->trig_type == b->trig_type && a->inverse == b->inverse && a->sine == b->sine;
  for (int64_t unit = first; joins && unit < next; unit++)
    joins = are_independent(listing, unit, next);
  return joins;
}

// Goes through a batch an axis at a time. `latest` are the lines of the last pass.
static bool add_passes(Listing *listing, int64_t first, int64_t end, Lines *latest, Error *error) {
  int axes[MAX_RANK];
  int parts = listing->verdicts[first].parts;
  int count = order_axes(transform_of(listing, first), parts, latest, axes);
  for (int number = 0; number < count; number++) {
    for (int64_t member = 0; member < (end - first) * parts; member++) {
      int64_t unit = first + member / parts;
      Step step =
          make_pass(transform_of(listing, unit), parts, (int)(member % parts), axes, number, count);
      if (listing->verdicts[unit].tiles.first)
        pass_through_tiles(&step, number, listing->verdicts[unit].tiles);
      step.unit = (int32_t)unit;
      step.opens = number == 0 && member == 0;
      *latest = step.lines;
      if (!list_append(&listing->steps, &step, sizeof step, error)) return false;
    }
  }
  return true;
}

bool listing_fill(Listing *listing, Error *error) {
  listing->steps.count = 0;
  Lines latest = {0};
  bool ok = true;
  for (int64_t unit = 0, end; ok && unit < listing->tape->units.count; unit = end) {
    const Verdict *verdict = &listing->verdicts[unit];
    end = unit + 1;
    if (verdict->why_plain) latest = (Lines){0};
    if (!verdict->why_plain && transform_of(listing, unit)) {
      while (joins_batch(listing, unit, end)) end++;
      ok = add_passes(listing, unit, end, &latest, error);
      continue;
    }
    for (int part = 0; ok && part < (verdict->why_plain ? 1 : verdict->parts); part++) {
      Step step = single_step(listing, unit, part);
      ok = list_append(&listing->steps, &step, sizeof step, error);
    }
  }
  return ok;
}
