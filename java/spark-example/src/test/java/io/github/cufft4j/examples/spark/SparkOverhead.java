package io.github.cufft4j.examples.spark;

import io.github.cufft4j.spark.Ensemble;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * A benchmark: one executor with GPU 0, against a plain loop. Both have run once before, and open a
 * device and build the model within their times. Arguments: members, size, steps.
 */
public final class SparkOverhead {
  private SparkOverhead() {}

  public static void main(String[] args) throws Exception {
    List<Long> seeds = TurbulenceEnsemble.seeds(Integer.parseInt(args[0]));
    int size = Integer.parseInt(args[1]);
    Ensemble.Model<Long, Double> model = TurbulenceEnsemble.model(size, Long.parseLong(args[2]));
    try (JavaSparkContext spark = Clusters.withGpus(List.of("0"))) {
      System.out.println(TurbulenceEnsemble.summary(spark, 4, size, 1000));
      Clusters.plainLoop(List.of(), model);
      long start = System.nanoTime();
      List<Double> expected = Clusters.plainLoop(seeds, model);
      long middle = System.nanoTime();
      List<Double> actual = Ensemble.map(spark.parallelize(seeds, 2), model).collect();
      long end = System.nanoTime();
      if (!expected.equals(actual)) {
        throw new IllegalStateException(actual + " is not " + expected);
      }
      System.out.printf(
          "A plain loop takes %.2f s, and Spark %.2f s.%n",
          (middle - start) / 1e9, (end - middle) / 1e9);
    }
  }
}
