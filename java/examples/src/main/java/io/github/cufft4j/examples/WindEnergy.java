package io.github.cufft4j.examples;

import io.github.cufft4j.Axis;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Interpolation;
import io.github.cufft4j.Scope;
import java.util.Arrays;
import java.util.Locale;

/**
 * A made-up turbine's yearly energy on the site of {@link WindField}, for an ensemble whose winds
 * differ by a random factor. Argument: the number of members.
 */
public final class WindEnergy {
  // For winds from 0, 30, ... 330 degrees: the Weibull shape, and the share of the year in percent.
  private static final double[] SHAPE = {
    2.1, 2.0, 2.2, 2.4, 2.5, 2.3, 2.1, 2.3, 2.4, 2.4, 2.3, 2.1
  };
  private static final double[] SHARE = {4, 4, 5, 7, 8, 6, 6, 10, 14, 16, 13, 7};

  // The power curve, in m/s and MW. The turbine stands still outside it.
  private static final double[] SPEEDS = {3, 5, 7, 9, 11, 13, 25};
  private static final double[] POWERS = {0, 0.35, 1.05, 2.1, 2.85, 3, 3};

  // The axes are member, direction in steps of 1 degree, and speed in steps of 0.1 m/s.
  private static final String ENERGY =
      """
      let direction = index(1); let speed = 0.1 * (index(2) + 0.5)
      let a = factor * scale(hub, direction)
      let k = shape(direction)
      let density = k / a * pow(speed / a, k - 1) * exp(-pow(speed / a, k))
      let hours = 8760 * share(direction) / 100 / 30 * density * 0.1
      energy = sum(hours * curve(speed), 1, 2)
      """;

  private WindEnergy() {}

  public static void main(String[] args) {
    int members = args.length > 0 ? Integer.parseInt(args[0]) : 200;
    try (Device dev = Device.open()) {
      DeviceArray factors = dev.array(DType.FLOAT64, members);
      dev.formula("f = index(0) == 0 ? 1 : exp(0.05 * randn())").bind("f", factors).run();
      double[] energy = yearlyEnergy(factors, 100).toDoubleArray();
      System.out.printf(Locale.ROOT, "As tabulated: %.3f MWh a year%n", energy[0]);
      Arrays.sort(energy);
      System.out.printf(
          Locale.ROOT,
          "Of %d members, half reach %.0f MWh and 90%% reach %.0f%n",
          members,
          energy[members / 2],
          energy[members / 10]);
    }
  }

  /** Returns the MWh for each factor on the wind's speed, with the hub at this height in metres. */
  public static DeviceArray yearlyEnergy(DeviceArray factors, double hub) {
    Device dev = factors.device();
    Axis compass = Axis.periodic(0, 360, 12);
    Scope s =
        dev.scope()
            .bind("hub", hub)
            .bind("factor", factors.reshape(-1, 1, 1))
            .bind("scale", WindField.scale(dev))
            .bind("shape", dev.interpolator(Interpolation.LINEAR, SHAPE, compass))
            .bind("share", dev.interpolator(Interpolation.LINEAR, SHARE, compass))
            .bind(
                "curve",
                dev.interpolator(Interpolation.MONOTONE, POWERS, Axis.of(SPEEDS)).fillOutside(0));
    DeviceArray energy = s.array("energy", DType.FLOAT64, factors.size());
    s.formula(ENERGY).over(factors.size(), 360, 300).run();
    return energy;
  }
}
