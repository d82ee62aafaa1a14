package io.github.cufft4j;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;

/** Points, given as one array for each axis. */
final class Coordinates {
  private Coordinates() {}

  static HostData[] flat(Object[] arrays) {
    HostData[] points = new HostData[requireNonNull(arrays, "coordinates").length];
    Arrays.setAll(points, axis -> HostData.flat(name(axis), arrays[axis]));
    return points;
  }

  static String name(int axis) {
    return "coordinates[" + axis + "]";
  }
}
