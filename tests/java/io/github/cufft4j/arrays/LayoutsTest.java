package io.github.cufft4j.arrays;

import static io.github.cufft4j.Numbers.DOUBLE_ERROR;
import static io.github.cufft4j.Numbers.FLOAT_ERROR;
import static io.github.cufft4j.Numbers.assertClose;
import static io.github.cufft4j.Numbers.assertRefused;
import static io.github.cufft4j.Numbers.complex;
import static io.github.cufft4j.Numbers.doubles;
import static io.github.cufft4j.Numbers.filled;
import static io.github.cufft4j.Numbers.flatten;
import static io.github.cufft4j.Numbers.floats;
import static io.github.cufft4j.Numbers.oneTo;
import static io.github.cufft4j.Numbers.part;
import static io.github.cufft4j.Numbers.planes;
import static io.github.cufft4j.Numbers.random;
import static io.github.cufft4j.Numbers.rows;
import static io.github.cufft4j.Numbers.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Dft;
import io.github.cufft4j.Fft;
import io.github.cufft4j.HostData;
import io.github.cufft4j.Numbers;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.RealFft;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** Every host layout on every route: mapped, one lane, many lanes, and overlapped. */
class LayoutsTest {
  private record Problem(long[] shape, int[] axes, double[] in, double[] out) {
    static Problem of(long[] shape, int... axes) {
      double[] in = random(2 * Numbers.size(shape), 7);
      return new Problem(shape, axes, in, Dft.complex(in, shape, axes, -1));
    }
  }

  private static final List<Problem> PROBLEMS =
      List.of(
          Problem.of(new long[] {3, 5, 7}, 0, 1, 2),
          Problem.of(new long[] {10, 21, 30}, 0, 1, 2),
          Problem.of(new long[] {45, 50, 63}, 0, 2),
          Problem.of(new long[] {1009, 21, 27}, 1, 2),
          Problem.of(new long[] {5, 12, 27001}, 1));

  private record Held(String name, HostData data, Supplier<double[]> contents) {}

  private static DoubleBuffer direct(int count, int skippedBytes) {
    ByteBuffer bytes = ByteBuffer.allocateDirect(8 * count + skippedBytes).position(skippedBytes);
    return bytes.slice().order(ByteOrder.nativeOrder()).asDoubleBuffer();
  }

  /** Leaves a guard number on each side, and checks them on reading. */
  private static Held inBuffer(String name, DoubleBuffer whole, double[] values) {
    whole.put(0, 42).put(1, values).put(values.length + 1, 42);
    DoubleBuffer window = whole.duplicate().position(1).limit(values.length + 1);
    HostData data = name.equals("offset") ? HostData.of(whole.array(), 1) : HostData.of(window);
    return new Held(
        name,
        data,
        () -> {
          assertEquals(42, whole.get(0));
          assertEquals(42, whole.get(values.length + 1));
          assertEquals(1, window.position());
          double[] contents = new double[values.length];
          whole.get(1, contents);
          return contents;
        });
  }

  private static double[] interleave(double[] re, double[] im) {
    double[] both = new double[2 * re.length];
    Arrays.setAll(both, i -> (i % 2 == 0 ? re : im)[i / 2]);
    return both;
  }

  private static List<Held> layouts(Device dev, long[] shape, double[] values) {
    int count = values.length + 2;
    double[] flat = values.clone();
    double[][][] planes = planes(values, (int) shape[0], (int) shape[1]);
    double[][] slices = rows(values, (int) shape[0]);
    double[] re = part(values, 0);
    double[][][] im = planes(part(values, 1), (int) shape[0], (int) shape[1]);
    return List.of(
        new Held("flat", HostData.of(flat), () -> flat),
        new Held("jagged", HostData.of(planes), () -> flatten(planes)),
        new Held("slices", HostData.slices(slices), () -> flatten(slices)),
        new Held(
            "split",
            HostData.split(HostData.of(re), HostData.of(im)),
            () -> interleave(re, flatten(im))),
        inBuffer("offset", DoubleBuffer.allocate(count), values),
        inBuffer("heap buffer", DoubleBuffer.allocate(count + 3).position(3).slice(), values),
        inBuffer("direct", direct(count, 0), values),
        inBuffer("misaligned", direct(count, 3), values),
        inBuffer("pinned", dev.pinnedDoubles(count), values));
  }

  @OnEveryBackend
  void transformsInPlaceAndBetweenLayouts(Device dev) {
    for (Problem p : PROBLEMS) {
      Fft fft = dev.fft(p.shape).axes(p.axes);
      List<Held> ins = layouts(dev, p.shape, p.in);
      List<Held> outs = layouts(dev, p.shape, filled(p.in.length, Double.NaN));
      for (int i = 0; i < ins.size(); i++) {
        Held in = ins.get(i);
        Held out = outs.get((i + 1) % outs.size());
        fft.forward(in.data, out.data);
        assertClose(
            p.out, out.contents.get(), DOUBLE_ERROR, fft + ", " + in.name + " to " + out.name);
        assertArrayEquals(p.in, in.contents.get());
        fft.forward(in.data);
        assertClose(p.out, in.contents.get(), DOUBLE_ERROR, fft + ", " + in.name);
      }
    }
  }

  @OnEveryBackend
  void copiesAreExact(Device dev) {
    for (Problem p : PROBLEMS.subList(0, 3)) {
      for (Held held : layouts(dev, p.shape, p.in)) {
        try (DeviceArray array = dev.array(DType.COMPLEX128, p.shape)) {
          assertArrayEquals(p.in, array.copyFrom(held.data).toDoubleArray(), held.name);
          array.copyFrom(p.out).copyTo(held.data);
          assertArrayEquals(p.out, held.contents.get(), held.name);
        }
      }
    }
  }

  /** Odd rows, so that chunks start on odd elements and the last one is short. */
  @OnEveryBackend
  void overlappedRealBatch(Device dev) {
    long[] shape = {70001, 33};
    double[] field = random(Numbers.size(shape), 3);
    double[] spectrum = Dft.realForward(field, shape, new int[] {1});
    RealFft fft = dev.realFft(shape).axes(1);
    assertClose(spectrum, fft.forwardCopy(field), DOUBLE_ERROR, "forward");
    assertClose(field, fft.inverseCopy(spectrum), DOUBLE_ERROR, "inverse");
    assertClose(spectrum, doubles(fft.forwardCopy(floats(field))), FLOAT_ERROR, "float forward");
    assertClose(field, doubles(fft.inverseCopy(floats(spectrum))), FLOAT_ERROR, "float inverse");
    fft.inversePadded(spectrum);
    double[][] padded = rows(spectrum, 70001);
    Arrays.setAll(padded, row -> Arrays.copyOf(padded[row], 33));
    assertClose(field, flatten(padded), DOUBLE_ERROR, "padded");
  }

  @OnEveryBackend
  void realDataStandsForComplex(Device dev) {
    double[] re = random(300_001, 5);
    DeviceArray array = upload(dev, DType.COMPLEX128, filled(2 * re.length, 9), re.length);
    assertArrayEquals(complex(re), array.copyFromReal(re).toDoubleArray());
    double[] back = new double[re.length];
    array.copyToReal(back);
    assertArrayEquals(re, back);

    double[] spectrum = new double[8];
    dev.fft(4).forward(HostData.real(oneTo(4)), HostData.of(spectrum));
    assertArrayEquals(new double[] {10, 0, -2, 2, -2, 0, -2, -2}, spectrum, 1e-15);
  }

  @OnEveryBackend
  void floatOverloads(Device dev) {
    float[] expected = {10, 0, -2, 0, -4, 0, 0, 0};
    Fft fft = dev.fft(2, 2);
    float[][] rows = {{1, 0, 2, 0}, {3, 0, 4, 0}};
    fft.forward(rows);
    assertArrayEquals(new float[] {-4, 0, 0, 0}, rows[1], 0);
    float[][][] planes = {rows};
    dev.fft(1, 2, 2).inverse(planes);
    assertArrayEquals(new float[] {3, 0, 4, 0}, rows[1], 0);

    float[] re = {1, 2, 3, 4};
    float[] im = new float[4];
    DeviceArray array = dev.array(DType.COMPLEX64, 2, 2).copyFromSplit(re, im);
    fft.forwardSplit(re, im);
    assertArrayEquals(new float[] {10, -2, -4, 0}, re, 0);

    FloatBuffer pinned = dev.pinnedFloats(8);
    array.copyTo(pinned);
    fft.forward(pinned);
    assertArrayEquals(expected, array.copyFrom(pinned).toFloatArray(), 0);

    float[] longer = {7, 1, 0, 2, 0, 3, 0, 4, 0, 7};
    fft.forward(longer, 1);
    assertArrayEquals(new float[] {7, 10, 0, -2, 0, -4, 0, 0, 0, 7}, longer, 0);
  }

  @OnEveryBackend
  void oddCountOfFloatsIsCopiedWhole(Device dev) {
    float[] values = floats(random(1_000_003, 1));
    assertArrayEquals(
        values, dev.array(DType.FLOAT32, values.length).copyFrom(values).toFloatArray());
  }

  @OnEveryBackend
  void refusalsNameTheWayOut(Device dev) {
    DeviceArray stack = dev.array(DType.FLOAT32, 3, 4, 4);
    assertRefused(() -> stack.copyFrom(new float[3][16]), "copyFromSlices");
    assertRefused(
        () -> stack.copyFrom(ByteBuffer.wrap(new byte[192]).asFloatBuffer()),
        "direct",
        "copy it into an array");
    assertRefused(
        () -> dev.convolution(HostData.slices(new float[3][9]), 4, 4, 4),
        "flat slices",
        "copyFromSlices");
  }
}
