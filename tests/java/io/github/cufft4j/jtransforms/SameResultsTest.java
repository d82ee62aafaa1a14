package io.github.cufft4j.jtransforms;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Method;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every method against JTransforms. The native route runs on the GPU if there is one. */
@ParameterizedClass
@ValueSource(strings = {"Double", "Float"})
@Tag("gpu")
@Tag("serial")
class SameResultsTest {
  static final String[] SHAPES =
      ("1 2 3 4 5 6 7 8 9 13 16 30 45 211 422 1000 1024 1009 65536 65537 70000 "
              + "2x2 2x3 3x2 2x4 4x2 4x4 5x7 8x32 32x8 6x10 9x4 4x9 13x13 211x6 256x256 300x225 "
              + "2x2x2 2x3x4 4x3x2 3x3x3 4x4x4 2x8x4 16x4x8 5x7x11 6x4x10 9x6x5 32x64x32 8x16x128 9x15x135 36x45x50")
          .split(" ");

  @Parameter String precision;

  private double rounding() {
    return precision.equals("Double") ? 1e-14 : 2e-6;
  }

  private void assertAllAlike(String text, String route, double tolerance) throws Exception {
    long[] shape = Arrays.stream(text.split("x")).mapToLong(Long::parseLong).toArray();
    assertEquals(12, new Twins(precision, shape, route).methods().size());
    for (Method method : new Twins(precision, shape, route).methods()) {
      Twins twins = new Twins(precision, shape, route);
      twins.assertAlike(method, false, 0, tolerance);
      twins.assertAlike(method, true, 5, tolerance);
      boolean packedGrid = shape.length > 1 && method.getName().matches("real(Forward|Inverse)");
      if (route.equals("native") && !packedGrid && !text.equals("1")) {
        assertFalse(Twins.usedJTransforms(twins.adapter), method.toString());
      }
    }
  }

  @ParameterizedTest
  @FieldSource("SHAPES")
  void nativeRouteAgreesToRounding(String shape) throws Exception {
    assertAllAlike(shape, "native", rounding());
  }

  /** Its real transform gets a prime's twiddles by recurrence, and loses a digit or two. */
  @Test
  void differenceAtAMiddlingPrimeIsJTransformsOwnError() throws Exception {
    double[] errors = new Twins(precision, new long[] {97}, "native").errorsOfRealSpectrum();
    assertTrue(errors[0] < rounding() / 4 && errors[1] > rounding(), Arrays.toString(errors));
    assertAllAlike("97", "native", 2 * errors[1]);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "45", "64", "8x4", "6x5", "4x2x8", "3x4x5"})
  void smallTransformsAreJTransformsOwn(String shape) throws Exception {
    assertAllAlike(shape, "auto", 0);
  }
}
