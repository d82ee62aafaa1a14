package io.github.cufft4j.arrays;

import static io.github.cufft4j.Numbers.assertContains;
import static io.github.cufft4j.Numbers.assertRefused;
import static io.github.cufft4j.Numbers.oneTo;
import static io.github.cufft4j.Numbers.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.cufft4j.Axis;
import io.github.cufft4j.Boundary;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.HostData;
import io.github.cufft4j.Interpolation;
import io.github.cufft4j.OnEveryBackend;
import org.junit.jupiter.api.Test;

/** Reading one element, printing, and what objects say about themselves. */
class ElementsAndTextTest {

  @OnEveryBackend
  void getsOneElement(Device dev) {
    DeviceArray x = upload(dev, DType.FLOAT32, oneTo(24), 2, 3, 4);
    assertEquals(1 + 12 + 8 + 1, x.getDouble(1, 2, 1));
    assertEquals(24, x.reshape(-1).slice(23, 24).getDouble());
    assertRefused(x::getDouble, "needed 3 values");
    assertRefused(() -> x.getDouble(0, 3, 0), "0 to 2 on axis 1", "given 3");
    assertRefused(() -> x.getDouble(0, 0, -1), "given -1");
    assertRefused(dev.array(DType.COMPLEX128)::getDouble, "real");
  }

  @Test
  void reshapeFindsOneLengthAndTransposeChecksItsAxes() {
    try (Device dev = Device.openCpu()) {
      DeviceArray x = dev.array(DType.FLOAT64, 4, 6);
      assertArrayEquals(new long[] {2, 4, 3}, x.reshape(2, -1, 3).shape());
      assertRefused(() -> x.reshape(-1, 5), "24 elements", "[-1, 5]");
      assertRefused(() -> x.reshape(-1, -1), "at most one");
      assertRefused(() -> x.reshape(-1, 0), "at least 1");
      assertRefused(() -> x.transposeInto(x), "target", "[6, 4]");
      assertRefused(() -> x.transposeInto(x, 0), "needed 2 values");
      assertRefused(() -> x.transposeInto(x, 1, -1), "twice");
    }
  }

  @OnEveryBackend
  void printsAsNumPyDoes(Device dev) {
    assertEquals("0.33333333", upload(dev, DType.FLOAT64, new double[] {1 / 3.0}).valuesToString());
    assertEquals(
        "[0.1-2.0i NaN+0.0i]",
        upload(dev, DType.COMPLEX64, new double[] {0.1, -2, Double.NaN, 0}, 2).valuesToString());
    assertEquals(
        "[[[1.0 2.0]]\n\n [[3.0 4.0]]]",
        upload(dev, DType.FLOAT64, oneTo(4), 2, 1, 2).valuesToString());
    assertEquals(
        """
        [[   1.0    2.0    3.0 ...  198.0  199.0  200.0]
         [ 201.0  202.0  203.0 ...  398.0  399.0  400.0]
         [ 401.0  402.0  403.0 ...  598.0  599.0  600.0]
         ...
         [1401.0 1402.0 1403.0 ... 1598.0 1599.0 1600.0]
         [1601.0 1602.0 1603.0 ... 1798.0 1799.0 1800.0]
         [1801.0 1802.0 1803.0 ... 1998.0 1999.0 2000.0]]""",
        upload(dev, DType.FLOAT64, oneTo(2000), 10, 200).valuesToString());
    String full = upload(dev, DType.FLOAT64, oneTo(1000), 1000).valuesToString();
    assertTrue(full.contains("500.0") && full.lines().allMatch(line -> line.length() <= 75), full);
  }

  @Test
  void everyObjectDescribesItselfEvenAfterClosing() {
    Device dev = Device.openCpu();
    DeviceArray x = dev.array(DType.FLOAT64, 2, 3);
    Object[][] cases = {
      {dev.scope().bind("x", x).bind("dt", 1), "[dt, x]"},
      {dev.record(() -> x.rollInto(x, 1, 1)), "2 commands"},
      {dev.matrix(x), "FLOAT64 [2, 3]"},
      {dev.indices(4, 5), "2 indices"},
      {
        dev.convolution(x, 9, 9).boundary(Boundary.EDGE),
        "[9, 9] with a FLOAT64 [2, 3] kernel, SAME, boundary EDGE"
      },
      {dev.resampler(new long[] {2}, new long[] {5}), "[2] to [5]"},
      {
        dev.interpolator(Interpolation.CUBIC, x, Axis.of(1, 2, 4)).fillOutside(7),
        "CUBIC Interpolator of FLOAT64 [2, 3] over [3 nodes from 1.0 to 4.0], outside 7.0"
      },
      {Axis.periodic(0, 360, 12), "12 samples from 0.0 with period 360.0"},
      {HostData.of(new float[4][5]), "[4, 5] floats"},
      {dev.planCache(), "PlanCache of CPU"},
      {dev.memoryPool(), "MemoryPool of CPU"},
    };
    assertContains(dev.planCache().toString(), "0 plans of at most 128");
    assertContains(dev.memoryPool().toString(), dev.memoryPool().usedBytes() + " bytes used");
    dev.close();
    for (Object[] pair : cases) {
      assertContains(pair[0].toString(), (String) pair[1]);
    }
  }
}
