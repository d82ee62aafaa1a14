package io.github.cufft4j.emulation;

import static io.github.cufft4j.Numbers.download;
import static io.github.cufft4j.Numbers.random;
import static io.github.cufft4j.Numbers.upload;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.cufft4j.Backends;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Dft;
import io.github.cufft4j.Formula;
import io.github.cufft4j.Jvm;
import io.github.cufft4j.Numbers;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The emulated GPU gives wrong numbers for the faults that it is there to find. */
class PlantedFaultsTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          no fault                      | s/nothing//                       | right right right
          no barrier before a write     | s/    meet();\\n    write/write/  | wrong wrong right
          no barrier after a write      | s/write();\\n    meet();/write();/ | wrong wrong right
          no barrier of a warp          | s/  __syncwarp();//               | wrong right right
          no barrier of a block         | s/(void)meet_block(false);//      | right wrong wrong
          a wrong index                 | s/index >> PAD_SHIFT/index % 2/   | wrong wrong right
          """)
  void faultShows(String name, String sed, String rowsColumnsAndSum, @TempDir Path cache)
      throws Exception {
    try (Device dev = Backends.gpu()) {
      assumeTrue(Backends.isEmulated(dev));
    }
    Jvm jvm = new Jvm().with("-Dcufft4j.cache=" + cache);
    jvm.environment.put("EMULATION_SED", sed + "g");
    assertEquals(rowsColumnsAndSum, jvm.run(0, PlantedFaultsTest.class));
  }

  private static String verdict(double[] expected, double[] actual) {
    return Numbers.relativeError(expected, actual) < 1e-14 ? "right" : "wrong";
  }

  private static String transform(Device dev, double[] values, int axis) {
    long[] shape = {128, 128};
    DeviceArray z = upload(dev, DType.COMPLEX128, values, shape);
    Formula negate = dev.formula("z = -z").bind("z", z);
    dev.record(
            () -> {
              dev.fft(shape).axes(axis).forward(z);
              negate.run();
              dev.fft(shape).axes(axis).forward(z);
            })
        .run();
    int[] axes = {axis};
    return verdict(
        Numbers.times(Dft.complex(Dft.complex(values, shape, axes, -1), shape, axes, -1), -1),
        download(z));
  }

  public static void main(String[] args) {
    try (Device dev = Device.openGpu(0)) {
      double[] values = random(2 * 128 * 128, 1);
      DeviceArray total = dev.array(DType.FLOAT64);
      dev.formula("total = sum(x)")
          .bind("total", total)
          .bind("x", upload(dev, DType.FLOAT64, values, values.length))
          .run();
      String sum = verdict(new double[] {Arrays.stream(values).sum()}, download(total));
      System.out.println(transform(dev, values, 1) + " " + transform(dev, values, 0) + " " + sum);
    }
  }
}
