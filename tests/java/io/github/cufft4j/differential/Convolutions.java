package io.github.cufft4j.differential;

import io.github.cufft4j.Boundary;
import io.github.cufft4j.Convolution;
import io.github.cufft4j.Convolution.Algorithm;
import io.github.cufft4j.Convolution.Mode;
import io.github.cufft4j.DType;
import io.github.cufft4j.Types;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Convolution, correlation and the adjoint, term by term. */
final class Convolutions {
  private enum Direction {
    CONVOLVE,
    CORRELATE,
    ADJOINT
  }

  private Convolutions() {}

  static void run(Trial trial) {
    int rank = 1 + trial.below(3);
    int budget = trial.budget();
    long[] taps = trial.shape(rank, rank == 1 ? 130 : 18, 400_000 / budget + 3);
    long[] signal = trial.shape(rank + trial.below(3), budget, budget);
    int batchRank = signal.length - rank;
    boolean nests =
        IntStream.range(0, rank).allMatch(a -> taps[a] <= signal[batchRank + a])
            || IntStream.range(0, rank).allMatch(a -> taps[a] >= signal[batchRank + a]);
    Mode drawn = trial.option(Mode.class);
    Mode mode = drawn == Mode.VALID && !nests ? Mode.SAME : drawn;
    Boundary boundary = trial.boundary();
    Direction direction = trial.option(Direction.class);
    DType dtype = trial.option(DType.class);
    Tensor kernel =
        trial.tensor(Types.type(trial.oneIn(2), dtype.isComplex() && trial.oneIn(2)), taps);

    Convolution convolution =
        trial
            .own(trial.dev.convolution(trial.onDevice("kernel", kernel).data, signal))
            .mode(mode)
            .boundary(boundary)
            .algorithm(trial.option(Algorithm.class));
    long[] centres = new long[rank];
    long[] result = signal.clone();
    for (int a = 0; a < rank; a++) {
      long n = signal[batchRank + a];
      centres[a] =
          mode == Mode.FULL ? 0 : mode == Mode.SAME ? (taps[a] - 1) / 2 : Math.min(n, taps[a]) - 1;
      result[batchRank + a] =
          mode == Mode.FULL ? n + taps[a] - 1 : mode == Mode.SAME ? n : Math.abs(n - taps[a]) + 1;
    }
    if (mode == Mode.SAME && trial.oneIn(2)) {
      long[] origin = trial.note("origin", Arrays.stream(taps).map(trial::below).toArray());
      convolution = convolution.origin(origin);
      Arrays.setAll(
          centres, a -> direction == Direction.CORRELATE ? taps[a] - 1 - origin[a] : origin[a]);
    }
    if ((long) Tensor.size(result) * kernel.size() > 4_000_000) {
      return;
    }

    boolean adjoint = direction == Direction.ADJOINT;
    Operand in = trial.anywhere("in", trial.tensor(dtype, adjoint ? result : signal));
    Operand out =
        mode == Mode.SAME && trial.oneIn(3)
            ? in
            : trial.anywhere("out", trial.tensor(dtype, adjoint ? signal : result));
    Tensor sums = Tensor.zeros(dtype, out.initial.shape());
    addTerms(
        in.initial,
        kernel,
        centres,
        mode == Mode.VALID ? Boundary.ZERO : boundary,
        direction,
        sums);
    double largest = Arrays.stream(sums.values()).map(Math::abs).max().orElseThrow();
    out.expect(sums.values(), largest + 4 * Math.sqrt(kernel.size()));
    Convolution chosen = dtype.isComplex() ? convolution.complex() : convolution;
    trial.run(
        switch (direction) {
          case CONVOLVE -> () -> chosen.convolve(in.data, out.data);
          case CORRELATE -> () -> chosen.correlate(in.data, out.data);
          case ADJOINT -> () -> chosen.adjoint(in.data, out.data);
        });
  }

  private static void addTerms(
      Tensor in,
      Tensor kernel,
      long[] centres,
      Boundary boundary,
      Direction direction,
      Tensor out) {
    boolean adjoint = direction == Direction.ADJOINT;
    long[] signal = (adjoint ? out : in).shape();
    long[] result = (adjoint ? in : out).shape();
    for (int j = 0; j < kernel.size(); j++) {
      long[] tap = Tensor.place(kernel.shape(), j);
      Complex weight = kernel.get(direction == Direction.CORRELATE ? kernel.size() - 1 - j : j);
      weight = direction == Direction.CONVOLVE ? weight : weight.conjugate();
      for (int i = 0, count = Tensor.size(result); i < count; i++) {
        long[] at = Tensor.place(result, i);
        for (int a = 0; a < tap.length; a++) {
          at[at.length - tap.length + a] += centres[a] - tap[a];
        }
        int source = Tensor.flat(signal, at, boundary);
        if (source != Tensor.NOWHERE) {
          int to = adjoint ? source : i;
          out.set(to, out.get(to).plus(weight.times(in.get(adjoint ? i : source))));
        }
      }
    }
  }
}
