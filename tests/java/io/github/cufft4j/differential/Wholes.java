package io.github.cufft4j.differential;

import io.github.cufft4j.Boundary;
import io.github.cufft4j.DType;
import io.github.cufft4j.Dft;
import java.util.Arrays;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A formula's functions of whole arrays, in plain Java. All results are complex doubles. */
final class Wholes {
  private Wholes() {}

  static Tensor of(long[] shape, Function<long[], Complex> element) {
    return fromFlat(shape, i -> element.apply(Tensor.place(shape, i)));
  }

  static Tensor fromFlat(long[] shape, IntFunction<Complex> element) {
    Tensor result = Tensor.zeros(DType.COMPLEX128, shape);
    IntStream.range(0, result.size()).forEach(i -> result.set(i, element.apply(i)));
    return result;
  }

  static Tensor broadcast(Tensor x, long[] shape) {
    return of(shape, place -> x.get(x.broadcastFrom(place), Boundary.ZERO));
  }

  static Tensor map(Tensor x, UnaryOperator<Complex> function) {
    return fromFlat(x.shape(), i -> function.apply(x.get(i)));
  }

  static Tensor zip(Tensor a, Tensor b, BinaryOperator<Complex> function) {
    return fromFlat(a.shape(), i -> function.apply(a.get(i), b.get(i)));
  }

  static Tensor moved(Tensor x, long[] offsets, Boundary boundary) {
    return of(
        x.shape(),
        place ->
            x.get(
                IntStream.range(0, place.length).mapToLong(a -> place[a] + offsets[a]).toArray(),
                boundary));
  }

  static Tensor resized(Tensor x, long[] shape) {
    return of(shape, place -> x.get(place, Boundary.ZERO));
  }

  /** With the axes kept. */
  static Tensor reduced(Tensor x, int[] axes, BinaryOperator<Complex> combine) {
    long[] kept = x.shape().clone();
    Arrays.stream(axes).forEach(axis -> kept[axis] = 1);
    Tensor outputs = Tensor.zeros(DType.FLOAT64, kept);
    Complex[] totals = new Complex[outputs.size()];
    for (int i = 0; i < x.size(); i++) {
      int at = Tensor.flat(kept, outputs.broadcastFrom(Tensor.place(x.shape(), i)), Boundary.ZERO);
      totals[at] = totals[at] == null ? x.get(i) : combine.apply(totals[at], x.get(i));
    }
    return fromFlat(kept, i -> totals[i]);
  }

  /** With no scale. */
  static Tensor transformed(Tensor x, int[] axes, int sign) {
    return new Tensor(
        DType.COMPLEX128, x.shape(), Dft.complex(map(x, z -> z).values(), x.shape(), axes, sign));
  }

  private static IntStream lineStarts(long[] shape, int axis) {
    int inner = Tensor.span(shape, axis + 1, shape.length);
    return IntStream.range(0, Tensor.size(shape)).filter(i -> i / inner % shape[axis] == 0);
  }

  static Tensor runningSums(Tensor x, int axis) {
    Tensor sums = map(x, z -> z);
    int step = Tensor.span(x.shape(), axis + 1, x.shape().length);
    for (int i = 0; i < sums.size(); i++) {
      if (i / step % x.shape()[axis] > 0) {
        sums.set(i, sums.get(i).plus(sums.get(i - step)));
      }
    }
    return sums;
  }

  /** Eliminates from the last row up, which no back end does. All four have one shape. */
  static Tensor solved(Tensor a, Tensor b, Tensor c, Tensor d, int axis) {
    Tensor pivots = map(b, z -> z);
    Tensor x = map(d, z -> z);
    int step = Tensor.span(d.shape(), axis + 1, d.shape().length);
    for (int first : lineStarts(d.shape(), axis).toArray()) {
      int last = first + ((int) d.shape()[axis] - 1) * step;
      for (int i = last - step; i >= first; i -= step) {
        Complex factor = c.get(i).over(pivots.get(i + step));
        pivots.set(i, pivots.get(i).minus(factor.times(a.get(i + step))));
        x.set(i, x.get(i).minus(factor.times(x.get(i + step))));
      }
      for (int i = first; i <= last; i += step) {
        Complex known = i == first ? Complex.of(0) : a.get(i).times(x.get(i - step));
        x.set(i, x.get(i).minus(known).over(pivots.get(i)));
      }
    }
    return x;
  }

  /** For an array of this type. */
  static double[] stored(Tensor x, DType dtype) {
    Tensor result = Tensor.zeros(dtype, x.shape());
    IntStream.range(0, x.size()).forEach(i -> result.set(i, x.get(i)));
    return result.values();
  }
}
