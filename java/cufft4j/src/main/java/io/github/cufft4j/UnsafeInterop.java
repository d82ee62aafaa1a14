package io.github.cufft4j;

import static java.util.Objects.requireNonNull;

/**
 * Shares a GPU's memory and stream with another CUDA library, such as JavaCPP's or JCuda.
 *
 * <p><b>This class is outside the safe API.</b> A wrong kernel, or an address that is used after
 * its memory is freed, can corrupt other arrays, lose the GPU until the JVM restarts, or crash the
 * JVM.
 *
 * <p>cufft4j works in each GPU's primary context, as CUDA's runtime does. Every method throws
 * {@link IllegalStateException} on the CPU, and inside {@link Device#record}, which cannot see
 * another library's work.
 */
public final class UnsafeInterop {
  private UnsafeInterop() {}

  /**
   * Returns the device address of an array's first element. The elements are dense, in row-major
   * order. The address holds until the array is closed or collected, so keep the array reachable
   * until your work is queued, and queue that work on {@link #stream}.
   */
  public static long address(DeviceArray array) {
    return Native.interopAddress(requireNonNull(array, "array"));
  }

  /**
   * Returns the device's {@code cudaStream_t}. Work that you queue on it runs in order with the
   * device's calls. It does not wait for CUDA's default stream. It holds until the device is closed
   * or collected; do not destroy or capture it.
   */
  public static long stream(Device dev) {
    return Native.interopStream(requireNonNull(dev, "dev"));
  }

  /**
   * Returns an array over device memory that another library has allocated, with no copy. The
   * memory stays that library's. Close the array before you free it: closing waits for the device's
   * queued work, and ends the array's views and the recordings that use it.
   *
   * @throws IllegalArgumentException unless the driver confirms that the whole range lies in one
   *     allocation of this GPU's own memory, and the address is a multiple of the element's size
   */
  public static DeviceArray view(Device dev, long address, DType dtype, long... shape) {
    int code = Native.code(requireNonNull(dtype, "dtype"));
    return new DeviceArray(
        dev,
        dtype,
        Native.interopView(
            requireNonNull(dev, "dev"), address, code, requireNonNull(shape, "shape")));
  }
}
