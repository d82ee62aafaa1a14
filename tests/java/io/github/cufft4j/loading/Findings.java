package io.github.cufft4j.loading;

import static io.github.cufft4j.Numbers.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.cufft4j.Internals;
import io.github.cufft4j.Jvm;
import java.util.List;

/** Assertions on what the diagnosis prints. */
final class Findings {
  private Findings() {}

  static String under(String label, String diagnosis) {
    return diagnosis
        .lines()
        .filter(line -> line.startsWith(label + ":"))
        .map(line -> line.substring(label.length() + 1).strip())
        .findFirst()
        .orElseThrow(() -> new AssertionError("no " + label + " in " + diagnosis));
  }

  /** One message, with these parts, must stand in the diagnosis and in every exception. */
  static void assertExplained(Jvm jvm, String label, String... parts) throws Exception {
    String message = under(label, jvm.run(label.equals("Library") ? 1 : 0, Internals.DIAGNOSIS));
    assertContains(message, parts);
    assertEquals(
        List.of(message, message), jvm.run(0, LoadingPrograms.class, "complain").lines().toList());
  }
}
