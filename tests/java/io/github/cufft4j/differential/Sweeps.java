package io.github.cufft4j.differential;

import io.github.cufft4j.Scope;
import io.github.cufft4j.Types;
import java.util.Arrays;

/** Random running sums and tridiagonal systems, up to lines that take several passes. */
final class Sweeps {
  private Sweeps() {}

  static void run(Trial trial) {
    int budget = trial.budget();
    long[] shape = trial.note("shape", trial.shape(trial.rank(), budget, budget));
    run(trial, shape, trial.below(shape.length), trial.oneIn(2));
  }

  static void run(Trial trial, long[] shape, int axis, boolean solves) {
    boolean doubles = trial.oneIn(2);
    boolean complex = trial.oneIn(3);
    Operand in = trial.onDevice("d", trial.tensor(Types.type(doubles, complex), shape));
    Operand out =
        trial.oneIn(3) ? in : trial.onDevice("x", trial.tensor(in.initial.dtype(), shape));
    Scope s = trial.dev.scope().bind("d", in.array()).bind("x", out.array());
    s.bind("axis", trial.note("axis", trial.fromEitherEnd(axis, shape.length)));
    Tensor expected;
    if (solves) {
      Tensor[] bands = new Tensor[3];
      Arrays.setAll(bands, k -> band(trial, s, "abc".substring(k, k + 1), in.initial));
      expected = Wholes.solved(bands[0], bands[1], bands[2], in.initial, axis);
    } else {
      expected = Wholes.runningSums(in.initial, axis);
    }
    // Sums of quarters are exact.
    out.expect(Wholes.stored(expected, in.initial.dtype()), solves ? 1 : 0);
    trial.run(s.formula(solves ? "x = tridiagonal(a, b, c, d, axis)" : "x = cumsum(d, axis)")::run);
  }

  /** The diagonal dominates. */
  private static Tensor band(Trial trial, Scope s, String name, Tensor sides) {
    Tensor band =
        trial.tensor(
            Types.type(Types.isDouble(sides.dtype()), sides.parts() == 2 && trial.oneIn(3)),
            trial.note(name, trial.shapeThatBroadcastsTo(sides.shape())));
    for (int i = 0; name.equals("b") && i < band.size(); i++) {
      band.set(i, band.get(i).plus(Complex.of(trial.oneIn(2) ? 8 : -8)));
    }
    s.bind(name, trial.onDevice(name, band).array());
    return Wholes.broadcast(band, sides.shape());
  }
}
