package io.github.cufft4j.fft;

import static io.github.cufft4j.Numbers.DOUBLE_ERROR;
import static io.github.cufft4j.Numbers.FLOAT_ERROR;
import static io.github.cufft4j.Numbers.assertClose;
import static io.github.cufft4j.Numbers.assertRefused;
import static io.github.cufft4j.Numbers.complex;
import static io.github.cufft4j.Numbers.doubles;
import static io.github.cufft4j.Numbers.download;
import static io.github.cufft4j.Numbers.filled;
import static io.github.cufft4j.Numbers.oneTo;
import static io.github.cufft4j.Numbers.random;
import static io.github.cufft4j.Numbers.times;
import static io.github.cufft4j.Numbers.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Fft;
import io.github.cufft4j.Norm;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.RealFft;
import io.github.cufft4j.Types;
import org.junit.jupiter.api.Test;

/** Short transforms that can be checked by hand, and values from NumPy. */
class FftKnownAnswersTest {
  @OnEveryBackend
  void oddRealLength(Device dev) {
    double[] spectrum = dev.realFft(5).forwardCopy(oneTo(5));
    assertArrayEquals(new double[] {15, 0, -2.5, 3.440955, -2.5, 0.812299}, spectrum, 1e-6);
    assertArrayEquals(oneTo(5), dev.realFft(5).inverseCopy(spectrum), 1e-14);
  }

  @OnEveryBackend
  void axisOrder(Device dev) {
    assertArrayEquals(
        new double[] {21, 0, -3, 1.732051, -3, -1.732051, -9, 0, 0, 0, 0, 0},
        dev.fft(2, 3).forwardCopy(complex(oneTo(6))),
        1e-6);
    assertArrayEquals(
        new double[] {21, 0, -3, 0, -6, 3.464102, 0, 0, -6, -3.464102, 0, 0},
        dev.fft(3, 2).forwardCopy(complex(oneTo(6))),
        1e-6);
  }

  @OnEveryBackend
  void batchDistance(Device dev) {
    double[] expected = {10, 0, -2, 2, -2, 0, 26, 0, -2, 2, -2, 0};
    assertArrayEquals(expected, dev.realFft(2, 4).axes(1).forwardCopy(oneTo(8)), 1e-14);
    assertArrayEquals(expected, dev.realFft(2, 4).axes(-1).forwardCopy(oneTo(8)), 1e-14);
  }

  @OnEveryBackend
  void realInverseKeepsItsInput(Device dev) {
    double[] values = random(256 * 129 * 2, 1);
    DeviceArray spectrum = upload(dev, DType.COMPLEX128, values, 256, 129);
    DeviceArray field = dev.array(DType.FLOAT64, 256, 256);
    dev.realFft(256, 256).inverse(spectrum, field);
    double[] first = field.toDoubleArray();
    dev.realFft(256, 256).inverse(spectrum, field);
    assertArrayEquals(first, field.toDoubleArray());
    assertArrayEquals(values, spectrum.toDoubleArray());
  }

  @OnEveryBackend
  void imaginaryPartOfBinZeroIsIgnored(Device dev) {
    for (int n : new int[] {8192, 16384}) {
      float[] spectrum = new float[n + 2];
      spectrum[0] = n;
      spectrum[1] = 100f * n;
      assertArrayEquals(filled(n, 1), doubles(dev.realFft(n).inverseCopy(spectrum)), 1e-6);
      DeviceArray field = dev.array(DType.FLOAT32, n);
      DeviceArray spare = dev.array(DType.COMPLEX64, n / 2 + 1).copyFrom(spectrum);
      dev.realFft(n).norm(Norm.NONE).inverseDestroying(spare, field);
      assertArrayEquals(filled(n, n), download(field), 1e-6 * n);
    }
  }

  @OnEveryBackend
  void imaginaryNyquistBinIsIgnored(Device dev) {
    assertArrayEquals(
        new double[] {0, -1.207107, 0.5, -0.207107, 0, 0.207107, -0.5, 1.207107},
        dev.realFft(8).inverseCopy(new double[] {0, 0, 0, 1, 0, 2, 0, 3, 0, 4}),
        1e-6);
  }

  @OnEveryBackend
  void realSliceOnAnOddElement(Device dev) {
    for (DType real : new DType[] {DType.FLOAT32, DType.FLOAT64}) {
      DeviceArray stack = upload(dev, real, filled(2 * 42875, 1), 2, 35, 35, 35);
      DeviceArray spectrum =
          dev.array(Types.isDouble(real) ? DType.COMPLEX128 : DType.COMPLEX64, 35, 35, 18);
      dev.realFft(35, 35, 35).forward(stack.slice(1), spectrum);
      assertEquals(42875, download(spectrum)[0], 42875e-6);
      dev.realFft(35, 35, 35).norm(Norm.NONE).inverse(spectrum, stack.slice(1));
      assertClose(filled(42875, 42875), download(stack.slice(1)), 2 * FLOAT_ERROR, "inverse");
      assertArrayEquals(filled(42875, 1), download(stack.slice(0)));
    }
  }

  @OnEveryBackend
  void unscaledRoundTripMultipliesByTheLength(Device dev) {
    for (int n : new int[] {1, 2, 48, 64, 211}) {
      RealFft fft = dev.realFft(n).norm(Norm.NONE);
      assertClose(
          times(oneTo(n), n), fft.inverseCopy(fft.forwardCopy(oneTo(n))), DOUBLE_ERROR, "n = " + n);
    }
  }

  @Test
  void frequenciesAreNumPys() {
    assertArrayEquals(new double[] {0, 0.25, -0.5, -0.25}, Fft.frequencies(4));
    assertArrayEquals(new double[] {0, 2, 4, -4, -2}, Fft.frequencies(5, 0.1));
    assertArrayEquals(new double[] {0}, Fft.frequencies(1));
    assertArrayEquals(new double[] {0, 0.25, 0.5}, RealFft.frequencies(4));
    assertArrayEquals(new double[] {0, 2, 4}, RealFft.frequencies(5, 0.1));
    assertRefused(() -> Fft.frequencies(0), "n:", "given 0");
    assertRefused(() -> Fft.frequencies(4, 0), "spacing");
  }

  @Test
  void nextFastSizeAgreesWithTrialDivision() {
    long next = 0;
    long nextEven = 0;
    for (long n = 5000; n >= 2; n--) {
      long rest = n;
      for (int prime : new int[] {2, 3, 5, 7}) {
        while (rest % prime == 0) {
          rest /= prime;
        }
      }
      next = rest == 1 ? n : next;
      nextEven = rest == 1 && n % 2 == 0 ? n : nextEven;
      assertEquals(next, Fft.nextFastSize(n));
      assertEquals(nextEven, RealFft.nextFastSize(n));
    }
    assertEquals(1, RealFft.nextFastSize(1));
    assertEquals(1L << 48, Fft.nextFastSize((1L << 48) - 1));
    assertRefused(() -> Fft.nextFastSize(Long.MAX_VALUE), "n:");
  }
}
