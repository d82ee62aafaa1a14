package io.github.cufft4j.differential;

import io.github.cufft4j.Device;
import io.github.cufft4j.Recording;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * A benchmark, and no test: random recordings of 2^12 to 2^23 elements a member, fused and unfused.
 * The arguments are the first seed and their number.
 */
public final class RandomTimings {
  private static final int ROUNDS = 5;
  private static final double BATCH_MICROSECONDS = 1500;

  private record Timing(long seed, double fused, double unfused, String story) {
    double ratio() {
      return fused / unfused;
    }

    @Override
    public String toString() {
      return String.format(
          Locale.ROOT, "| %d | %s | %.1f | %.1f | %.3f |", seed, story, fused, unfused, ratio());
    }
  }

  private final Trial trial;
  private final Stacks stacks;
  private final RandomCalls drawn;

  private RandomTimings(Device dev, long seed) {
    trial = new Trial(dev, seed);
    long most = 1L << (14 + trial.below(10));
    stacks = new Stacks(trial, most / 4, most);
    drawn = new RandomCalls(trial, stacks);
  }

  private Recording record(Stacks.World world) {
    return trial.dev.record(() -> drawn.calls.forEach(call -> call.accept(world)));
  }

  private double microseconds(Recording recording, long replays) {
    long start = System.nanoTime();
    recording.run(replays);
    trial.dev.synchronize();
    return (System.nanoTime() - start) / 1e3 / replays;
  }

  /**
   * The two take turns on the same arrays, and the best round of each counts. Empty if nothing
   * fuses, since both are then the same commands.
   */
  private Optional<Timing> measure(long seed) {
    Recording fused = record(stacks.recorded);
    fused.run(2);
    for (int replay = 0; replay < 2; replay++) {
      drawn.calls.forEach(call -> call.accept(stacks.plain));
    }
    stacks.compare(drawn.roundsToFloat());
    if (!fused.profile(1).contains(" fused")) {
      return Optional.empty();
    }
    System.setProperty("cufft4j.fuse", "false");
    Recording unfused = record(stacks.recorded);
    System.clearProperty("cufft4j.fuse");
    long replays = (long) Math.max(4, BATCH_MICROSECONDS / microseconds(unfused, 8));
    double[] least = {Double.MAX_VALUE, Double.MAX_VALUE};
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
      least[turn % 2] =
          Math.min(least[turn % 2], microseconds(turn % 2 == 0 ? fused : unfused, replays));
    }
    String story =
        "%s calls on %s, %s"
            .formatted(
                drawn.calls.size(),
                Arrays.toString(stacks.shape),
                stacks.doubles ? "double" : "float");
    return Optional.of(new Timing(seed, least[0], least[1], story));
  }

  public static void main(String[] args) {
    long first = Long.parseLong(args[0]);
    List<Long> seeds = LongStream.range(first, first + Long.parseLong(args[1])).boxed().toList();
    // This fills the kernel cache on all cores.
    seeds.parallelStream()
        .forEach(
            seed -> {
              try (Device dev = Device.openGpu(0)) {
                RandomTimings program = new RandomTimings(dev, seed);
                program.record(program.stacks.recorded);
              }
            });
    List<Timing> timings = new ArrayList<>();
    for (long seed : seeds) {
      try (Device dev = Device.openGpu(0)) {
        new RandomTimings(dev, seed).measure(seed).ifPresent(timings::add);
      }
    }
    timings.sort(Comparator.comparingDouble(Timing::ratio).reversed());
    System.out.printf(
        "| Seed | Program | Fused | Unfused | Fused / unfused |%n|%s%n", " --- |".repeat(5));
    timings.stream().limit(Integer.getInteger("worst", 10)).forEach(System.out::println);
    System.out.printf(
        Locale.ROOT,
        "%d of the %d that fuse are over 3%% slower fused. The median ratio is %.2f.%n",
        timings.stream().filter(timing -> timing.ratio() > 1.03).count(),
        timings.size(),
        timings.get(timings.size() / 2).ratio());
  }
}
