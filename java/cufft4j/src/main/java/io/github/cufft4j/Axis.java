package io.github.cufft4j;

import static java.util.Objects.requireNonNull;

/** The coordinates at which one axis of a table is sampled. */
public final class Axis {
  // AxisKind in native/ops/interpolation/table.h.
  private static final int UNIFORM = 0;
  private static final int PERIODIC = 1;
  private static final int NODES = 2;

  /** The kind, the number of samples, and then the numbers that describe them. */
  final double[] packed;

  private Axis(int kind, long samples, double... numbers) {
    packed = new double[2 + numbers.length];
    packed[0] = kind;
    packed[1] = (double) samples;
    System.arraycopy(numbers, 0, packed, 2, numbers.length);
  }

  /** Evenly spaced samples from {@code first} to {@code last}, both included, rising or falling. */
  public static Axis uniform(double first, double last, long samples) {
    checkSamples("samples", samples);
    if (!isSpacing((last - first) / (samples - 1))) {
      throw new IllegalArgumentException(
          "first, last: needed finite numbers that differ, given " + first + " and " + last);
    }
    return new Axis(UNIFORM, samples, first, last);
  }

  /** Evenly spaced samples from {@code start} on, which repeat after {@code period}. */
  public static Axis periodic(double start, double period, long samples) {
    checkSamples("samples", samples);
    if (!isSpacing((start + period) - start) || !isSpacing(period / samples)) {
      throw new IllegalArgumentException(
          "start, period: needed finite numbers and a period other than 0, given "
              + start
              + " and "
              + period);
    }
    return new Axis(PERIODIC, samples, start, period);
  }

  /** Samples at these nodes, which rise or fall strictly. */
  public static Axis of(double... nodes) {
    double[] copy = requireNonNull(nodes, "nodes").clone();
    checkSamples("nodes", copy.length);
    for (int i = 0; i < copy.length; i++) {
      String fault = faultOf(copy, i);
      if (fault != null) {
        throw new IllegalArgumentException(
            "nodes[%s] is %s: needed finite nodes that rise or fall strictly, given %s%s"
                .formatted(i, fault, copy[i], i == 0 ? "" : " after " + copy[i - 1]));
      }
    }
    return new Axis(NODES, copy.length, copy);
  }

  /** Returns the number of samples. */
  public long samples() {
    return (long) packed[1];
  }

  /** Null if this node is in order, given that those before it are. */
  private static String faultOf(double[] nodes, int i) {
    if (!Double.isFinite(nodes[i])) {
      return "not finite";
    }
    if (i > 0 && nodes[i] == nodes[i - 1]) {
      return "repeated";
    }
    if (i > 0 && (nodes[i] > nodes[i - 1]) != (nodes[1] > nodes[0])) {
      return "unsorted";
    }
    return Double.isFinite(nodes[i] - nodes[0]) ? null : "more than 1.8e308 from the first";
  }

  private static boolean isSpacing(double difference) {
    return difference != 0 && Double.isFinite(difference);
  }

  private static void checkSamples(String name, long samples) {
    if (samples < 2 || samples > 1L << 48) {
      throw new IllegalArgumentException(
          name + ": needed at least 2 and at most 2^48, given " + samples);
    }
  }
}
