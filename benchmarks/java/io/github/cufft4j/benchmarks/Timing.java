package io.github.cufft4j.benchmarks;

import io.github.cufft4j.Device;
import io.github.cufft4j.benchmarks.Row.Fingerprint;
import java.util.Arrays;

/** The microseconds of a step by some method, and the fingerprint of the first call's result. */
record Timing(double microseconds, String method, Fingerprint fingerprint) {
  static final Timing MISSING = new Timing(Double.NaN, "", null);
  private static final double BATCH_MICROSECONDS = 6000;

  /** The median of three batches, as for the peers. Closing the device frees the row's arrays. */
  static Timing of(Device dev, String name) {
    try (dev) {
      Row row = Row.named(dev, name);
      Work work = Work.of(row);
      Fingerprint fingerprint = firstResult(row, work);
      mean(dev, work.call(), 2);
      int calls = (int) Math.max(1, BATCH_MICROSECONDS / mean(dev, work.call(), 1));
      double[] times = new double[3];
      Arrays.setAll(times, i -> mean(dev, work.call(), calls));
      Arrays.sort(times);
      return new Timing(times[1] / work.steps(), "", fingerprint);
    }
  }

  static Fingerprint firstResult(Device dev, String name) {
    try (dev) {
      Row row = Row.named(dev, name);
      return firstResult(row, Work.of(row));
    }
  }

  private static Fingerprint firstResult(Row row, Work work) {
    work.call().run();
    return row.fingerprint(work.result().get());
  }

  private static double mean(Device dev, Runnable call, int calls) {
    dev.synchronize();
    long start = System.nanoTime();
    for (int i = 0; i < calls; i++) {
      call.run();
    }
    dev.synchronize();
    return (System.nanoTime() - start) / 1e3 / calls;
  }
}
