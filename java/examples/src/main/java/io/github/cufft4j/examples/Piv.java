package io.github.cufft4j.examples;

import io.github.cufft4j.Boundary;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Formula;
import io.github.cufft4j.Recording;
import io.github.cufft4j.Scope;
import java.util.List;
import java.util.stream.Stream;

/**
 * Particle image velocimetry, in floats: how far each window of one frame has moved in the next.
 * The windows have 32^2 pixels and overlap by half. A step takes a pair of frames.
 */
public final class Piv implements Model {
  private static final int WINDOW = 32;
  private static final int HOP = 16;
  private static final String RUNNER_UP =
      """
      let y = abs(index(2) - floor(peak / W)); let x = abs(index(3) - peak % W)
      second = maxOf(min(y, W - y) <= 2 && min(x, W - x) <= 2 ? 0 : corr, 2, 3)""";

  // The top of a Gaussian through the peak and its neighbours.
  private static final String REFINE =
      """
      let i = index(0); let j = index(1); let y = floor(peak / W); let x = peak % W
      let top = corr.at(i, j, y, x); let c = log(max(top, 1e-3))
      let up = log(max(corr.at(i, j, y - 1, x), 1e-3)); let down = log(max(corr.at(i, j, y + 1, x), 1e-3))
      let left = log(max(corr.at(i, j, y, x - 1), 1e-3)); let right = log(max(corr.at(i, j, y, x + 1), 1e-3))
      dy = (y + W / 2) % W - W / 2 + (up - down) / (2 * (up - 2 * c + down))
      dx = (x + W / 2) % W - W / 2 + (left - right) / (2 * (left - 2 * c + right))
      ratio = top / second""";

  private final Scope s;
  private final long rows;
  private final long columns;
  private final DeviceArray vectors;

  /** {@code frames} is [2][height][width], and is read at each step. */
  public Piv(DeviceArray frames) {
    s = frames.device().scope().bind("frames", frames).bind("W", WINDOW).bind("hop", HOP);
    rows = (frames.shape()[1] - WINDOW) / HOP + 1;
    columns = (frames.shape()[2] - WINDOW) / HOP + 1;
    vectors = s.device().array(DType.FLOAT32, 3, rows, columns, 1, 1);
    s.bind("dy", vectors.slice(0)).bind("dx", vectors.slice(1)).bind("ratio", vectors.slice(2));
  }

  @Override
  public Recording recordStep() {
    Device dev = s.device();
    DeviceArray windows = s.array("windows", DType.FLOAT32, 2, rows, columns, WINDOW, WINDOW);
    DeviceArray spectra = dev.array(DType.COMPLEX64, 2, rows, columns, WINDOW, WINDOW / 2 + 1);
    DeviceArray cross = s.array("cross", DType.COMPLEX64, spectra.slice(0).shape());
    DeviceArray corr = s.array("corr", DType.FLOAT32, rows, columns, WINDOW, WINDOW);
    Stream.of("peak", "second").forEach(name -> s.array(name, DType.FLOAT32, rows, columns, 1, 1));
    s.bind("a", spectra.slice(0)).bind("b", spectra.slice(1));
    Formula cut =
        s.formula(
            "windows = frames.at(index(0), index(1) * hop + index(3), index(2) * hop + index(4))");
    Formula correlateWithoutMeans = s.formula("cross = index(2) + index(3) == 0 ? 0 : conj(a) * b");
    List<Formula> search =
        List.of(
            s.formula("peak = argmax(corr, 2, 3)"),
            s.formula(RUNNER_UP),
            s.formula(REFINE).boundary(Boundary.WRAP));
    return dev.record(
        () -> {
          cut.run();
          dev.realFft(windows.shape()).axes(3, 4).forward(windows, spectra);
          correlateWithoutMeans.run();
          dev.realFft(corr.shape()).axes(2, 3).inverseDestroying(cross, corr);
          search.forEach(Formula::run);
        });
  }

  /** For each window: the move down, the move across, and the peak's ratio to the second. */
  @Override
  public DeviceArray state() {
    return vectors;
  }
}
