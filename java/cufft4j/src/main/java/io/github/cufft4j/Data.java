package io.github.cufft4j;

import java.util.function.LongConsumer;

/**
 * Numbers that an operation reads or writes: a {@link DeviceArray}, or Java's own arrays and
 * buffers as {@link HostData}. One call may mix the two.
 */
public abstract sealed class Data extends NativeObject permits DeviceArray, HostData {
  Data() {}

  Data(Device owner, long handle, LongConsumer release) {
    super(owner, handle, release);
  }

  /** The type, where interleaved host data counts as complex only if the caller says so. */
  abstract DType typeGiven(boolean interleaved);

  /** The shape that the data has by its own layout, taken as real. */
  abstract long[] ownShape();
}
