package io.github.cufft4j.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.cufft4j.Backends;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.Formula;
import io.github.cufft4j.Recording;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Three random programs and a clock share no arrays, so their calls can be shuffled together. */
class CallOrderTest {
  private static final int SEEDS = 300;

  private static List<Runnable> shuffled(Trial trial, List<List<Runnable>> programs) {
    List<Deque<Runnable>> left =
        new ArrayList<>(programs.stream().<Deque<Runnable>>map(ArrayDeque::new).toList());
    List<Runnable> calls = new ArrayList<>();
    while (!left.isEmpty()) {
      calls.add(trial.pick(left).remove());
      left.removeIf(Deque::isEmpty);
    }
    return calls;
  }

  @Test
  void theOrderOfIndependentCallsChangesNeitherResultsNorTheNumberOfKernels() throws Exception {
    try (Device dev = Backends.open("STAGED", 1)) {
      int compared = 0;
      for (int seed = 0; seed < SEEDS; seed++) {
        Trial trial = new Trial(dev, seed);
        Formula tick = dev.formula("t += 0.5").bind("t", trial.own(dev.array(DType.FLOAT64)));
        List<List<Runnable>> programs = new ArrayList<>(List.of(List.of(tick::run)));
        List<Runnable> checks = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
          Stacks stacks = new Stacks(trial, 0, 150);
          RandomCalls drawn = new RandomCalls(trial, stacks);
          programs.add(
              drawn.calls.stream()
                  .<Runnable>map(call -> () -> call.accept(stacks.recorded))
                  .toList());
          checks.add(
              () -> {
                drawn.calls.forEach(call -> call.accept(stacks.plain));
                stacks.compare(drawn.roundsToFloat());
              });
        }
        List<String> profiles = new ArrayList<>();
        for (int order = 0; order < 4; order++) {
          List<Runnable> calls = shuffled(trial, programs);
          Recording recording = trial.own(dev.record(() -> calls.forEach(Runnable::run)));
          profiles.add(recording.profile(1));
          checks.forEach(Runnable::run);
        }
        // The limit on kernels takes the calls as they come.
        profiles.removeIf(profile -> profile.contains("too many"));
        compared += profiles.size();
        assertEquals(
            Math.min(1, profiles.size()),
            profiles.stream().map(profile -> profile.lines().count()).distinct().count(),
            "seed " + seed + "\n" + String.join("\n", profiles));
        trial.closeAndCheckNothingIsLeft();
      }
      assertTrue(compared > 2 * SEEDS, compared + " were compared");
    }
  }
}
