package io.github.cufft4j.examples.spark;

import io.github.cufft4j.examples.Vorticity;
import io.github.cufft4j.spark.Ensemble;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.StatCounter;

/** Stirs many fluids from rest, each with its own seed. Arguments: members, size, steps. */
public final class TurbulenceEnsemble {
  private TurbulenceEnsemble() {}

  /** A member gives its enstrophy: the mean of half its squared vorticity. */
  static Ensemble.Model<Long, Double> model(int size, long steps) {
    return dev -> {
      Vorticity flow = Vorticity.forced(dev, size);
      return seed -> {
        flow.restart();
        flow.advance(steps);
        return Arrays.stream(flow.vorticity()).map(z -> z * z / 2).average().orElseThrow();
      };
    };
  }

  static List<Long> seeds(int members) {
    return LongStream.range(0, members).boxed().toList();
  }

  static String summary(JavaSparkContext spark, int members, int size, long steps) {
    StatCounter enstrophy =
        Ensemble.map(spark.parallelize(seeds(members)), model(size, steps))
            .mapToDouble(value -> value)
            .stats();
    return String.format(
        Locale.ROOT,
        "The enstrophy of %d members is %.6g, with a spread of %.3g.",
        enstrophy.count(),
        enstrophy.mean(),
        enstrophy.sampleStdev());
  }

  public static void main(String[] args) {
    int members = args.length > 0 ? Integer.parseInt(args[0]) : 16;
    int size = args.length > 1 ? Integer.parseInt(args[1]) : 128;
    long steps = args.length > 2 ? Long.parseLong(args[2]) : 1000;
    try (JavaSparkContext spark =
        new JavaSparkContext(new SparkConf().setAppName("Turbulence ensemble"))) {
      System.out.println(summary(spark, members, size, steps));
    }
  }
}
