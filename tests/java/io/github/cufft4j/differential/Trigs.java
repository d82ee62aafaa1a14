package io.github.cufft4j.differential;

import io.github.cufft4j.Boundary;
import io.github.cufft4j.Norm;
import io.github.cufft4j.TrigTransform;
import io.github.cufft4j.Types;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;

/** Cosine and sine transforms against the sums in SciPy's manual. */
final class Trigs {
  private final Trial trial;
  private final boolean sine;
  private final int type;
  private final Norm norm;
  private double gain = 1;

  Trigs(Trial trial) {
    this.trial = trial;
    sine = trial.note("sine", trial.oneIn(2));
    type = trial.note("type", 1 + trial.below(4));
    norm = trial.option(Norm.class);
  }

  private int period(int n) {
    return 2 * (type > 1 ? n : sine ? n + 1 : n - 1);
  }

  /** Whether this term of the series has no mirror image. */
  private boolean isUnpaired(int index, int n) {
    return type == 1 ? !sine && (index == 0 || index == n - 1) : index == (sine ? n - 1 : 0);
  }

  private Tensor along(Tensor x, int axis, boolean inverse) {
    int n = (int) x.shape()[axis];
    int kind = inverse && (type == 2 || type == 3) ? 5 - type : type;
    int whole = sine ? 2 : 0;
    double scale =
        norm == Norm.ORTHO
            ? 1 / Math.sqrt(period(n))
            : norm == (inverse ? Norm.BACKWARD : Norm.FORWARD) ? 1.0 / period(n) : 1;
    // Alone on its axis, an element is multiplied by exactly 2, 1 or the root of 2.
    boolean isAlone = n == 1 && norm != Norm.ORTHO;
    gain *= scale * (isAlone && kind == 2 ? 2 : isAlone && kind == 3 ? 1 : Math.sqrt(period(n)));
    double[] wave = new double[4 * period(n)];
    Arrays.setAll(
        wave,
        i ->
            sine
                ? Complex.turned((double) i / wave.length).im()
                : Complex.turned((double) i / wave.length).re());
    Tensor y = Tensor.zeros(x.dtype(), x.shape());
    int inner = Tensor.span(x.shape(), axis + 1, x.shape().length);
    double ortho = norm == Norm.ORTHO ? Math.sqrt(2) : 1;
    for (int i = 0; i < y.values().length; i++) {
      int k = i / inner % n;
      // Frequencies and places are doubled, since some lie halfway.
      long frequency = 2L * k + (kind >= 3 ? 1 : whole);
      DoubleSummaryStatistics sum =
          new DoubleSummaryStatistics(); // a plain sum errs more than an FFT
      for (int j = 0; j < n; j++) {
        long place = 2L * j + (kind % 2 == 0 ? 1 : whole);
        double weight = kind % 2 == 1 && isUnpaired(j, n) ? ortho : 2;
        sum.accept(
            weight
                * x.values()[i + (j - k) * inner]
                * wave[(int) (frequency * place % wave.length)]);
      }
      y.values()[i] = sum.getSum() * scale / (kind <= 2 && isUnpaired(k, n) ? ortho : 1);
    }
    return y;
  }

  private Tensor transform(Tensor x, int[] axes, boolean inverse) {
    for (int axis : axes) {
      x = along(x, axis, inverse);
    }
    return x;
  }

  void run() {
    int rank = trial.rank();
    int budget = trial.budget();
    int[] axes = trial.someAxes(rank);
    long[] shape = Transforms.shapeFor(trial, rank, axes, budget);
    if (type == 1 && !sine) {
      Arrays.stream(axes).forEach(axis -> shape[axis] = Math.max(2, shape[axis]));
    }
    if (Tensor.size(shape) > 2 * budget) {
      return;
    }
    Operand in = trial.anywhere("in", trial.tensor(Types.type(trial.oneIn(2), false), shape));
    Operand out =
        trial.oneIn(2) ? in : trial.anywhere("out", trial.tensor(in.initial.dtype(), shape));
    TrigTransform plan =
        (sine ? trial.dev.dst(shape) : trial.dev.dct(shape))
            .type(type)
            .axes(trial.fromEitherEnd(axes, rank))
            .norm(norm);
    int call = trial.note("forward, inverse or filter", trial.below(3));
    Tensor result = transform(in.initial, axes, call == 1);
    if (call < 2) {
      out.expect(result.values(), 2 * gain);
      trial.run(
          call == 0
              ? () -> plan.forward(in.data, out.data)
              : () -> plan.inverse(in.data, out.data));
      return;
    }
    Tensor factors = trial.tensor(in.initial.dtype(), trial.shapeThatBroadcastsTo(shape));
    Operand multiplier = trial.onDevice("multiplier", factors);
    for (int i = 0; i < result.size(); i++) {
      result.values()[i] *=
          factors.get(factors.broadcastFrom(Tensor.place(shape, i)), Boundary.ZERO).re();
    }
    out.expect(transform(result, axes, true).values(), 4 * gain);
    trial.run(() -> plan.filter(in.data, multiplier.array(), out.data));
  }
}
