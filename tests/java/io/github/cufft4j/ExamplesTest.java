package io.github.cufft4j;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.cufft4j.examples.Demo;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class ExamplesTest {
  private static void assertPrints(Executable example, String... parts) throws Throwable {
    PrintStream original = System.out;
    ByteArrayOutputStream captured = new ByteArrayOutputStream();
    System.setOut(new PrintStream(captured, true, UTF_8));
    try {
      example.execute();
    } finally {
      System.setOut(original);
    }
    String printed = captured.toString(UTF_8);
    for (String part : parts) {
      assertTrue(printed.contains(part), printed);
    }
  }

  @Test
  void demo() throws Throwable {
    assertPrints(() -> Demo.main(new String[0]), "Device: ", " ms", "The spectrum is right");
  }
}
