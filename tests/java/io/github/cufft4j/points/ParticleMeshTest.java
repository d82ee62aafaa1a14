package io.github.cufft4j.points;

import static io.github.cufft4j.Numbers.assertMessage;
import static io.github.cufft4j.Numbers.assertRefused;
import static io.github.cufft4j.Numbers.download;
import static io.github.cufft4j.Numbers.filled;
import static io.github.cufft4j.Numbers.oneTo;
import static io.github.cufft4j.Numbers.random;
import static io.github.cufft4j.Numbers.rows;
import static io.github.cufft4j.Numbers.times;
import static io.github.cufft4j.Numbers.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.cufft4j.Axis;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.HostData;
import io.github.cufft4j.Numbers;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.ParticleMesh;
import io.github.cufft4j.Recording;
import io.github.cufft4j.examples.Ewald;
import java.util.Arrays;
import java.util.stream.IntStream;

class ParticleMeshTest {
  private static final Axis RING = Axis.periodic(0, 8, 8);
  private static final double[] SQUARES = {1, 4, 9, 16, 25, 36, 49, 64};

  /** The answers are SciPy's. */
  @OnEveryBackend
  void aCubicSplineOnARing(Device dev) {
    ParticleMesh mesh = dev.particleMesh(4, RING).setPoints(new double[] {0.25});
    double[] grid = filled(8, 9);
    mesh.spread(new double[] {1}, grid);
    assertArrayEquals(
        new double[] {0.61197917, 0.31510417, 0.00260417, 0, 0, 0, 0, 0.0703125}, grid, 1e-8);
    double[] value = new double[1];
    mesh.gather(SQUARES, value);
    assertEquals(6.395833333333, value[0], 1e-12);
    mesh.gradient(SQUARES, value);
    assertEquals(-15.5, value[0], 1e-13);
  }

  @OnEveryBackend
  void coordinatesOfAnySizeStayOnTheGrid(Device dev) {
    double[] far = {
      0x1p60,
      -0x1p1000,
      0x1p50 + 3,
      -0x1p50 - 3,
      Double.MAX_VALUE,
      -Double.MIN_VALUE,
      Math.nextDown(8.0)
    };
    double[] values = new double[far.length];
    dev.particleMesh(2, RING).setPoints(far).gather(SQUARES, values);
    assertArrayEquals(new double[] {1, 1, 16, 36, 1, 1, 1}, values, 1e-12);
    dev.particleMesh(2, Axis.uniform(0, 0x1p-30, 8)).setPoints(far).gather(SQUARES, values);
    assertArrayEquals(new double[] {0, 0, 0, 0, 0, 1, 0}, values, 1e-12);
  }

  @OnEveryBackend
  void aValueThatIsNotFiniteStaysWithinItsWindow(Device dev) {
    for (int count : new int[] {1, 5000}) {
      ParticleMesh mesh =
          dev.particleMesh(3, RING, RING).setPoints(filled(count, 3.25), filled(count, 3.25));
      double[] grid = new double[64];
      mesh.spread(filled(count, Double.POSITIVE_INFINITY), grid);
      assertEquals(55, Arrays.stream(grid).filter(cell -> cell == 0).count());
      Arrays.setAll(grid, i -> grid[i] == 0 ? Double.NaN : 2);
      double[] values = new double[count];
      mesh.gather(grid, values);
      assertArrayEquals(filled(count, 2), values, 1e-14);
    }
  }

  /** Enough points for every thread, tile and share. */
  @OnEveryBackend
  void manyPointsKeepTheirChargeAndTheAdjoint(Device dev) {
    int count = 300_000;
    for (int rank = 1; rank <= 3; rank++) {
      for (double reach : new double[] {1, 0.01}) {
        Axis[] axes = new Axis[rank];
        Arrays.fill(axes, Axis.periodic(0, 1, rank == 1 ? 5001 : 53));
        double[][] points = rows(times(random((long) rank * count, rank), reach), rank);
        double[] charges = random(count, 7);
        double[] field = random((long) Math.pow((double) axes[0].samples(), rank), 8);
        double[] grid = new double[field.length];
        double[] gathered = new double[count];
        try (ParticleMesh mesh = dev.particleMesh(5, axes).setPoints(points)) {
          mesh.spread(charges, grid);
          mesh.gather(field, gathered);
        }
        assertEquals(Arrays.stream(charges).sum(), Arrays.stream(grid).sum(), 1e-10);
        assertEquals(dot(grid, field), dot(gathered, charges), 1e-10);
      }
    }
  }

  private static double dot(double[] a, double[] b) {
    return IntStream.range(0, a.length).mapToDouble(i -> a[i] * b[i]).sum();
  }

  @OnEveryBackend
  void noPointsSpreadZeros(Device dev) {
    ParticleMesh mesh =
        dev.particleMesh(2, RING).setPoints(new double[] {1}).setPoints(new double[0]);
    double[] grid = oneTo(8);
    mesh.gather(grid, new double[0]);
    mesh.gradient(grid, new double[0]);
    mesh.spread(new double[0], grid);
    assertArrayEquals(new double[8], grid);
  }

  @OnEveryBackend
  void aRecordingSeesTheLatestPointsOfItsNumber(Device dev) {
    DeviceArray grid = upload(dev, DType.FLOAT64, SQUARES, 8);
    DeviceArray values = dev.array(DType.FLOAT64, 2);
    ParticleMesh mesh = dev.particleMesh(1, RING).setPoints(new double[] {0, 1});
    Recording gather = dev.record(() -> mesh.gather(grid, values));
    mesh.setPoints(new double[] {5, 5, 5}).setPoints(new float[] {2, 3}).setPoints(new double[1]);
    gather.run();
    assertArrayEquals(new double[] {9, 16}, download(values));
    mesh.close();
    assertMessage(IllegalStateException.class, gather::run, "closed");
    assertMessage(
        IllegalStateException.class, () -> mesh.complex().setPoints(values), "the mesh is closed");
  }

  @OnEveryBackend
  void oneRecordingMovesBetweenSourcesAndTargets(Device dev) {
    DeviceArray sources = upload(dev, DType.FLOAT64, new double[] {1, 1, 4}, 3);
    DeviceArray targets = upload(dev, DType.FLOAT64, new double[] {1, 4}, 2);
    DeviceArray grid = dev.array(DType.FLOAT64, 8);
    DeviceArray felt = dev.array(DType.FLOAT64, 2);
    ParticleMesh mesh = dev.particleMesh(1, RING);
    Recording step =
        dev.record(
            () -> {
              mesh.setPoints(sources).spread(sources, grid);
              mesh.setPoints(targets).gather(grid, felt);
            });
    sources.copyFrom(new double[] {4, 1, 4});
    step.run(2);
    assertArrayEquals(new double[] {1, 8}, download(felt));
  }

  @OnEveryBackend
  void pointsThatAreOnlyRecordedChangeNothing(Device dev) {
    DeviceArray grid = upload(dev, DType.FLOAT64, SQUARES, 8);
    DeviceArray values = dev.array(DType.FLOAT64, 3);
    ParticleMesh mesh = dev.particleMesh(1, RING).setPoints(new double[] {0, 1, 2});
    Recording gather = dev.record(() -> mesh.gather(grid, values));
    mesh.setPoints(new double[] {3, 4});
    DeviceArray others = upload(dev, DType.FLOAT64, new double[] {5, 6, 7}, 3);
    Recording move = dev.record(() -> mesh.setPoints(others));
    gather.run();
    assertArrayEquals(new double[] {1, 4, 9}, download(values));
    double[] two = new double[2];
    mesh.gather(SQUARES, two);
    assertArrayEquals(new double[] {16, 25}, two);
    move.run();
    gather.run();
    assertArrayEquals(new double[] {36, 49, 64}, download(values));
  }

  @OnEveryBackend
  void replayedPointsBecomeTheMeshsOwn(Device dev) {
    ParticleMesh mesh = dev.particleMesh(1, RING);
    DeviceArray places = upload(dev, DType.FLOAT64, new double[] {3, 4}, 2);
    Recording move = dev.record(() -> mesh.setPoints(places));
    double[] two = new double[2];
    assertMessage(
        IllegalStateException.class, () -> mesh.gather(SQUARES, two), "run the recording");
    mesh.setPoints(new double[] {0, 1, 2});
    move.run();
    mesh.gather(SQUARES, two);
    assertArrayEquals(new double[] {16, 25}, two);
    assertRefused(() -> mesh.gather(SQUARES, new double[3]), "needed 2", "given 3");
  }

  @OnEveryBackend
  void noWeightIsNegative(Device dev) {
    for (int order = 1; order <= 8; order++) {
      for (double place : new double[] {3, 3.5, Math.nextDown(3f), Math.nextUp(3.5f)}) {
        try (ParticleMesh mesh = dev.particleMesh(order, Axis.periodic(0, 16, 16))) {
          float[] narrow = new float[16];
          double[] wide = new double[16];
          mesh.setPoints(new double[] {place}).spread(new float[] {1}, narrow);
          mesh.spread(new double[] {1}, wide);
          assertTrue(
              Arrays.stream(Numbers.doubles(narrow)).allMatch(w -> w >= 0), order + " at " + place);
          assertTrue(Arrays.stream(wide).allMatch(w -> w >= 0), order + " at " + place);
        }
      }
    }
  }

  @OnEveryBackend
  void changingTheNumberOfPointsKeepsNoOldOnes(Device dev) {
    long before = dev.memoryPool().usedBytes();
    try (ParticleMesh mesh = dev.particleMesh(2, RING)) {
      for (int count = 10_000; count < 10_100; count++) {
        mesh.setPoints(new double[count]);
      }
      assertTrue(dev.memoryPool().usedBytes() - before < 2 * 16 * 10_000);
    }
    assertEquals(before, dev.memoryPool().usedBytes());
  }

  @OnEveryBackend
  void badInputNamesItsCauseAndWritesNothing(Device dev) {
    assertRefused(() -> dev.particleMesh(0, RING), "order", "1 to 8", "0");
    assertRefused(() -> dev.particleMesh(9, RING), "order", "9");
    assertRefused(() -> dev.particleMesh(2), "axes", "1 to 3", "0");
    assertRefused(() -> dev.particleMesh(2, RING, RING, RING, RING), "axes", "4");
    assertRefused(() -> dev.particleMesh(2, RING, Axis.of(0, 1, 3)), "axes[1]", "nodes");
    assertRefused(() -> dev.particleMesh(2, Axis.uniform(0, 1, 1L << 31)), "axes[0]", "2^30");
    Axis huge = Axis.periodic(0, 1, 1 << 16);
    assertRefused(() -> dev.particleMesh(2, huge, huge, huge), "too large");

    ParticleMesh mesh = dev.particleMesh(1, RING, RING);
    double[] grid = oneTo(64);
    double[] two = {1, 2};
    assertMessage(IllegalStateException.class, () -> mesh.spread(two, grid), "setPoints");
    mesh.setPoints(two, two);
    assertRefused(() -> mesh.setPoints(two), "coordinates", "needed 2", "given 1");
    assertRefused(
        () -> mesh.setPoints(two, new double[3]), "coordinates[1]", "needed 2", "given 3");
    assertRefused(
        () -> mesh.setPoints(HostData.of(two), HostData.of(new float[2])),
        "coordinates[1]",
        "floats");
    assertRefused(
        () -> mesh.setPoints(dev.array(DType.COMPLEX128, 2), HostData.of(two)),
        "coordinates[0]",
        "COMPLEX128");
    assertRefused(() -> mesh.spread(new double[4], grid), "values", "needed 2", "given 4");
    assertRefused(() -> mesh.gradient(grid, two), "slopes", "needed 4", "given 2");
    assertRefused(
        () -> mesh.spread(dev.array(DType.FLOAT64, 3, 2), HostData.of(grid)), "grid", "[3, 8, 8]");
    assertRefused(() -> mesh.spread(HostData.of(grid, 62), HostData.of(grid)), "overlaps");
    assertArrayEquals(oneTo(64), grid);
    mesh.gather(grid, two);
    assertArrayEquals(new double[] {10, 19}, two);
  }

  @OnEveryBackend
  void ewaldFindsMadelungsConstantAndForcesThatMatchItsEnergy(Device dev) {
    Ewald salt = Ewald.rockSalt(dev, 8);
    Recording step = salt.recordAll();
    step.run();
    assertEquals(1.747564594633, -2 * salt.energy.getDouble() / 512, 1e-5);

    double[] shaken = download(salt.positions);
    double[] kicks = random(shaken.length, 1);
    Arrays.setAll(shaken, i -> shaken[i] + 0.2 * kicks[i]);
    salt.positions.copyFrom(shaken);
    step.run();
    double[] forces = download(salt.forces);
    double[] way = random(shaken.length, 2);
    double[] energies = new double[2];
    for (int side = 0; side < 2; side++) {
      double length = side == 0 ? -1e-5 : 1e-5;
      salt.positions.copyFrom(
          IntStream.range(0, way.length).mapToDouble(i -> shaken[i] + length * way[i]).toArray());
      step.run();
      energies[side] = salt.energy.getDouble();
    }
    assertEquals((energies[0] - energies[1]) / 2e-5, dot(forces, way), 1e-6);
  }
}
