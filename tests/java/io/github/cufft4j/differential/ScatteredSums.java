package io.github.cufft4j.differential;

import io.github.cufft4j.DType;
import io.github.cufft4j.Data;
import io.github.cufft4j.Nufft;
import io.github.cufft4j.Types;
import java.util.Arrays;
import java.util.List;

/** Non-uniform FFTs against their sums, term by term. */
final class ScatteredSums {
  private ScatteredSums() {}

  private static Tensor draw(Trial trial, Tensor x, double middle, double extent) {
    boolean doubles = Types.isDouble(x.dtype());
    Arrays.setAll(
        x.values(),
        i -> {
          double angle = middle + extent * (trial.random.nextDouble() - 0.5);
          return doubles ? angle : (float) angle;
        });
    return Points.spoilSome(trial, x);
  }

  /** exp(i k x) for each mode. Java's sine and cosine reduce an angle of any size exactly. */
  private static Complex[] waves(Tensor[] coordinates, int point, long[] modes) {
    Complex[] waves = {Complex.of(1)};
    for (int a = 0; a < modes.length; a++) {
      double x = coordinates[a].values()[point];
      double angle = Math.atan2(Math.sin(x), Math.cos(x));
      int n = (int) modes[a];
      Complex[] longer = new Complex[waves.length * n];
      for (int i = 0; i < n; i++) {
        int k = 2 * i < n ? i : i - n;
        Complex wave = new Complex(Math.cos(k * angle), Math.sin(k * angle));
        for (int before = 0; before < waves.length; before++) {
          longer[before * n + i] = waves[before].times(wave);
        }
      }
      waves = longer;
    }
    return waves;
  }

  private static Tensor sums(
      Tensor[] coordinates, long[] modes, boolean toModes, Tensor in, Tensor out) {
    Tensor sums = Tensor.zeros(out.dtype(), out.shape());
    int count = coordinates[0].size();
    int members = (toModes ? in : out).size() / count;
    for (int point = 0; point < count; point++) {
      if (toModes && !Points.isFinite(coordinates, point)) {
        continue;
      }
      Complex[] waves = waves(coordinates, point, modes);
      for (int i = 0; i < members * waves.length; i++) {
        int value = i / waves.length * count + point;
        Complex wave = waves[i % waves.length];
        if (toModes) {
          sums.set(i, sums.get(i).plus(in.get(value).times(wave.conjugate())));
        } else {
          sums.set(value, sums.get(value).plus(in.get(i).times(wave)));
        }
      }
    }
    return sums;
  }

  static void run(Trial trial) {
    DType dtype = Types.type(trial.oneIn(2), true);
    int digits = 2 + trial.below(Types.isDouble(dtype) || trial.oneIn(3) ? 11 : 3);
    double tolerance =
        trial.note(
            "tolerance",
            Math.pow(10, -digits) * (trial.oneIn(2) ? 1 : trial.random.nextDouble(1, 10)));
    int rank = 1 + trial.below(3);
    long[] modes = trial.shape(rank, 600, trial.oneIn(2) ? 40 : 4000);
    long[] shape =
        trial.shape(
            1 + trial.below(2), 20_000 / rank / rank, 30 * trial.budget() / Tensor.size(modes));
    DType precision = Types.type(trial.oneIn(2), false);
    double extent =
        trial.note("extent", trial.pick(List.of(2 * Math.PI, 2 * Math.PI, 0.3, 1e3, 1e13)));
    Tensor[] coordinates = new Tensor[rank];
    Arrays.setAll(
        coordinates, a -> draw(trial, Tensor.zeros(precision, shape), trial.below(7), extent));
    long[] stack = Points.stack(trial);
    Data[] points = Points.place(trial, coordinates);
    Operand[] both =
        Points.place(
            trial,
            stack,
            trial.tensor(dtype, Tensor.join(stack, shape)),
            trial.tensor(dtype, Tensor.join(stack, modes)));
    boolean toModes = trial.note("to modes", trial.oneIn(2));
    Operand in = both[toModes ? 0 : 1];
    Operand out = both[toModes ? 1 : 0];
    // Few or crowded sums can all be small by chance, so the terms' size counts too.
    double termsNorm =
        in.initial.norm() * Math.sqrt((double) out.initial.size() / Tensor.size(stack));
    Tensor sums = sums(coordinates, modes, toModes, in.initial, out.initial);
    double reached = Types.isDouble(dtype) ? tolerance : Math.max(tolerance, 1e-4);
    out.expectInNorm(sums.values(), 3 * reached * Math.max(sums.norm(), termsNorm));
    Nufft nufft = trial.own(trial.dev.nufft(tolerance, modes));
    Points.run(
        trial,
        points,
        nufft::setPoints,
        toModes ? () -> nufft.toModes(in.data, out.data) : () -> nufft.toPoints(in.data, out.data));
  }
}
