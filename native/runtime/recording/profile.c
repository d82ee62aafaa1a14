#include "runtime/recording/profile.h"

#include "base/text.h"
#include "os/clock.h"

int64_t profile_launches(const Tape *tape) {
  return tape->replays.launches.count > 0 ? tape->replays.launches.count : tape->units.count;
}

static Launch launch_at(const Tape *tape, int64_t index) {
  if (tape->replays.launches.count > 0)
    return ((const Launch *)tape->replays.launches.items)[index];
  const Unit *unit = (const Unit *)tape->units.items + index;
  return (Launch){(int32_t)index, (int32_t)index + 1, unit->end_command - unit->first_command,
                  tape->replays.why_plain};
}

#define AS_TEXT(KIND, Type, name) #name,

static const char *name_of(const Tape *tape, const Unit *unit) {
  static const char *const transforms[][2] = {
      {"FFT", "inverse FFT"}, {"DCT", "inverse DCT"}, {"DST", "inverse DST"}};
  static const char *const commands[] = {COMMANDS(AS_TEXT)};
  if (unit->transform != NO_TRANSFORM) {
    const WholeTransform *whole = (const WholeTransform *)tape->transforms.items + unit->transform;
    return transforms[whole->trig_type ? 1 + whole->sine : 0][whole->inverse];
  }
  const Command *command = (const Command *)tape->commands.items + unit->first_command;
  if (command->kind != COMMAND_REMAP) return commands[command->kind];
  return command->remap.effect == REMAP_MULTIPLY ? "product" : "copy";
}

static void describe_launch(Text *out, const Tape *tape, Launch launch, const Command *first) {
  const Unit *units = tape->units.items;
  for (int32_t i = launch.first_unit; i < launch.end_unit; i++) {
    if (i > launch.first_unit) text_add(out, units[i].call == units[i - 1].call ? ", " : "; ");
    if (i == launch.first_unit || units[i].call != units[i - 1].call)
      text_add(out, "%d: ", units[i].call);
    text_add(out, "%s%s%s", name_of(tape, &units[i]), units[i].subject[0] ? " for " : "",
             units[i].subject);
  }
  const Lines *lines = launch.why_plain ? NULL : &first->fused.fusion->lines;
  if (!lines) {
    text_add(out, "\tunfused: %s\n", launch.why_plain);
  } else if (lines->family == FAMILY_NONE) {
    text_add(out, "\tfused\n");
  } else {
    text_add(out, "\tfused in %s of %d\n", lines->inner > 1 ? "columns" : "rows", lines->length);
  }
}

char *profile_describe(const Tape *tape, Error *error) {
  Text text = {0};
  const Command *commands = tape->replays.once.commands;
  for (int64_t i = 0; i < profile_launches(tape); commands += launch_at(tape, i++).commands)
    describe_launch(&text, tape, launch_at(tape, i), commands);
  return text_finish(&text, error);
}

static bool time_on_host(Backend *backend, const Command *commands, int64_t count,
                         double *microseconds, Error *error) {
  int64_t start = clock_nanoseconds();
  bool ok =
      backend_run_all(backend, commands, count, error) && backend->ops->wait(backend, NULL, error);
  *microseconds = (double)(clock_nanoseconds() - start) / 1000;
  return ok;
}

bool profile_replay(const Tape *tape, Backend *backend, double *microseconds, Error *error) {
  const Command *commands = tape->replays.once.commands;
  for (int64_t i = 0; i < profile_launches(tape); i++) {
    int64_t count = launch_at(tape, i).commands;
    if (!(backend->ops->time ? backend->ops->time : time_on_host)(backend, commands, count,
                                                                  &microseconds[i], error))
      return false;
    commands += count;
  }
  return true;
}
