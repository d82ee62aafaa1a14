package io.github.cufft4j;

import static io.github.cufft4j.Findings.assertExplained;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the library makes of the driver and the toolkits that it finds. All of them are fakes. */
class CudaSearchTest {
  private static boolean builtWith12;

  private final Jvm jvm = new Jvm();
  @TempDir Path folder;

  @BeforeAll
  static void needsTheGpuBackEnd() throws Exception {
    String build =
        Findings.under(
            "Build", new Jvm().with("-Dcufft4j.cuda.path=/nowhere").run(0, Diagnosis.class));
    assumeFalse(build.contains("CPU-only"), "needs a CUDA build");
    builtWith12 = build.startsWith("CUDA 12.");
  }

  @BeforeEach
  void plantADriverWithoutGpus() throws IOException {
    folder = folder.toRealPath();
    Libraries.plant(folder.resolve("loader/libcuda.so.1"), Libraries.fake("fake-driver"));
    jvm.environment.put("LD_LIBRARY_PATH", folder + "/loader");
    for (String name : new String[] {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"}) {
      jvm.environment.put(name, folder + "/" + name);
    }
    fake("CUDA_VERSION", 13000);
  }

  private void fake(String setting, int value) {
    jvm.environment.put("FAKE_" + setting, Integer.toString(value));
  }

  private void fakeGpu(int architecture) {
    fake("GPUS", 1);
    fake("ARCHITECTURE", architecture);
  }

  private String plantCufft(String file) throws IOException {
    return Libraries.plant(folder.resolve(file), Libraries.fake("fake-cufft")).toString();
  }

  private String finding(String label) throws Exception {
    return Findings.under(label, jvm.run(0, Diagnosis.class));
  }

  /** The loader's cache comes before any folder, and a test cannot empty it. */
  private void assumeNoSystemCufft() throws Exception {
    assumeTrue(finding("cuFFT").contains("not found"), "needs a machine without cuFFT");
  }

  @Test
  void noDriver() throws Exception {
    Files.write(folder.resolve("loader/libcuda.so.1"), new byte[0]);
    assertExplained(
        jvm, "Driver", "no NVIDIA driver", "Install driver " + (builtWith12 ? 525 : 580));
  }

  @Test
  void stubInPlaceOfTheDriver() throws Exception {
    fake("CUDA_VERSION", 0);
    assertExplained(jvm, "Driver", "libcuda.so.1 is a stub", "LD_LIBRARY_PATH");
  }

  @Test
  void driverTooOld() throws Exception {
    fake("CUDA_VERSION", 11080);
    assertExplained(
        jvm,
        "Driver",
        "too old",
        "supports CUDA 11.8",
        "Install driver " + (builtWith12 ? 525 : 580));
  }

  @Test
  void driverForCuda12ServesOnlyABuildWith12() throws Exception {
    fake("CUDA_VERSION", 12040);
    if (builtWith12) {
      assertEquals("CUDA 12.4, " + folder + "/loader/libcuda.so.1", finding("Driver"));
      plantCufft("CUDA_HOME/lib64/libcufft.so.12");
      String older = plantCufft("loader/libcufft.so.11");
      assertEquals(older, finding("cuFFT"));
    } else {
      assertExplained(jvm, "Driver", "supports CUDA 12.4", "build cufft4j with CUDA 12.9");
    }
  }

  @Test
  void driverThatDoesNotStart() throws Exception {
    fake("INIT_RESULT", 803);
    assertExplained(jvm, "GPU", "a fake fault (code 803)", "restart the machine");
  }

  @Test
  void noVisibleGpu() throws Exception {
    fake("INIT_RESULT", 100);
    assertExplained(jvm, "GPU", "no GPU is visible", "CUDA_VISIBLE_DEVICES");
  }

  @Test
  void gpuTooOld() throws Exception {
    fakeGpu(61);
    assertExplained(jvm, "GPU 0", "Fake 0 has compute capability 6.1", "needs 7.5");
  }

  @Test
  void noCufftInTheUsualPlaces() throws Exception {
    assumeNoSystemCufft();
    fakeGpu(75);
    assertEquals("Fake 0, compute capability 7.5, 6144 MiB", finding("GPU 0"));
    assertExplained(
        jvm,
        "cuFFT",
        "libcufft.so.12 or libcufft.so.11",
        "loader's path",
        folder + "/CUDA_HOME",
        folder + "/CONDA_PREFIX",
        "/usr/local/cuda",
        "-Dcufft4j.cuda.path");
  }

  @Test
  void noUsableCufftWhereThePropertySays() throws Exception {
    fakeGpu(90);
    plantCufft("CUDA_HOME/lib64/libcufft.so.12");
    Path broken = Libraries.plant(folder.resolve("b/libcufft.so.12"), new byte[0]);
    jvm.with("-Dcufft4j.cuda.path=" + folder + "/a%s::" + folder + "/b");
    assertExplained(jvm, "cuFFT", folder + "/a%s, " + folder + "/b.", "did not load: " + broken);
  }

  @ParameterizedTest
  @CsvSource({
    "loader/libcufft.so.12, CUDA_HOME/lib64/libcufft.so.12",
    "CUDA_HOME/lib64/libcufft.so.12, CONDA_PREFIX/lib/libcufft.so.12",
    "CUDA_PATH/lib64/libcufft.so.11, CONDA_PREFIX/lib/libcufft.so.11",
    "CONDA_PREFIX/lib/libcufft.so.12, loader/libcufft.so.11"
  })
  void takesTheNewestAndThenTheFirst(String winner, String loser) throws Exception {
    assumeNoSystemCufft();
    plantCufft(loser);
    assertEquals(plantCufft(winner), finding("cuFFT"));
  }

  @ParameterizedTest
  @CsvSource({"CUDA_HOME/lib64, loader", "loader, CUDA_HOME/lib64", "CONDA_PREFIX/lib, CUDA_PATH"})
  void takesTheNewestReleaseOfOneMajorVersion(String winner, String loser) throws Exception {
    assumeNoSystemCufft();
    plantCufft(loser + "/libcufft.so.12");
    byte[] newer = Libraries.patched(Libraries.fake("fake-cufft"), "release 1", "release 9");
    assertEquals(
        Libraries.plant(folder.resolve(winner + "/libcufft.so.12"), newer).toString(),
        finding("cuFFT"));
  }

  @Test
  void propertyReplacesTheUsualPlaces() throws Exception {
    plantCufft("loader/libcufft.so.12");
    jvm.with("-Dcufft4j.cuda.path=" + folder + "/empty:" + folder + "/with space");
    assertEquals(plantCufft("with space/lib/libcufft.so.11"), finding("cuFFT"));
  }
}
