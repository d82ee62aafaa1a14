package io.github.cufft4j.benchmarks;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Recording;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** Whether the cost of one object depends on how many there are. Each cell is a single run. */
final class GrowthTable {
  /** {@code setUp} returns the work to time, which says whether its result is right. */
  private record Case(
      String label, int count, BiFunction<Device, Integer, BooleanSupplier> setUp) {}

  private GrowthTable() {}

  static void print() {
    Table.start("Many objects", List.of("Work, for each of n", "At n / 10", "At n", "Ratio"));
    for (Case row :
        List.of(
            new Case("Recording 100,000 row copies", 100_000, GrowthTable::recordCopies),
            new Case("Closing 30,000 recordings", 30_000, GrowthTable::closeRecordings),
            new Case(
                "Making 200,000 arrays after closing as many", 200_000, GrowthTable::replaceArrays),
            new Case("Making and running 100,000 formulas", 100_000, GrowthTable::runFormulas))) {
      microsecondsEach(row, row.count / 10);
      double[] times = {microsecondsEach(row, row.count / 10), microsecondsEach(row, row.count)};
      Table.row(row.label, times, times[1] / times[0]);
    }
  }

  private static double microsecondsEach(Case row, int count) {
    try (Device dev = Device.open()) {
      BooleanSupplier work = row.setUp.apply(dev, count);
      long start = System.nanoTime();
      if (!work.getAsBoolean()) {
        throw new IllegalStateException("wrong result for " + row.label);
      }
      return (System.nanoTime() - start) / 1e3 / count;
    }
  }

  private static BooleanSupplier recordCopies(Device dev, int count) {
    double[] values = new SplittableRandom(1).doubles(count).toArray();
    DeviceArray from = dev.array(DType.FLOAT64, count, 1).copyFrom(values);
    DeviceArray to = dev.array(DType.FLOAT64, count, 1);
    return () -> {
      dev.record(() -> IntStream.range(0, count).forEach(i -> to.slice(i).copyFrom(from.slice(i))))
          .run();
      return to.getDouble(count - 1, 0) == values[count - 1];
    };
  }

  private static BooleanSupplier closeRecordings(Device dev, int count) {
    DeviceArray x = dev.array(DType.FLOAT64, 8);
    long used = dev.memoryPool().usedBytes();
    List<Recording> all =
        IntStream.range(0, count).mapToObj(i -> dev.record(() -> x.rollInto(x, 1))).toList();
    return () -> {
      all.forEach(Recording::close);
      return dev.memoryPool().usedBytes() == used;
    };
  }

  private static List<DeviceArray> arrays(Device dev, int count, int length) {
    return IntStream.range(0, count).mapToObj(i -> dev.array(DType.FLOAT64, length)).toList();
  }

  private static BooleanSupplier replaceArrays(Device dev, int count) {
    arrays(dev, count, 8).forEach(DeviceArray::close);
    return () -> arrays(dev, count, 100).get(count - 1).getDouble(99) == 0;
  }

  private static BooleanSupplier runFormulas(Device dev, int count) {
    DeviceArray x = dev.array(DType.FLOAT64, 8);
    Runnable step = () -> dev.formula("x += a").bind("x", x).bind("a", 1).run();
    step.run();
    return () -> {
      IntStream.range(0, count).forEach(i -> step.run());
      return x.getDouble(7) == count + 1;
    };
  }
}
