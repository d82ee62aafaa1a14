package io.github.cufft4j;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Array;

/**
 * The rows of a rectangular jagged array, listed privately. Native threads read this list, so a
 * caller who swaps a row in mid-call cannot make them overrun.
 */
final class Rows {
  final Object[] arrays;
  final int[] extents;
  final boolean doubles;

  Rows(String name, Object[] jagged) {
    requireNonNull(jagged, name);
    doubles = jagged instanceof double[][] || jagged instanceof double[][][];
    if (jagged instanceof Object[][] sharedPlanes) {
      Object[][] planes = sharedPlanes.clone();
      int height = commonLength(name, planes, 0);
      arrays = new Object[Shapes.javaLength((long) planes.length * height)];
      for (int plane = 0; plane < planes.length; plane++) {
        System.arraycopy(planes[plane], 0, arrays, plane * height, height);
      }
      extents = new int[] {planes.length, height, commonLength(name, arrays, height)};
    } else {
      arrays = jagged.clone();
      extents = new int[] {arrays.length, commonLength(name, arrays, 0)};
    }
  }

  /** Names entry {@code index} of {@link #arrays} as the user would. */
  String path(String name, int index) {
    return path(name, index, extents.length > 2 ? extents[1] : 0);
  }

  private static String path(String name, int index, int height) {
    return name
        + (height == 0 ? "[" + index + "]" : "[" + index / height + "][" + index % height + "]");
  }

  private static int commonLength(String name, Object[] arrays, int height) {
    int common = 0;
    for (int i = 0; i < arrays.length; i++) {
      if (arrays[i] == null) {
        throw new NullPointerException(path(name, i, height));
      }
      int length = Array.getLength(arrays[i]);
      if (i > 0 && length != common) {
        throw new IllegalArgumentException(
            "%s is ragged: needed length %s as in %s, given %s"
                .formatted(path(name, i, height), common, path(name, 0, height), length));
      }
      common = length;
    }
    return common;
  }
}
