package io.github.cufft4j.differential;

import io.github.cufft4j.Boundary;
import io.github.cufft4j.DType;
import java.util.Arrays;
import java.util.function.ToIntFunction;

/** An array in plain Java. Complex values are interleaved, and floats are held as doubles. */
record Tensor(DType dtype, long[] shape, double[] values) {
  /** A flat index that stands for a zero. */
  static final int NOWHERE = Integer.MIN_VALUE;

  static Tensor zeros(DType dtype, long... shape) {
    return new Tensor(dtype, shape, new double[size(shape) * (dtype.isComplex() ? 2 : 1)]);
  }

  static int size(long[] shape) {
    return span(shape, 0, shape.length);
  }

  static int span(long[] shape, int from, int to) {
    long span = 1;
    for (int axis = from; axis < to; axis++) {
      span = Math.multiplyExact(span, shape[axis]);
    }
    return Math.toIntExact(span);
  }

  static long[] join(long[] front, long[] back) {
    long[] both = Arrays.copyOf(front, front.length + back.length);
    System.arraycopy(back, 0, both, front.length, back.length);
    return both;
  }

  static long[] place(long[] shape, int flat) {
    long[] place = new long[shape.length];
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      place[axis] = flat % shape[axis];
      flat /= (int) shape[axis];
    }
    return place;
  }

  /** The flat index whose value numpy.pad puts at this place, found one bounce at a time. */
  static int flat(long[] shape, long[] place, Boundary boundary) {
    long flat = 0;
    for (int axis = 0; axis < shape.length; axis++) {
      long n = shape[axis];
      long i = place[axis];
      while (i < 0 || i >= n) {
        switch (boundary) {
          case ZERO -> {
            return NOWHERE;
          }
          case WRAP -> i += i < 0 ? n : -n;
          case EDGE -> i = i < 0 ? 0 : n - 1;
          case REFLECT -> i = n == 1 ? 0 : i < 0 ? -i : 2 * n - 2 - i;
          case SYMMETRIC -> i = i < 0 ? -1 - i : 2 * n - 1 - i;
        }
      }
      flat = flat * n + i;
    }
    return (int) flat;
  }

  /** The place in this tensor that broadcasts to a place in a larger shape. */
  long[] broadcastFrom(long[] place) {
    long[] own = new long[shape.length];
    Arrays.setAll(own, a -> shape[a] == 1 ? 0 : place[place.length - shape.length + a]);
    return own;
  }

  int size() {
    return size(shape);
  }

  int parts() {
    return dtype.isComplex() ? 2 : 1;
  }

  Complex get(int flat) {
    return flat == NOWHERE
        ? Complex.of(0)
        : new Complex(values[flat * parts()], parts() == 2 ? values[2 * flat + 1] : 0);
  }

  Complex get(long[] place, Boundary boundary) {
    return get(flat(shape, place, boundary));
  }

  void set(int flat, Complex value) {
    values[flat * parts()] = value.re();
    if (parts() == 2) {
      values[2 * flat + 1] = value.im();
    }
  }

  /** A tensor whose elements come from the flat indices that {@code source} gives for them. */
  Tensor gather(DType type, long[] newShape, ToIntFunction<long[]> source) {
    Tensor result = zeros(type, newShape);
    for (int i = 0; i < result.size(); i++) {
      result.set(i, get(source.applyAsInt(place(newShape, i))));
    }
    return result;
  }

  /** The L2 norm of all but NaNs. */
  double norm() {
    return Math.sqrt(Arrays.stream(values).filter(x -> !Double.isNaN(x)).map(x -> x * x).sum());
  }

  Tensor copy() {
    return new Tensor(dtype, shape, values.clone());
  }

  @Override
  public String toString() {
    return dtype + Arrays.toString(shape);
  }
}
