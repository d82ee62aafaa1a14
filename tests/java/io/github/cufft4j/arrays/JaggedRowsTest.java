package io.github.cufft4j.arrays;

import static io.github.cufft4j.Numbers.DOUBLE_ERROR;
import static io.github.cufft4j.Numbers.assertClose;
import static io.github.cufft4j.Numbers.assertRefused;
import static io.github.cufft4j.Numbers.filled;
import static io.github.cufft4j.Numbers.flatten;
import static io.github.cufft4j.Numbers.floats;
import static io.github.cufft4j.Numbers.oneTo;
import static io.github.cufft4j.Numbers.planes;
import static io.github.cufft4j.Numbers.random;
import static io.github.cufft4j.Numbers.rows;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Dft;
import io.github.cufft4j.Fft;
import io.github.cufft4j.HostData;
import io.github.cufft4j.Numbers;
import io.github.cufft4j.OnEveryBackend;
import java.util.Arrays;

/** Rows that are longer than needed, and rows that change between calls. */
class JaggedRowsTest {
  @OnEveryBackend
  void firstColumnsLeavesTheRestOfEachRow(Device dev) {
    long[] shape = {20, 30, 70};
    double[] in = random(2 * Numbers.size(shape), 3);
    double[][][] planes = planes(in, 20, 30);
    for (double[][] plane : planes) {
      Arrays.setAll(plane, y -> Arrays.copyOf(plane[y], 143));
      Arrays.stream(plane).forEach(row -> Arrays.fill(row, 140, 143, 42));
    }
    dev.fft(shape).forward(HostData.firstColumns(HostData.of(planes), 140));
    for (double[][] plane : planes) {
      Arrays.stream(plane)
          .forEach(row -> assertArrayEquals(filled(3, 42), Arrays.copyOfRange(row, 140, 143)));
      Arrays.setAll(plane, y -> Arrays.copyOf(plane[y], 140));
    }
    assertClose(
        Dft.complex(in, shape, new int[] {0, 1, 2}, -1), flatten(planes), DOUBLE_ERROR, "spectrum");
  }

  /** Long copies go through another path than short ones, and start and end within rows. */
  @OnEveryBackend
  void longCopiesKeepEveryNumberInPlace(Device dev) {
    for (int width : new int[] {1, 77, 300_001}) {
      int height = 1_300_000 / width;
      double[] values = oneTo(height * width);
      DeviceArray wide = dev.arrayOf(HostData.of(rows(values, height)));
      assertArrayEquals(values, wide.toDoubleArray());
      float[][] narrow = new float[height][width + 1];
      DeviceArray floats = wide.convert(DType.FLOAT32);
      floats.copyTo(HostData.firstColumns(HostData.of(narrow), width));
      assertArrayEquals(
          floats(
              Arrays.copyOf(
                  Arrays.copyOfRange(values, values.length - width, values.length), width + 1)),
          narrow[height - 1]);
      assertArrayEquals(
          floats(values),
          dev.arrayOf(HostData.firstColumns(HostData.of(narrow), width)).toFloatArray());
    }
  }

  @OnEveryBackend
  void firstColumnsIsChecked(Device dev) {
    HostData rows = HostData.of(rows(oneTo(8), 2));
    assertArrayEquals(
        new double[] {1, 2, 3, 5, 6, 7},
        dev.arrayOf(HostData.firstColumns(rows, 3)).toDoubleArray());
    assertRefused(() -> HostData.firstColumns(rows, 5), "count", "0 to 4", "given 5");
    assertRefused(() -> HostData.firstColumns(HostData.firstColumns(rows, 2), 3), "0 to 2");
    assertRefused(() -> HostData.firstColumns(HostData.of(oneTo(4)), 2), "needed rows");
    assertRefused(() -> dev.realFft(2, 2).forward(HostData.firstColumns(rows, 2), rows), "overlap");
  }

  @OnEveryBackend
  void rowsSwappedAfterACallAreCheckedAgain(Device dev) {
    double[][] rows = new double[1000][4];
    Fft fft = dev.fft(1000, 2).axes(1);
    fft.forward(rows);
    rows[999] = new double[] {1, 0, 2, 0};
    fft.forward(rows);
    assertArrayEquals(new double[] {3, 0, -1, 0}, rows[999], 0);
    rows[999] = new double[3];
    assertRefused(() -> fft.forward(rows), "data[999] is ragged");
    rows[999] = rows[0];
    assertRefused(() -> fft.forward(rows), "data[999]", "overlaps");
    assertRefused(() -> fft.forward(rows), "data[999]", "overlaps");
  }

  @OnEveryBackend
  void mixedPartsMayBeTheirOwnOutput(Device dev) {
    double[][] re = {{1, 2}, {3, 4}};
    double[] im = new double[4];
    HostData data = HostData.split(HostData.of(re), HostData.of(im));
    dev.fft(2, 2).forward(data, data);
    assertArrayEquals(new double[][] {{10, -2}, {-4, 0}}, re);

    double[] shared = {1, 1, 1, 1, 0, 0, 0, 0};
    HostData apart = HostData.split(HostData.of(shared, 4), HostData.of(re));
    dev.fft(2, 2).forward(HostData.real(HostData.of(shared, 0)), apart);
    assertArrayEquals(new double[] {1, 1, 1, 1, 4, 0, 0, 0}, shared);
    assertRefused(
        () -> dev.fft(2, 2).forward(HostData.real(HostData.of(shared, 1)), apart), "overlaps");
  }
}
