package io.github.cufft4j;

import java.util.Arrays;
import java.util.LongSummaryStatistics;

/** A list of flat indices on a device, from {@link Device#indices}. */
public final class Indices implements AutoCloseable {
  // A double holds every index of an array exactly.
  private final DeviceArray values;
  private final LongSummaryStatistics range;

  Indices(Device device, long[] indices) {
    if (indices.length == 0) {
      throw new IllegalArgumentException("indices: needed at least 1, given 0");
    }
    range = Arrays.stream(indices).summaryStatistics();
    values = device.arrayOf(HostData.of(Arrays.stream(indices).asDoubleStream().toArray()));
  }

  /** Returns the number of indices. */
  public long size() {
    return range.getCount();
  }

  void take(DeviceArray source, DeviceArray target) {
    Native.arrayTake(source, values, range.getMin(), range.getMax(), target);
  }

  /** Frees the list. */
  @Override
  public void close() {
    values.close();
  }
}
