package io.github.cufft4j.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.cufft4j.benchmarks.Row.Fingerprint;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The timings of the scripts in benchmarks/peers, or in the folder that -Dpeers.folder names. */
final class Peers {
  private final Map<String, List<Timing>> timings = new HashMap<>();

  /** {@code peers} has commas between them. */
  Peers(String peers, List<String> names) {
    Path script =
        Path.of(
            System.getProperty("peers.folder", "benchmarks/peers"),
            peers.equals("FINUFFT") ? "on_cpu.py" : "on_gpu.py");
    List<String> command =
        new ArrayList<>(List.of("python3", "-BWignore::FutureWarning", script.toString(), peers));
    command.addAll(names);
    try {
      Process python =
          new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
      for (String line :
          new String(python.getInputStream().readAllBytes(), UTF_8).lines().toList()) {
        List<String> words = List.of(line.split(" "));
        double[] numbers = words.stream().skip(2).mapToDouble(Double::parseDouble).toArray();
        timings
            .computeIfAbsent(words.get(0), name -> new ArrayList<>())
            .add(new Timing(numbers[0], words.get(1), new Fingerprint(numbers[1], numbers[2], 0)));
      }
    } catch (IOException failure) {
      System.err.println(script + " did not run: " + failure);
    }
  }

  /** The fastest method of these peers that gives our result. */
  Timing best(String peers, String name, Fingerprint ours) {
    List<Timing> methods = new ArrayList<>(timings.getOrDefault(name, List.of()));
    methods.removeIf(timing -> !peers.contains(timing.method().replaceFirst("/.*", "")));
    methods.stream()
        .filter(timing -> !ours.matches(timing.fingerprint()))
        .forEach(
            timing ->
                System.err.println(name + " gave " + ours + ", so this is left out: " + timing));
    return methods.stream()
        .filter(timing -> ours.matches(timing.fingerprint()))
        .min(Comparator.comparingDouble(Timing::microseconds))
        .orElse(Timing.MISSING);
  }
}
