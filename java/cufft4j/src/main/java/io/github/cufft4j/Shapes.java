package io.github.cufft4j;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;

/** Arithmetic on shapes that C has already checked. */
final class Shapes {
  // JVMs refuse the last few lengths below 2^31.
  private static final int MAX_JAVA_LENGTH = Integer.MAX_VALUE - 8;

  private Shapes() {}

  static long size(long[] shape) {
    long size = 1;
    for (long length : shape) {
      size *= length;
    }
    return size;
  }

  static long[] notEmpty(String name, long[] shape) {
    if (Arrays.stream(shape).anyMatch(length -> length < 1)) {
      throw new IllegalArgumentException(
          name + " is empty: needed lengths of at least 1, given " + Arrays.toString(shape));
    }
    return shape;
  }

  static long[] widen(String name, int[] values) {
    return Arrays.stream(requireNonNull(values, name)).asLongStream().toArray();
  }

  /** Zero after a wrong input, so that the operation refuses it before a huge array is made. */
  static int outputLength(int given, long inputLength, long outputLength) {
    return given == inputLength ? javaLength(outputLength) : 0;
  }

  static int outputLength(int given, long[] in, long[] out, int parts) {
    return outputLength(given, size(in) * parts, size(out) * parts);
  }

  static int javaLength(long length) {
    if (length > MAX_JAVA_LENGTH) {
      throw new IllegalArgumentException(
          "needed a Java array of "
              + length
              + " entries, and one holds at most "
              + MAX_JAVA_LENGTH);
    }
    return (int) length;
  }
}
