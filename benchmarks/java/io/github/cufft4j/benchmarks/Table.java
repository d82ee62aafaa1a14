package io.github.cufft4j.benchmarks;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Prints Markdown tables, a row at a time. */
final class Table {
  private Table() {}

  static void start(String title, List<String> headings) {
    System.out.printf(
        "%n### %s%n%n| %s |%n|%s%n",
        title, String.join(" | ", headings), " --- |".repeat(headings.size()));
  }

  static void row(String name, double[] microseconds, double... ratios) {
    System.out.println("| " + name + cells(microseconds, "") + cells(ratios, "x") + " |");
  }

  private static String cells(double[] values, String unit) {
    return Arrays.stream(values)
        .mapToObj(value -> " | " + text(value, unit))
        .collect(Collectors.joining());
  }

  static String text(double value, String unit) {
    if (Double.isNaN(value)) {
      return "-";
    }
    return String.format(
            Locale.ROOT,
            value < 0.1 ? "%.4f" : value < 10 ? "%.2f" : value < 100 ? "%.1f" : "%,.0f",
            value)
        + unit;
  }
}
