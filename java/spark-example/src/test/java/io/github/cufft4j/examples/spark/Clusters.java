package io.github.cufft4j.examples.spark;

import static java.util.stream.Collectors.joining;

import io.github.cufft4j.Device;
import io.github.cufft4j.spark.Ensemble;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Clusters on the loopback interface, whose executors are JVMs of their own; and the plain loop to
 * compare with.
 */
final class Clusters {
  private Clusters() {}

  static SparkConf settings(int executors, int cores) throws IOException {
    Files.createDirectories(Path.of(System.getenv("SPARK_HOME"), "jars"));
    Files.writeString(Path.of(System.getenv("SPARK_HOME"), "RELEASE"), "");
    return new SparkConf()
        .setMaster("local-cluster[%d,%d,1024]".formatted(executors, cores))
        .setAppName("test")
        .set("spark.ui.enabled", "false")
        .set("spark.driver.host", "127.0.0.1")
        .set("spark.scheduler.minRegisteredResourcesRatio", "1")
        .set("spark.executor.extraClassPath", System.getProperty("java.class.path"))
        .set(
            "spark.executor.extraJavaOptions",
            "--enable-native-access=ALL-UNNAMED -XX:TieredStopAtLevel=1");
  }

  /** One executor, with a core for each of these GPU addresses. */
  static JavaSparkContext withGpus(List<String> addresses) throws IOException {
    SparkConf settings = settings(1, addresses.size());
    Path script = Path.of(System.getenv("SPARK_HOME"), "gpus");
    String listed = addresses.stream().collect(joining("\", \"", "[\"", "\"]"));
    Files.writeString(
        script, "#!/bin/sh\necho '{\"name\": \"gpu\", \"addresses\": %s}'\n".formatted(listed));
    script.toFile().setExecutable(true);
    String amount = Integer.toString(addresses.size());
    return new JavaSparkContext(
        settings
            .set("spark.worker.resource.gpu.discoveryScript", script.toString())
            .set("spark.worker.resource.gpu.amount", amount)
            .set("spark.executor.resource.gpu.amount", amount)
            .set("spark.task.resource.gpu.amount", "1"));
  }

  static <R> List<R> plainLoop(List<Long> seeds, Ensemble.Model<Long, R> model) throws Exception {
    try (Device dev = Device.open()) {
      Ensemble.Runner<Long, R> runner = model.build(dev);
      List<R> results = new ArrayList<>();
      for (long seed : seeds) {
        dev.seed(seed);
        results.add(runner.run(seed));
      }
      return results;
    }
  }
}
