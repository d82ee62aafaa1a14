package io.github.cufft4j;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** The table that {@link Recording#profile} returns. */
final class Profile {
  private record Launch(String calls, String how) {}

  private final List<Launch> launches;
  private final double[] totals;
  private long replays;

  /** Takes a line for each launch: its calls, a tab, and how it runs. */
  Profile(String description) {
    launches =
        description
            .lines()
            .map(line -> line.split("\t", -1))
            .map(cells -> new Launch(cells[0], cells[1]))
            .toList();
    totals = new double[launches.size()];
  }

  void add(Consumer<double[]> replay) {
    double[] microseconds = new double[totals.length];
    replay.accept(microseconds);
    Arrays.setAll(totals, i -> totals[i] + microseconds[i]);
    replays++;
  }

  @Override
  public String toString() {
    int width = launches.stream().mapToInt(launch -> launch.how.length()).reduce(3, Math::max);
    String format = "%6s  %12s  %-" + width + "s  %s\n";
    StringBuilder table =
        new StringBuilder(format.formatted("Kernel", "Microseconds", "How", "Calls"));
    for (int i = 0; i < totals.length; i++) {
      table.append(
          format.formatted(i + 1, mean(totals[i]), launches.get(i).how, launches.get(i).calls));
    }
    return table
        .append(format.formatted("All", mean(Arrays.stream(totals).sum()), "", "").stripTrailing())
        .toString();
  }

  private String mean(double total) {
    return String.format(Locale.ROOT, "%.1f", total / (double) replays);
  }
}
