package io.github.cufft4j.benchmarks;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Formula;
import io.github.cufft4j.RealFft;
import io.github.cufft4j.Recording;
import io.github.cufft4j.examples.TaylorGreen;
import io.github.cufft4j.examples.Vorticity;
import java.util.stream.IntStream;

/** Recordings, as in benchmarks/fused_baselines.py. A row's option is the replays in each run. */
final class FusedWork {
  private FusedWork() {}

  static int replays(SweepRow row) {
    return row.option().isEmpty() ? 1 : Integer.parseInt(row.option());
  }

  static SweepWork of(SweepRow row) {
    Device dev = row.dev();
    long[] shape = row.shape();
    switch (row.operation()) {
      case "turbulence" -> {
        Vorticity flow = Vorticity.vortex(dev, (int) shape[0]);
        return new SweepWork(
            () -> flow.advance(replays(row)),
            () -> dev.array(DType.FLOAT64, shape).copyFrom(flow.vorticity()));
      }
      case "kdv" -> {
        Solitons solitons = new Solitons(dev, shape[0], shape[1]);
        return new SweepWork(() -> solitons.step.run(replays(row)), solitons::heights);
      }
      case "taylorGreen" -> {
        TaylorGreen flow = new TaylorGreen(dev, (int) shape[0], 0.000625);
        // A time that has passed takes one step.
        return new SweepWork(
            () -> flow.advanceTo(0),
            () ->
                dev.array(DType.FLOAT64, 2)
                    .copyFrom(new double[] {flow.measure().energy(), flow.measure().enstrophy()}));
      }
      case "filter", "split", "inverse" -> {
        return complex(row);
      }
      default -> {
        return real(row);
      }
    }
  }

  private static SweepWork recorded(SweepRow row, DeviceArray result, Runnable calls) {
    Recording recording = row.dev().record(calls);
    return new SweepWork(() -> recording.run(replays(row)), () -> result);
  }

  private static long[] alongAxes(SweepRow row, long[] shape) {
    return IntStream.range(0, shape.length)
        .mapToLong(a -> row.axes().contains(a) ? shape[a] : 1)
        .toArray();
  }

  private static DeviceArray phases(SweepRow row, long[] spectrum) {
    DeviceArray angles = row.real(3, alongAxes(row, spectrum));
    DeviceArray phases = row.dev().array(row.complexType(), angles.shape());
    row.dev().formula("m = exp(I * x)").bind("m", phases).bind("x", angles).run();
    return phases;
  }

  private static SweepWork complex(SweepRow row) {
    var fft = row.dev().fft(row.shape()).axes(row.axisArray());
    DeviceArray z = row.complex();
    if (row.operation().equals("inverse")) {
      DeviceArray out = row.dev().array(z.dtype(), z.shape());
      return recorded(row, out, () -> fft.inverse(z, out));
    }
    DeviceArray multiplier = phases(row, row.shape());
    Formula kick = row.dev().formula("z *= exp(I * 0.01 * abs2(z))").bind("z", z);
    return recorded(
        row,
        z,
        () -> {
          fft.filter(z, multiplier);
          if (row.operation().equals("split")) {
            kick.run();
          }
        });
  }

  private static SweepWork real(SweepRow row) {
    DeviceArray x = row.real(1, row.shape());
    DeviceArray y = row.dev().array(x.dtype(), x.shape());
    RealFft fft = row.dev().realFft(row.shape()).axes(row.axisArray());
    DeviceArray multiplier =
        row.operation().equals("realFilter")
            ? phases(row, fft.spectrumShape())
            : row.real(3, alongAxes(row, row.shape()));
    return recorded(
        row,
        y,
        switch (row.operation()) {
          case "realFilter" -> () -> fft.filter(x, multiplier, y);
          case "dstFilter" ->
              () -> row.dev().dst(row.shape()).axes(row.axisArray()).filter(x, multiplier, y);
          case "dct" -> () -> row.dev().dct(row.shape()).axes(row.axisArray()).forward(x, y);
          default -> throw new IllegalArgumentException("no recording " + row.operation());
        });
  }
}
