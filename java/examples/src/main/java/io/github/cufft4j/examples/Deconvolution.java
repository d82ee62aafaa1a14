package io.github.cufft4j.examples;

import io.github.cufft4j.Boundary;
import io.github.cufft4j.Convolution;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Formula;
import io.github.cufft4j.Recording;
import java.util.Locale;

/** Richardson-Lucy deconvolution of a blurred volume of beads. Arguments: size, iterations. */
public final class Deconvolution {
  private Deconvolution() {}

  public static void main(String[] args) {
    int n = args.length > 0 ? Integer.parseInt(args[0]) : 96;
    int iterations = args.length > 1 ? Integer.parseInt(args[1]) : 50;
    try (Device dev = Device.open()) {
      DeviceArray truth = dev.array(DType.FLOAT32, n, n, n);
      dev.formula("truth = rand() < 0.002 ? 100 : 0.1").bind("truth", truth).seed(1).run();
      DeviceArray spread = dev.array(DType.FLOAT32, 11, 7, 7);
      dev.formula(
              "psf = exp(-(abs2(index(0) - 5) / 6 + abs2(index(1) - 3) / 2 + abs2(index(2) - 3) / 2)) / 27.3")
          .bind("psf", spread)
          .run();
      Convolution blur = dev.convolution(spread, n, n, n).boundary(Boundary.REFLECT);
      DeviceArray observed = dev.array(DType.FLOAT32, n, n, n);
      blur.convolve(truth, observed);

      DeviceArray restored = restore(blur, observed, iterations);
      System.out.printf(
          Locale.ROOT,
          "Relative error %.3f blurred, %.3f after %d iterations%n",
          error(observed, truth),
          error(restored, truth),
          iterations);
    }
  }

  /** Returns a new array, which starts as the observed one. */
  public static DeviceArray restore(Convolution blur, DeviceArray observed, int iterations) {
    Device dev = observed.device();
    DeviceArray estimate = dev.array(observed.dtype(), observed.shape()).copyFrom(observed);
    try (DeviceArray work = dev.array(observed.dtype(), observed.shape());
        DeviceArray coverage = dev.array(observed.dtype(), observed.shape())) {
      // Near the edges a voxel's light does not add up to 1.
      dev.formula("work = 1").bind("work", work).run();
      blur.adjoint(work, coverage);
      Formula compare =
          dev.formula("work = observed / max(work, 1e-12)")
              .bind("work", work)
              .bind("observed", observed);
      Formula correct =
          dev.formula("estimate *= work / coverage")
              .bind("estimate", estimate)
              .bind("work", work)
              .bind("coverage", coverage);
      try (Recording iteration =
          dev.record(
              () -> {
                blur.convolve(estimate, work);
                compare.run();
                blur.adjoint(work, work);
                correct.run();
              })) {
        iteration.run(iterations);
      }
    }
    return estimate;
  }

  private static double error(DeviceArray got, DeviceArray truth) {
    try (DeviceArray error = got.device().array(DType.FLOAT64)) {
      got.device()
          .formula("error = sqrt(sum(abs2(got - truth)) / sum(abs2(truth)))")
          .bind("error", error)
          .bind("got", got)
          .bind("truth", truth)
          .run();
      return error.toDoubleArray()[0];
    }
  }
}
