package io.github.cufft4j.benchmarks;

import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jtransforms.fft.DoubleFFT_1D;
import org.jtransforms.fft.DoubleFFT_2D;
import org.jtransforms.fft.DoubleFFT_3D;
import org.jtransforms.utils.CommonUtils;

/** JTransforms on all cores, which is its default. */
final class JTransforms {
  private JTransforms() {}

  static Trial trial(Problem problem) {
    int[] n = problem.lengths;
    if (problem.batch > 1) {
      return batchTrial(problem);
    }
    Consumer<double[]> forward =
        switch (n.length) {
          case 1 -> new DoubleFFT_1D(n[0])::complexForward;
          case 2 -> new DoubleFFT_2D(n[0], n[1])::complexForward;
          default -> new DoubleFFT_3D(n[0], n[1], n[2])::complexForward;
        };
    return Trial.inPlace(problem, forward, () -> {});
  }

  /** It has no batches, so the rows are shared out among the cores, with one thread to a row. */
  private static Trial batchTrial(Problem problem) {
    int n = problem.lengths[0];
    DoubleFFT_1D fft = new DoubleFFT_1D(n);
    CommonUtils.setThreadsBeginN_1D_FFT_2Threads(n);
    return Trial.inPlace(
        problem,
        data ->
            IntStream.range(0, problem.batch)
                .parallel()
                .forEach(row -> fft.complexForward(data, 2 * n * row)),
        CommonUtils::resetThreadsBeginN_FFT);
  }
}
