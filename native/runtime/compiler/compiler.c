#include "runtime/compiler/compiler.h"

#include <stdlib.h>
#include <string.h>

#include "os/memory.h"
#include "runtime/compiler/dead_stores.h"
#include "runtime/compiler/kernel_set.h"
#include "runtime/compiler/lower_step.h"
#include "runtime/compiler/passes.h"
#include "runtime/compiler/schedule.h"

// The loads and stores of whole arrays that pointwise work may make at the ends of a kernel on long
// columns.
#define MAX_STREAMS_AT_ENDS 3

typedef struct {
  Listing listing;
  Draft draft;
  KernelSet kernels;
  List commands, launches;
  Lines crowded[MAX_KERNELS];
  int crowded_count;
  bool was_cut_short;  // the latest draft, which could have taken the next step
  Error *error;
} Compiler;

// Long columns are read a sector at a time. That repays between two passes, but not at a kernel's
// ends, where a kernel of its own would read whole rows.
static bool is_wasted_on(const Listing *listing, const Step *pointwise, const Lines *lines) {
  if (pointwise->kind != STEP_POINTWISE || lines->inner == 1 ||
      lines->length < listing->backend->abilities.least_tiled_length)
    return false;
  Regions regions;
  step_regions(pointwise, &regions);
  int streams = 0;
  for (int i = 0; i < regions.count; i++) streams += regions.items[i].is_dense;
  return streams > MAX_STREAMS_AT_ENDS;
}

static int64_t draft_up_to(Compiler *compiler, int64_t first, int64_t limit) {
  const Listing *listing = &compiler->listing;
  draft_start(&compiler->draft, listed_step(listing, first));
  int64_t next = first;
  do {
    lower_step(&compiler->draft, listed_step(listing, next++));
  } while (next < limit && draft_admits(&compiler->draft, listed_step(listing, next)));
  return next;
}

// Drafts the longest kernel that starts at a step, and gives its end. A plain step ends at once.
static int64_t draft_from(Compiler *compiler, int64_t first, int64_t limit) {
  const Listing *listing = &compiler->listing;
  compiler->was_cut_short = false;
  if (listed_step(listing, first)->kind == STEP_PLAIN) return first + 1;
  const int64_t end = draft_up_to(compiler, first, limit);
  const Lines *lines = &compiler->draft.fusion->lines;
  int64_t cut = end;
  for (int64_t i = end - 1; i > first && listed_step(listing, i)->kind == STEP_POINTWISE; i--) {
    if (is_wasted_on(listing, listed_step(listing, i), lines)) cut = i;
  }
  for (int64_t i = first; i < end && listed_step(listing, i)->kind == STEP_POINTWISE; i++) {
    if (is_wasted_on(listing, listed_step(listing, i), lines)) cut = i + 1;
  }
  compiler->was_cut_short = cut < end;
  return cut == end ? end : draft_up_to(compiler, first, cut);
}

static bool is_crowded(const Compiler *compiler, const Lines *lines) {
  for (int i = 0; i < compiler->crowded_count; i++) {
    if (lines_are_same(lines, &compiler->crowded[i])) return true;
  }
  return false;
}

// Transforms alone follow one another, but pointwise work between several of them holds their
// lines.
static void note_crowding(Compiler *compiler, int64_t steps) {
  const Fusion *fusion = compiler->draft.fusion;
  if (fusion->transform_count > 2 && steps > fusion->transform_count &&
      !is_crowded(compiler, &fusion->lines) && compiler->crowded_count < MAX_KERNELS)
    compiler->crowded[compiler->crowded_count++] = fusion->lines;
}

// The trips through memory that a unit's own commands make.
static int64_t plain_trips(const Listing *listing, int64_t index) {
  const Unit *unit = listed_unit(listing, index);
  const Command *commands = listing->tape->commands.items;
  int64_t trips = 0;
  for (const Command *command = commands + unit->first_command;
       command < commands + unit->end_command; command++) {
    bool is_slight = command->kind == COMMAND_TURNS || (command->kind == COMMAND_HERMITIAN &&
                                                        hermitian_edges_only(&command->hermitian));
    trips += command->kind == COMMAND_FFT ? command->fft.pass->rank : !is_slight;
  }
  return trips;
}

static int64_t unit_at(const Listing *listing, int64_t step) {
  return step < listing->steps.count ? listed_step(listing, step)->unit
                                     : listing->tape->units.count;
}

static void leave_plain(Listing *listing, int64_t first_unit, int64_t end_unit,
                        const char *reason) {
  for (Verdict *verdict = listing->verdicts + first_unit; verdict < listing->verdicts + end_unit;
       verdict++) {
    if (!verdict->why_plain) verdict->why_plain = reason;
  }
}

// Weighs each stretch of kernels that covers whole units, and leaves it plain unless it makes fewer
// trips.
static void drop_gainless(Compiler *compiler) {
  Listing *listing = &compiler->listing;
  const int64_t count = listing->steps.count;

  for (int64_t first = 0, next = 0; first < count; first = next) {
    int64_t gain = 0;
    do {
      int64_t start = next;
      next = draft_from(compiler, start, count);
      if (listed_step(listing, start)->kind != STEP_PLAIN) note_crowding(compiler, next - start);
      gain--;
    } while (next < count && (compiler->was_cut_short || !listed_step(listing, next)->opens));
    for (int64_t unit = unit_at(listing, first); unit < unit_at(listing, next); unit++)
      gain += plain_trips(listing, unit);
    if (gain <= 0)
      leave_plain(listing, unit_at(listing, first), unit_at(listing, next),
                  "nothing beside it would share its kernel");
  }
}

static bool add_plain(Compiler *compiler, const Step *step, Launch *launch) {
  const Unit *unit = listed_unit(&compiler->listing, step->unit);
  launch->commands = unit->end_command - unit->first_command;
  launch->why_plain = compiler->listing.verdicts[step->unit].why_plain;
  bool ok = true;
  for (int i = 0; ok && i < launch->commands; i++)
    ok = list_append(&compiler->commands, step->command + i, sizeof(Command), compiler->error);
  return ok;
}

static bool add_fused(Compiler *compiler, int64_t first, int64_t end, int64_t horizon) {
  Draft *draft = &compiler->draft;
  const int64_t count = compiler->listing.steps.count;
  drop_dead_stores(draft, &compiler->listing, end, horizon);
  schedule_draft(draft);
  draft->fusion->loops = end - first == count;
  draft->fusion->is_crowded = is_crowded(compiler, &draft->fusion->lines);
  Command command = {.kind = COMMAND_FUSED,
                     .fused = {.times = 1, .backwards = compiler->commands.count % 2}};
  command.fused.fusion =
      kernel_set_add(&compiler->kernels, draft->fusion,
                     horizon == count ? MAX_KERNELS : 2 * MAX_KERNELS, compiler->error);
  memcpy(command.fused.arguments, draft->arguments,
         (size_t)draft->fusion->word_count * sizeof(FusedArgument));
  return command.fused.fusion &&
         list_append(&compiler->commands, &command, sizeof command, compiler->error);
}

// Adds the commands of one replay's worth of steps from `first` on. Gives the step at which it had
// to stop.
static int64_t add_commands(Compiler *compiler, int64_t first, int64_t horizon, List *launches) {
  const Listing *listing = &compiler->listing;
  for (int64_t limit = first + listing->steps.count, end; first < limit; first = end) {
    const Step *step = listed_step(listing, first);
    end = draft_from(compiler, first, limit);
    Launch launch = {step->unit, step->unit + 1, 1, NULL};
    for (int64_t i = first; i < end; i++) {
      launch.first_unit = (int32_t)min64(launch.first_unit, listed_step(listing, i)->unit);
      launch.end_unit = (int32_t)max64(launch.end_unit, listed_step(listing, i)->unit + 1);
    }
    if (!(step->kind == STEP_PLAIN ? add_plain(compiler, step, &launch)
                                   : add_fused(compiler, first, end, horizon)) ||
        (launches && !list_append(launches, &launch, sizeof launch, compiler->error)))
      break;
  }
  return first;
}

// Gives whether there is a kernel to compile.
static bool compile_once(Compiler *compiler, Tape *tape, Pool *pool) {
  Listing *listing = &compiler->listing;
  listing_judge(listing);
  if (!listing_fill(listing, compiler->error)) return false;
  drop_gainless(compiler);
  listing_take_tiles(listing, tape, pool);
  while (listing_fill(listing, compiler->error)) {
    int64_t stop = add_commands(compiler, 0, listing->steps.count, &compiler->launches);
    if (stop == listing->steps.count || compiler->error->status != STATUS_OK) break;
    while (!listed_step(listing, stop)->opens) stop--;
    leave_plain(listing, unit_at(listing, stop), listing->tape->units.count,
                "the recording has too many different kernels");
    kernel_set_keep_only(&compiler->kernels, 0);
    compiler->commands.count = compiler->launches.count = 0;
  }
  return compiler->error->status == STATUS_OK && compiler->kernels.count > 0;
}

// The steps of the first kernel, if the last kernel of the replay before can take them all; else 0.
static int64_t find_opening(Compiler *compiler) {
  const int64_t count = compiler->listing.steps.count;
  int64_t opening = draft_from(compiler, 0, count);
  int64_t next = opening;
  while (next < count) next = draft_from(compiler, next, count + opening);
  return next == count + opening ? opening : 0;
}

// Gives the commands of the opening, and adds those of the body if it differs from one replay.
static int64_t compile_body(Compiler *compiler) {
  const int64_t count = compiler->listing.steps.count;
  const int64_t commands = compiler->commands.count;
  const int kernels = compiler->kernels.count;
  if (commands == 1) return 0;
  int64_t opening = find_opening(compiler);
  if (add_commands(compiler, opening, 2 * count, NULL) == opening + count &&
      compiler->kernels.count > kernels)
    return opening > 0;
  kernel_set_keep_only(&compiler->kernels, kernels);
  compiler->commands.count = commands;
  return 0;
}

static void compile(Compiler *compiler, const Call *call, Tape *tape) {
  Replays *replays = &tape->replays;
  if (compile_once(compiler, tape, &call->queue->pool)) {
    int64_t once = compiler->commands.count;
    int64_t opening = compile_body(compiler);
    if (compiler->error->status != STATUS_OK ||
        !kernel_set_plan(&compiler->kernels, call, tape, &compiler->commands, compiler->error))
      return;
    const Command *commands = compiler->commands.items;
    replays->once = (Sequence){.commands = commands, .count = once};
    replays->opening = (Sequence){.commands = commands, .count = opening};
    replays->closing = (Sequence){.commands = commands + opening, .count = once - opening};
    replays->body =
        (Sequence){.commands = commands + once, .count = compiler->commands.count - once};
    replays->compiled = compiler->commands;
    compiler->commands = (List){0};
  }
  if (compiler->error->status != STATUS_OK) return;
  replays->launches = compiler->launches;
  compiler->launches = (List){0};
  replays->footprint = replays->compiled.capacity * (int64_t)sizeof(Command) +
                       replays->launches.capacity * (int64_t)sizeof(Launch);
  footprint_add(&object_footprint, replays->footprint);
}

bool compile_tape(const Call *call, Tape *tape, Error *error) {
  if (tape->units.count == 0) return true;
  Compiler *compiler = allocate_zeroed(sizeof *compiler, error);
  if (!compiler) return false;
  compiler->error = error;
  compiler->listing = (Listing){tape,
                                call->backend,
                                allocate_zeroed((size_t)tape->units.count * sizeof(Verdict), error),
                                {0}};
  compiler->draft.fusion =
      allocate_zeroed(sizeof(Fusion) + MAX_FUSED_NODES * sizeof(FusedNode), error);
  if (compiler->listing.verdicts && compiler->draft.fusion) compile(compiler, call, tape);
  kernel_set_keep_only(&compiler->kernels, 0);
  free(compiler->commands.items);
  free(compiler->launches.items);
  free(compiler->draft.fusion);
  free(compiler->listing.steps.items);
  free(compiler->listing.verdicts);
  free(compiler);
  return error->status == STATUS_OK;
}
