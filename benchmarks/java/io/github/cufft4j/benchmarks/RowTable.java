package io.github.cufft4j.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.github.cufft4j.Device;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A table of rows.txt. -Dsweep.only picks rows by a pattern, and -Dsweep.worst says how many a
 * summary lists.
 */
record RowTable(String name, String title, List<Column> columns, List<List<String>> rows) {
  private static final Pattern CHOICES = Pattern.compile("\\{(.*?)}");

  /** {@code who} is empty for a ratio. {@code place} is that of its name in a row. */
  record Column(String heading, String who, int place) {
    static Column parse(String text) {
      List<String> parts = List.of(text.replaceFirst(" 2$", "").split(" = "));
      return text.contains(" = ")
          ? new Column(parts.get(0), parts.get(1), text.endsWith(" 2") ? 2 : 1)
          : new Column(text, "", 1);
    }

    boolean isPeer() {
      return who.matches("[A-Z].*");
    }
  }

  private record Result(String name, String cells, double ratio) {}

  static List<RowTable> all() throws IOException {
    try (InputStream list = RowTable.class.getResourceAsStream("/rows.txt")) {
      String text = new String(list.readAllBytes(), UTF_8).replaceAll("(?m)^//.*\\R", "").strip();
      return Stream.of(text.split("\\R\\R")).map(table -> parse(table.lines().toList())).toList();
    }
  }

  private static RowTable parse(List<String> lines) {
    List<String> head = List.of(lines.get(0).split(": "));
    return new RowTable(
        head.get(0),
        head.get(1),
        Stream.of(lines.get(1).split(" \\| ")).map(Column::parse).toList(),
        lines.stream()
            .skip(2)
            .flatMap(RowTable::expand)
            .map(
                line ->
                    List.of(
                        (line.contains("|") ? line : "`" + line + "` | " + line).split(" \\| ")))
            .filter(row -> row.get(1).matches(System.getProperty("sweep.only", ".*")))
            .toList());
  }

  private static Stream<String> expand(String line) {
    Matcher choices = CHOICES.matcher(line);
    return choices.find()
        ? Stream.of(choices.group(1).split(","))
            .map(choices::replaceFirst)
            .flatMap(RowTable::expand)
        : Stream.of(line);
  }

  private static Timing time(String who, String name) {
    System.setProperty("cufft4j.fuse", Boolean.toString(!who.equals("unfused")));
    try {
      return Timing.of(
          who.equals("serial")
              ? Contender.oneThread()
              : who.equals("cpu") ? Device.openCpu() : Device.openGpu(0),
          name);
    } finally {
      System.clearProperty("cufft4j.fuse");
    }
  }

  /**
   * Each result is checked against another column's, or failing that against the CPU back end's.
   */
  private Result measure(List<String> row, Peers peers) {
    Map<String, Timing> timings = new LinkedHashMap<>();
    for (Column column : columns.stream().filter(column -> !column.who.isEmpty()).toList()) {
      String work = row.get(column.place);
      timings.put(
          column.heading,
          column.isPeer()
              ? peers.best(column.who, work, timings.get(columns.get(0).heading).fingerprint())
              : time(column.who, work));
    }
    for (Column column : columns.stream().filter(column -> column.who.matches("[a-z]+")).toList()) {
      Timing own = timings.get(column.heading);
      boolean agrees =
          timings.values().stream()
              .anyMatch(
                  other ->
                      !other.equals(own)
                          && other.fingerprint() != null
                          && own.fingerprint().matches(other.fingerprint()));
      if (!agrees
          && !own.fingerprint()
              .matches(
                  Timing.firstResult(
                      Device.openCpu(), row.get(column.place).replace("javaT", "t")))) {
        throw new IllegalStateException(
            "wrong result for " + row.get(column.place) + " by " + column.who);
      }
    }
    List<String> cells = new ArrayList<>();
    double ratio = Double.NaN;
    for (Column column : columns) {
      double[] times =
          Stream.of(column.heading.split(" / "))
              .mapToDouble(heading -> timings.get(heading).microseconds())
              .toArray();
      String method =
          times.length > 1
              ? ""
              : timings
                  .get(column.heading)
                  .method()
                  .replace(column.who, "")
                  .replaceFirst("^/|/$", "");
      ratio = times[0] / times[times.length - 1];
      cells.add(
          times.length > 1
              ? Table.text(ratio, "x")
              : Table.text(times[0], method.isEmpty() ? "" : " (" + method + ")"));
    }
    return new Result(row.get(1), row.get(0) + " | " + String.join(" | ", cells), ratio);
  }

  void print() {
    List<String> names = rows.stream().map(row -> row.get(1)).toList();
    if (columns.stream().anyMatch(column -> column.who.equals("unfused"))) {
      // This fills the kernel cache on all cores, which saves minutes.
      names.parallelStream().forEach(work -> Timing.firstResult(Device.openGpu(0), work));
    }
    String wanted = columns.stream().filter(Column::isPeer).map(Column::who).collect(joining(","));
    Peers peers = wanted.isEmpty() || names.isEmpty() ? null : new Peers(wanted, names);
    List<String> headings =
        Stream.concat(Stream.of("Work"), columns.stream().map(Column::heading)).toList();
    if (rows.stream().noneMatch(row -> row.get(0).equals("`" + row.get(1) + "`"))) {
      Table.start(title, headings);
      rows.forEach(row -> Table.row(measure(row, peers).cells, new double[0]));
      return;
    }
    List<Result> results =
        rows.stream()
            .map(row -> measure(row, peers))
            .filter(result -> !Double.isNaN(result.ratio))
            .toList();
    Table.start(
        title, List.of("Operation", "Rows", "Over 10% behind", "Least lead", "Median lead"));
    results.stream()
        .collect(
            groupingBy(result -> result.name.split("[.:]", -1)[0], LinkedHashMap::new, toList()))
        .forEach(RowTable::summarise);
    summarise("All", results);
    Table.start("Its worst rows", headings);
    results.stream()
        .sorted(Comparator.comparingDouble(Result::ratio))
        .limit(Integer.getInteger("sweep.worst", 10))
        .forEach(result -> Table.row(result.cells, new double[0]));
  }

  private static void summarise(String label, List<Result> results) {
    double[] leads = results.stream().mapToDouble(Result::ratio).sorted().toArray();
    long behind = Arrays.stream(leads).filter(lead -> lead < 1 / 1.1).count();
    if (leads.length > 0) {
      Table.row(
          label + " | " + leads.length + " | " + behind,
          new double[0],
          leads[0],
          leads[leads.length / 2]);
    }
  }
}
