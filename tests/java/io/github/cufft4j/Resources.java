package io.github.cufft4j;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;

/** The answers that the scripts in tests/tools have written. */
public final class Resources {
  private Resources() {}

  public static List<String> lines(String name) throws IOException {
    try (InputStream file = Resources.class.getResourceAsStream("/" + name)) {
      return new String(file.readAllBytes(), UTF_8).lines().toList();
    }
  }

  public static double[] numbers(String words) {
    return Arrays.stream(words.split(" "))
        .filter(word -> !word.isEmpty())
        .mapToDouble(Double::parseDouble)
        .toArray();
  }
}
