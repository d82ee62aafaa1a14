package io.github.cufft4j.points;

import static io.github.cufft4j.Numbers.assertClose;
import static io.github.cufft4j.Numbers.doubles;
import static io.github.cufft4j.Numbers.filled;
import static io.github.cufft4j.Numbers.floats;
import static io.github.cufft4j.Numbers.times;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.cufft4j.Axis;
import io.github.cufft4j.Device;
import io.github.cufft4j.Nufft;
import io.github.cufft4j.Numbers;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.ParticleMesh;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;

/** Equal floats, added one by one, drift in one direction. */
@Tag("shared-memory")
class CrowdedFloatsTest {
  @OnEveryBackend
  void threeMillionMassesInOneCell(Device dev) {
    int count = 3_000_000;
    float[] grid = new float[8];
    dev.particleMesh(1, Axis.periodic(0, 8, 8))
        .setPoints(filled(count, 3))
        .spread(floats(filled(count, 0.3)), grid);
    assertEquals(900_000, grid[3], 0.9);
  }

  /**
   * The points lie in one place but for a few, on a small grid and on one that they leave sparse.
   */
  @OnEveryBackend
  void aCrowdSpreadsAsOnePointOfItsMass(Device dev) {
    int count = 200_000;
    for (int rank = 1; rank <= 3; rank++) {
      for (int side : new int[] {20, (int) Math.pow(4e6, 1.0 / rank)}) {
        Axis[] axes = new Axis[rank];
        Arrays.fill(axes, Axis.periodic(0, side, side));
        double[][] places = new double[rank][];
        Arrays.setAll(places, axis -> filled(count, side - 0.3 - axis));
        double[][] few = Numbers.rows(times(Numbers.random(rank * 100L, rank), side), rank);
        double[] masses = filled(count, 0.3f);
        double[] fewMasses = filled(100, 0.3f);
        fewMasses[0] *= count - 99;
        for (int axis = 0; axis < rank; axis++) {
          few[axis][0] = places[axis][0];
          System.arraycopy(few[axis], 0, places[axis], 0, 100);
        }
        for (int order : new int[] {1, 2, 5}) {
          double[] expected = new double[(int) Math.round(Math.pow(side, rank))];
          float[] grid = new float[expected.length];
          try (ParticleMesh mesh = dev.particleMesh(order, axes)) {
            mesh.setPoints(few).spread(fewMasses, expected);
            mesh.setPoints(places).spread(floats(masses), grid);
          }
          assertClose(
              expected, doubles(grid), 1e-6, "order %s on %s^%s".formatted(order, side, rank));
        }
      }
    }
  }

  @OnEveryBackend
  void aNonUniformTransformOfACrowdMeetsItsTolerance(Device dev) {
    int count = 1_000_000;
    double place = 0.7;
    double[] expected = new double[32];
    Arrays.setAll(
        expected,
        i -> {
          double angle = -place * (i < 16 ? i / 2 : i / 2 - 16);
          return count * (double) 0.3f * (i % 2 == 0 ? Math.cos(angle) : Math.sin(angle));
        });
    Nufft nufft = dev.nufft(1e-5, 16).setPoints(filled(count, place));
    float[] modes = new float[32];
    nufft.toModes(floats(Numbers.complex(filled(count, 0.3))), modes);
    assertClose(expected, doubles(modes), 1e-5, "modes");
  }
}
