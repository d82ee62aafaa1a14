package io.github.cufft4j;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** An array's values, laid out and shortened as NumPy prints them. */
final class ArrayText {
  private static final int MOST_IN_FULL = 1000;
  private static final int EDGE = 3;
  private static final int LINE_WIDTH = 75;
  private static final MathContext DIGITS = new MathContext(8);

  private final long[] shape;
  private final boolean shortened;
  private final List<String> cells;
  private final int width;
  private final StringBuilder text = new StringBuilder();
  private int nextCell;

  ArrayText(DeviceArray array) {
    shape = array.shape();
    shortened = array.size() > MOST_IN_FULL;
    cells = fetch(array);
    width = cells.stream().mapToInt(String::length).max().orElseThrow();
    write(0);
  }

  private boolean isCut(int axis) {
    return shortened && shape[axis] > 2 * EDGE;
  }

  private int shown(int axis) {
    return isCut(axis) ? 2 * EDGE : (int) shape[axis];
  }

  private LongStream shownPlaces(int axis, long before) {
    if (axis == shape.length) {
      return LongStream.of(before);
    }
    return LongStream.range(0, shown(axis))
        .map(i -> i < EDGE ? i : i + shape[axis] - shown(axis))
        .flatMap(index -> shownPlaces(axis + 1, before * shape[axis] + index));
  }

  private List<String> fetch(DeviceArray array) {
    DType dtype = array.dtype();
    try (Indices places = array.device().indices(shownPlaces(0, 0).toArray());
        DeviceArray picked = array.device().array(dtype, places.size());
        DeviceArray wide =
            array.takeInto(picked, places).convert(DType.of(true, dtype.isComplex()))) {
      List<String> numbers =
          Arrays.stream(wide.toDoubleArray()).mapToObj(x -> number(x, dtype)).toList();
      return dtype.isComplex()
          ? IntStream.range(0, numbers.size() / 2)
              .mapToObj(i -> complex(numbers.get(2 * i), numbers.get(2 * i + 1)))
              .toList()
          : numbers;
    }
  }

  private static String number(double value, DType dtype) {
    if (!dtype.isDouble()) {
      return Float.toString((float) value);
    }
    boolean rounds = value != 0 && Math.abs(value) < 1e308;
    return Double.toString(rounds ? new BigDecimal(value, DIGITS).doubleValue() : value);
  }

  private static String complex(String re, String im) {
    return re + (im.startsWith("-") ? "" : "+") + im + "i";
  }

  private void write(int axis) {
    if (axis == shape.length) {
      String cell = cells.get(nextCell++);
      text.append(" ".repeat(width - cell.length())).append(cell);
      return;
    }
    text.append('[');
    for (int i = 0; i < shown(axis); i++) {
      if (i == EDGE && isCut(axis)) {
        separate(axis);
        text.append("...");
      }
      if (i > 0) {
        separate(axis);
      }
      write(axis + 1);
    }
    text.append(']');
  }

  private void separate(int axis) {
    int breaks = shape.length - 1 - axis;
    if (breaks == 0
        && text.length() - text.lastIndexOf("\n") + width + shape.length <= LINE_WIDTH) {
      text.append(' ');
    } else {
      text.append("\n".repeat(Math.max(breaks, 1))).append(" ".repeat(axis + 1));
    }
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
