package io.github.cufft4j.examples.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceException;
import io.github.cufft4j.spark.TaskDevice;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import scala.Tuple2;

/** One executor with stand-in GPUs, which no machine has. */
@Timeout(180)
class SparkGpuChoiceTest {
  private static String failureOf(Runnable opening) {
    try {
      opening.run();
      return "it opened";
    } catch (DeviceException | IllegalStateException failure) {
      return failure.getMessage();
    }
  }

  @Test
  void eachTaskTriesTheGpuThatSparkGaveIt() throws Exception {
    List<String> addresses = List.of("71", "72", "GPU-5f3a");
    try (JavaSparkContext spark = Clusters.withGpus(addresses)) {
      Map<String, String> messages =
          spark
              .parallelize(addresses, 3)
              .mapToPair(
                  unused ->
                      new Tuple2<>(
                          TaskContext.get().resourcesJMap().get("gpu").addresses()[0],
                          failureOf(TaskDevice::get)))
              .collectAsMap();
      assertEquals(Set.copyOf(addresses), messages.keySet());
      messages.forEach(
          (address, message) ->
              assertTrue(
                  message.contains('"' + address + '"') && message.contains("discoveryScript"),
                  message));
      assertTrue(
          messages.get("72").endsWith(failureOf(() -> Device.openGpu(72))), messages.get("72"));
    }
  }
}
