package io.github.cufft4j.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs a peer's script. The property cupy.script names CuPy's, and the others lie beside it. */
final class PythonPeer {
  /** The marks are any further numbers, which describe the result. */
  record Timing(double microseconds, String method, List<Double> marks) {}

  private static final Path CUPY_SCRIPT =
      Path.of(System.getProperty("cupy.script", "benchmarks/cupy_baselines.py"));
  private static final Timing MISSING = new Timing(Double.NaN, "-", List.of());

  private final Map<String, Timing> timings = new HashMap<>();

  static PythonPeer cupy(Collection<String> names) {
    return new PythonPeer(CUPY_SCRIPT, names);
  }

  static PythonPeer finufft(Collection<String> names) {
    return new PythonPeer(CUPY_SCRIPT.resolveSibling("finufft_baselines.py"), names);
  }

  static PythonPeer sweep(Collection<String> names) {
    return new PythonPeer(CUPY_SCRIPT.resolveSibling("sweep_baselines.py"), names);
  }

  static PythonPeer fused(Collection<String> names) {
    return new PythonPeer(CUPY_SCRIPT.resolveSibling("fused_baselines.py"), names);
  }

  private PythonPeer(Path script, Collection<String> names) {
    List<String> command =
        new ArrayList<>(List.of("python3", "-Wignore::FutureWarning", script.toString()));
    command.addAll(names);
    try {
      Process python =
          new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
      for (String line :
          new String(python.getInputStream().readAllBytes(), UTF_8).lines().toList()) {
        List<String> words = List.of(line.split(" "));
        timings.put(
            words.get(0),
            new Timing(
                Double.parseDouble(words.get(1)),
                words.get(2),
                words.stream().skip(3).map(Double::valueOf).toList()));
      }
    } catch (IOException failure) {
      System.err.println(script + " did not run: " + failure);
    }
  }

  Timing of(String name) {
    return timings.getOrDefault(name, MISSING);
  }
}
