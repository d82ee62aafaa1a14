package io.github.cufft4j.examples.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.DeviceLostException;
import io.github.cufft4j.Formula;
import io.github.cufft4j.Recording;
import io.github.cufft4j.spark.Ensemble;
import io.github.cufft4j.spark.TaskDevice;
import java.lang.reflect.Constructor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.spark.SparkException;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.VoidFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Two executors of two cores each, with no GPU resource. */
@Timeout(180)
class SparkClusterTest {
  private static final List<Long> SEEDS = TurbulenceEnsemble.seeds(9);
  private static final Ensemble.Model<Long, Double> MODEL = TurbulenceEnsemble.model(32, 20);
  // In each executor: the devices that its tasks have had.
  private static final Queue<Device> OPENED = new ConcurrentLinkedQueue<>();

  private static JavaSparkContext spark;
  private static List<Double> expected;

  @BeforeAll
  static void start() throws Exception {
    spark = new JavaSparkContext(Clusters.settings(2, 2));
    expected = Clusters.plainLoop(SEEDS, MODEL);
  }

  @AfterAll
  static void stop() {
    spark.close();
  }

  private static JavaRDD<Long> members(int partitions) {
    return spark.parallelize(SEEDS, partitions);
  }

  private static void assertMessage(
      Class<? extends Throwable> type, Executable call, String... parts) {
    String message = assertThrows(type, call).getMessage();
    Stream.of(parts).forEach(part -> assertTrue(message.contains(part), message));
  }

  @Test
  void resultsAreThoseOfAPlainLoopInAnyPartitioning() throws Exception {
    assertEquals(SEEDS.size(), expected.stream().filter(value -> value > 0).distinct().count());
    assertEquals(expected.subList(5, 6), Clusters.plainLoop(SEEDS.subList(5, 6), MODEL));
    for (int partitions : List.of(1, 4, 13)) {
      assertEquals(expected, Ensemble.map(members(partitions), MODEL).collect());
    }
    Ensemble.Model<Long, Double> model = MODEL;
    JavaRDD<Double> named =
        Ensemble.map(
            spark.parallelize(List.of("7", "2")),
            Long::valueOf,
            dev -> {
              Ensemble.Runner<Long, Double> runner = model.build(dev);
              return name -> runner.run(-1L);
            });
    assertEquals(List.of(expected.get(7), expected.get(2)), named.collect());
  }

  @Test
  void numbersAreTheSameWhenOneTaskBuildsSeveralModels() throws Exception {
    Ensemble.Model<Long, Double> model =
        dev -> {
          DeviceArray x = dev.array(DType.FLOAT64);
          Formula draw = dev.formula("x = rand()").bind("x", x);
          return seed -> {
            draw.run();
            return x.getDouble();
          };
        };
    List<Double> alone = Clusters.plainLoop(SEEDS, model);
    JavaRDD<Double> draws = Ensemble.map(members(4), model);
    assertEquals(alone, draws.coalesce(1).collect());
    assertEquals(alone, draws.zip(draws).keys().collect());
    assertEquals(alone, draws.zip(draws).values().collect());
  }

  @Test
  void cancellingAJobEndsItsMember(@TempDir Path folder) throws Exception {
    String started = folder.resolve("started").toString();
    String ended = folder.resolve("ended").toString();
    Ensemble.Model<Long, Long> endless =
        dev -> {
          Formula count = dev.formula("x += 1").bind("x", dev.array(DType.FLOAT64));
          Recording step = dev.record(count::run);
          return seed -> {
            Files.writeString(Path.of(started), "");
            try {
              step.run(Long.MAX_VALUE);
            } finally {
              Files.writeString(Path.of(ended), "");
            }
            return seed;
          };
        };
    JavaFutureAction<Long> job = Ensemble.map(members(1), endless).countAsync();
    awaitFile(started);
    spark.cancelAllJobs();
    awaitFile(ended);
    assertThrows(ExecutionException.class, job::get);
  }

  private static void awaitFile(String name) throws InterruptedException {
    while (!Files.exists(Path.of(name))) {
      Thread.sleep(10);
    }
  }

  @Test
  void theExamplePrintsTheMeanAndTheSpread() {
    double mean = expected.stream().mapToDouble(value -> value).average().orElseThrow();
    double spread =
        Math.sqrt(expected.stream().mapToDouble(value -> Math.pow(value - mean, 2)).sum() / 8);
    assertEquals(
        String.format(
            Locale.ROOT,
            "The enstrophy of 9 members is %.6g, with a spread of %.3g.",
            mean,
            spread),
        TurbulenceEnsemble.summary(spark, 9, 32, 20));
  }

  @Test
  void eachPartitionBuildsOnceOnADeviceOfItsOwn() {
    Ensemble.Model<Long, String> model =
        dev -> {
          assertSame(dev, TaskDevice.get());
          assertFalse(OPENED.contains(dev));
          OPENED.add(dev);
          String built = Long.toString(System.nanoTime()) + TaskContext.getPartitionId();
          return seed -> built;
        };
    assertEquals(4, Ensemble.map(members(4), model).distinct().count());
  }

  /**
   * The first attempt at member 5 leaves its process's number in the file, and then meets with the
   * accident.
   */
  private static long runWithAccident(Path folder, VoidFunction<Device> accident) throws Exception {
    String note = folder.resolve("process").toString();
    String retry = folder.resolve("retry").toString();
    Ensemble.Model<Long, Double> model =
        dev -> {
          Ensemble.Runner<Long, Double> runner = MODEL.build(dev);
          return seed -> {
            double result = runner.run(seed);
            if (seed == 5) {
              boolean first = !Files.exists(Path.of(note));
              Files.writeString(
                  Path.of(first ? note : retry), Long.toString(ProcessHandle.current().pid()));
              if (first) {
                accident.call(dev);
              }
            }
            return result;
          };
        };
    assertEquals(expected, Ensemble.map(members(2), model).collect());
    return Long.parseLong(Files.readString(Path.of(note)));
  }

  private static void assertRetriedElsewhere(Path folder, long process) throws Exception {
    assertNotEquals(process, Long.parseLong(Files.readString(folder.resolve("retry"))));
    assertFalse(ProcessHandle.of(process).map(ProcessHandle::isAlive).orElse(false));
  }

  @Test
  void anExecutorKilledMidwayChangesNoResult(@TempDir Path folder) throws Exception {
    assertRetriedElsewhere(folder, runWithAccident(folder, dev -> Runtime.getRuntime().halt(137)));
  }

  @Test
  void aLostDeviceEndsItsExecutor(@TempDir Path folder) throws Exception {
    VoidFunction<Device> lose =
        dev -> {
          Constructor<DeviceLostException> maker =
              DeviceLostException.class.getDeclaredConstructor(String.class);
          maker.setAccessible(true);
          throw new Exception("wrapped", maker.newInstance("planted"));
        };
    assertRetriedElsewhere(folder, runWithAccident(folder, lose));
  }

  private static boolean isOpen(Device dev) {
    try {
      dev.synchronize();
      return true;
    } catch (IllegalStateException closed) {
      return false;
    }
  }

  @Test
  void aTaskThatEndsFailsOrIsKilledClosesItsDevice(@TempDir Path folder) throws Exception {
    long survivor =
        runWithAccident(
            folder,
            dev -> {
              OPENED.add(dev);
              throw new ArithmeticException("planted");
            });
    assertTrue(ProcessHandle.of(survivor).isPresent());
    String started = folder.resolve("started").toString();
    Ensemble.Model<Long, Long> endless =
        dev -> {
          OPENED.add(dev);
          Files.writeString(Path.of(started), "");
          return seed -> {
            Thread.sleep(10);
            return seed;
          };
        };
    JavaFutureAction<Long> job =
        Ensemble.map(spark.parallelize(TurbulenceEnsemble.seeds(100_000), 1), endless).countAsync();
    awaitFile(started);
    job.cancel(true);
    // Enough tasks to reach both executors.
    JavaRDD<Long> visits = spark.parallelize(TurbulenceEnsemble.seeds(40), 40);
    while (visits.filter(i -> OPENED.stream().anyMatch(SparkClusterTest::isOpen)).count() > 0) {
      Thread.sleep(100);
    }
    assertTrue(visits.filter(i -> !OPENED.isEmpty()).count() > 0);
  }

  @Test
  void whatBelongsToADeviceIsRefusedWithAdvice() {
    try (Device captured = Device.open()) {
      List<DeviceArray> arrays = List.of(captured.array(DType.FLOAT64, 3));
      assertMessage(
          IllegalArgumentException.class,
          () -> Ensemble.map(members(1), dev -> seed -> captured.name()),
          "captured a Device,",
          "inside the model");
      assertMessage(
          IllegalArgumentException.class,
          () -> Ensemble.map(members(1), dev -> seed -> arrays.size()),
          "captured a DeviceArray",
          "toDoubleArray()");
    }
    assertMessage(
        SparkException.class,
        () -> Ensemble.map(members(1), dev -> seed -> dev.array(DType.FLOAT64)).collect(),
        "gave a DeviceArray",
        "Return Java data");
    assertMessage(
        IllegalStateException.class, TaskDevice::get, "running Spark task", "Device.open()");
  }
}
