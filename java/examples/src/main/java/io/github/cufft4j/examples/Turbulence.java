package io.github.cufft4j.examples;

import io.github.cufft4j.Device;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;

/**
 * Runs {@link Vorticity} and draws it. Arguments: vortex or forced, size, steps, the PNG to write.
 */
public final class Turbulence {
  private static final int REPORTS = 8;

  private Turbulence() {}

  public static void main(String[] args) throws IOException {
    String problem = args.length > 0 ? args[0] : "vortex";
    int n = args.length > 1 ? Integer.parseInt(args[1]) : 256;
    long steps = args.length > 2 ? Long.parseLong(args[2]) : 512;
    Path png = Path.of(args.length > 3 ? args[3] : problem + ".png");

    try (Device dev = Device.open()) {
      Vorticity flow =
          switch (problem) {
            case "vortex" -> Vorticity.vortex(dev, n);
            case "forced" -> Vorticity.forced(dev, n);
            default ->
                throw new IllegalArgumentException(
                    "the problems are vortex and forced, given " + problem);
          };
      System.out.printf(Locale.ROOT, "%s, %d x %d, on %s%n", problem, n, n, dev.name());
      double[] z = flow.vorticity();
      for (long done = 0; done < steps; ) {
        long batch = Math.min(steps - done, (steps + REPORTS - 1) / REPORTS);
        long start = System.nanoTime();
        flow.advance(batch);
        z = flow.vorticity();
        done += batch;
        double microseconds = (System.nanoTime() - start) / 1e3 / batch;
        double meanSquare = Arrays.stream(z).map(value -> value * value).sum() / z.length;
        System.out.printf(
            Locale.ROOT,
            "step %d of %d: mean z^2 = %.6f, %.0f us a step%n",
            done,
            steps,
            meanSquare,
            microseconds);
      }
      double reach = 0.6 * Arrays.stream(z).map(Math::abs).max().orElseThrow();
      Picture.write(z, n, -reach, reach, png);
    }
  }
}
