package io.github.cufft4j.safety;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.github.cufft4j.Jvm;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** What the library does to the JVM around it. Any warning shows as unexpected output. */
@ParameterizedClass
@MethodSource("io.github.cufft4j.Backends#kinds")
@Tag("gpu")
class HostJvmTest {
  @Parameter String kind;

  private String output(String program, int status, long seconds) throws Exception {
    return new Jvm()
        .with("-Xms1g", "-Xmx1g", "-XX:+UseG1GC")
        .with((program.equals("soak") ? "-XX:+" : "-XX:-") + "AlwaysPreTouch")
        .withExtraSeconds(seconds)
        .run(status, HostPrograms.class, program, kind, Long.toString(seconds));
  }

  private void assertRuns(String program, int status, String output) throws Exception {
    assertEquals(output, output(program, status, 0));
  }

  /** -Dsoak.seconds sets the time on a GPU. */
  @Test
  @EnabledOnOs(OS.LINUX)
  void soakKeepsResultsRightAndMemoryFlat() throws Exception {
    String report = output("soak", 0, kind.equals("GPU") ? Long.getLong("soak.seconds", 4) : 4);
    assertTrue(report.contains("operations"), report);
    System.out.println(report);
  }

  @Test
  void collectorIsNeverHeldOff() throws Exception {
    assertRuns("collector", 0, "right");
  }

  @Test
  void jvmEndsWithWorkInFlight() throws Exception {
    for (int round = 0; round < 3; round++) {
      assertRuns("return", 0, "");
      assertRuns("exit", 7, "");
    }
  }

  @Test
  void nativeCodeFitsWhatIsLeftOfASmallStack() throws Exception {
    assertEquals(
        "right",
        new Jvm()
            .with("-Xss256k")
            .withExtraSeconds(120)
            .run(0, StrainPrograms.class, "stack", kind));
  }

  /** The young generation is so large that Java's own garbage would prompt no collection. */
  @Test
  @EnabledOnOs(OS.LINUX)
  void forgottenObjectsDoNotPileUp() throws Exception {
    assumeFalse(kind.equals("STAGED"), "is no different from the CPU here");
    String growth =
        new Jvm()
            .with("-Xms2g", "-Xmx2g", "-Xmn1800m", "-XX:+AlwaysPreTouch")
            .run(0, StrainPrograms.class, "garbage", kind);
    System.out.println("Growth in MiB: " + growth.lines().toList());
    assertEquals(5, growth.lines().count(), growth);
    for (String line : growth.lines().toList()) {
      long mebibytes = Long.parseLong(line.replaceAll("[^0-9]", ""));
      assertTrue(mebibytes < (line.startsWith("devices") ? 1500 : 250), growth);
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void closingEndsTheWorkers() throws Exception {
    assertRuns("workers", 0, "started true, left 0");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void classLoaderCanBeCollected() throws Exception {
    assertRuns("loader", 0, "collected collected left 0");
  }
}
