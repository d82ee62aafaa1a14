package io.github.cufft4j;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs programs in a JVM of their own, with the tests' class path. */
public final class Jvm {
  // The property names an emulator, for a JVM that the machine cannot start by itself.
  public final List<String> launcher =
      new ArrayList<>(Stream.ofNullable(System.getProperty("jvm.launcher")).toList());
  public final List<String> classPath =
      new ArrayList<>(List.of(System.getProperty("java.class.path")));
  public final Map<String, String> environment = new HashMap<>();
  private final List<String> options = new ArrayList<>();
  private long seconds = 90;
  private boolean nativeAccess = true;

  public Jvm with(String... more) {
    options.addAll(List.of(more));
    return this;
  }

  public Jvm withoutNativeAccess() {
    nativeAccess = false;
    return this;
  }

  public Jvm withExtraSeconds(long more) {
    seconds += more;
    return this;
  }

  /** Returns all that it printed. */
  public String run(int status, Class<?> program, String... arguments)
      throws IOException, InterruptedException {
    Path log = Files.createTempFile("jvm", ".log");
    log.toFile().deleteOnExit(); // Windows lets go of it some time after the JVM has ended
    ProcessBuilder builder = new ProcessBuilder(command(program.getName(), arguments));
    builder.environment().putAll(environment);
    Process java = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      assertTrue(java.waitFor(seconds, TimeUnit.SECONDS), "the JVM did not end");
      String output = Files.readString(log).strip();
      assertEquals(status, java.exitValue(), output);
      return output;
    } finally {
      java.destroyForcibly();
    }
  }

  private List<String> command(String program, String... arguments) {
    List<String> command = new ArrayList<>(launcher);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    if (nativeAccess) {
      command.add("--enable-native-access=ALL-UNNAMED");
    }
    if (Runtime.version().feature() >= 24) {
      command.add("--illegal-native-access=deny");
    }
    command.add("-XX:TieredStopAtLevel=1"); // these programs are short, or busy in C
    Stream.of("file", "stdout", "stderr")
        .forEach(stream -> command.add("-D" + stream + ".encoding=UTF-8"));
    command.add("-Dfakes.folder=" + System.getProperty("fakes.folder"));
    command.addAll(options);
    command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath), program));
    command.addAll(List.of(arguments));
    return command;
  }
}
