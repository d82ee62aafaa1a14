package io.github.cufft4j.differential;

import static org.junit.jupiter.api.Assertions.assertFalse;

import io.github.cufft4j.Recording;
import io.github.cufft4j.RunInterruptedException;
import java.util.Map;

/** A random run of calls, made once plainly and once as a recording, on twin arrays. */
final class Programs {
  private final Trial trial;
  private final Stacks stacks;

  /** A member of a stack has at most {@code room} elements. */
  Programs(Trial trial, long room) {
    this.trial = trial;
    stacks = new Stacks(trial, 0, room);
  }

  /** Returns the replays that it made. */
  private long replay(Recording recording, boolean until) {
    int times = trial.note("times", trial.below(5));
    if (until) {
      return recording.runUntil(stacks.recorded.of(stacks.done), times);
    }
    if (trial.note("interrupted", trial.oneIn(5))) {
      Thread.currentThread().interrupt();
      try {
        recording.run(times);
      } catch (RunInterruptedException stop) {
        return stop.completed();
      } finally {
        Thread.interrupted();
      }
    } else if (times > 0 && trial.note("profiled", trial.oneIn(6))) {
      recording.profile(times);
    } else {
      recording.run(times);
    }
    return times;
  }

  /** Returns the recording's profile. */
  String run() {
    RandomCalls drawn = new RandomCalls(trial, stacks);
    boolean until = trial.note("until", trial.oneIn(5));
    if (until) {
      drawn.addFormula("done = clock > 0.6", world -> Map.of("done", world.of(stacks.done)));
    }
    Recording recording =
        trial.own(
            trial.dev.record(() -> drawn.calls.forEach(call -> call.accept(stacks.recorded))));
    for (int round = 0; round < 2; round++) {
      for (long made = replay(recording, until); made > 0; made--) {
        drawn.calls.forEach(call -> call.accept(stacks.plain));
      }
      stacks.compare(drawn.roundsToFloat());
    }
    String profile = recording.profile(1);
    assertFalse(profile.contains("compiling failed"), profile);
    return profile;
  }
}
