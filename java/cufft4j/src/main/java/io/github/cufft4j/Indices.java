package io.github.cufft4j;

/** A list of flat indices on a device, from {@link Device#indices}. */
public final class Indices implements AutoCloseable {
  final DeviceArray values;

  Indices(Device device, long[] indices) {
    values = DeviceArray.opaque(device, Native.indicesMake(device, indices));
  }

  /** Returns the number of indices. */
  public long size() {
    return values.size();
  }

  /** Frees the list. */
  @Override
  public void close() {
    values.close();
  }

  @Override
  public String toString() {
    return size() + " indices on " + values.device();
  }
}
