package io.github.cufft4j;

import static java.util.Objects.requireNonNull;

import io.github.cufft4j.Settings.Choice;
import io.github.cufft4j.Settings.Kind;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A GPU or the CPU, as one in-order queue. It owns all that is made from it, and closing it frees
 * everything.
 *
 * <pre>{@code
 * try (Device dev = Device.open()) {
 *   dev.fft(1024, 1024).forward(z);
 * }
 * }</pre>
 *
 * <p>A call on device arrays returns once it is queued. A call that touches host memory returns
 * when it is done with it. Threads may share a device; to overlap their work, open one each.
 */
public final class Device extends NativeObject implements AutoCloseable {
  private static final AtomicBoolean LOGGED_NO_GPU = new AtomicBoolean();

  private final boolean gpu;
  private final String name;

  private Device(long handle, boolean gpu) {
    super(handle, Native::deviceRelease);
    this.gpu = gpu;
    this.name = Native.deviceName(handle);
  }

  /**
   * Opens the first GPU, or else the CPU, and then logs why, once. Transforms of Java data that are
   * too small to repay a trip to the GPU run on the caller's thread.
   *
   * <p>The system property {@code cufft4j.device} ({@code gpu}, {@code gpu:N} or {@code cpu}) turns
   * this into {@link #openGpu} or {@link #openCpu}.
   */
  public static Device open() {
    NativeLibrary.require();
    Choice choice = Settings.device();
    try {
      return open(choice.kind(), choice.gpu(), Settings.threads());
    } catch (DeviceException noGpu) {
      if (choice.kind() != Kind.GPU_WITH_CPU) {
        throw noGpu;
      }
      if (!LOGGED_NO_GPU.getAndSet(true)) {
        System.getLogger(Device.class.getPackageName())
            .log(System.Logger.Level.INFO, "cufft4j is using the CPU: " + noGpu.getMessage());
      }
      return openCpu();
    }
  }

  static Device open(Kind kind, int ordinal, int threads) {
    NativeLibrary.require();
    return new Device(
        Native.deviceOpen(Native.code(kind), ordinal, threads),
        kind == Kind.GPU || kind == Kind.GPU_WITH_CPU);
  }

  /**
   * Opens a GPU by its CUDA number, from 0. This device never computes on the CPU.
   *
   * @throws DeviceException if the GPU cannot start, with the reason
   */
  public static Device openGpu(int index) {
    if (index < 0) {
      throw new IllegalArgumentException("index: needed at least 0, given " + index);
    }
    return open(Kind.GPU, index, Settings.threads());
  }

  /**
   * Opens the CPU. It uses every core unless the system property {@code cufft4j.threads} is set.
   */
  public static Device openCpu() {
    return open(Kind.CPU, 0, Settings.threads());
  }

  /** Returns whether this device is a GPU. */
  public boolean isGpu() {
    return gpu;
  }

  /** Returns a name to show people, such as "NVIDIA H200". */
  public String name() {
    return name;
  }

  /** Returns a new array of zeros, with up to 8 axes. With none it holds one element. */
  public DeviceArray array(DType dtype, long... shape) {
    int code = Native.code(requireNonNull(dtype, "dtype"));
    return new DeviceArray(
        this, dtype, Native.arrayZeros(this, code, requireNonNull(shape, "shape")));
  }

  /** Describes a complex transform over every axis of this shape. */
  public Fft fft(long... shape) {
    return new Fft(this, requireNonNull(shape, "shape").clone(), null, Norm.BACKWARD);
  }

  /** Describes a transform over every axis of real data of this shape. */
  public RealFft realFft(long... shape) {
    return new RealFft(this, requireNonNull(shape, "shape").clone(), null, Norm.BACKWARD);
  }

  /**
   * Returns a direct buffer of zeros that a GPU can copy without staging. It is slow to make, so
   * reuse it. It outlives the device, and is freed once it and its views are unreachable.
   */
  public DoubleBuffer pinnedDoubles(long count) {
    return pinned(count, Double.BYTES).asDoubleBuffer();
  }

  /** As {@link #pinnedDoubles}, for floats. */
  public FloatBuffer pinnedFloats(long count) {
    return pinned(count, Float.BYTES).asFloatBuffer();
  }

  /** Returns this device's plan cache. */
  public PlanCache planCache() {
    return new PlanCache(this);
  }

  /** Returns this device's memory pool. */
  public MemoryPool memoryPool() {
    return new MemoryPool(this);
  }

  /** Waits until all queued work is done. */
  public void synchronize() {
    Native.deviceSynchronize(this);
  }

  /** Waits for calls in progress and frees everything. Closing again does nothing. */
  @Override
  public void close() {
    Native.deviceClose(this);
  }

  @Override
  public String toString() {
    return name;
  }

  private ByteBuffer pinned(long count, int size) {
    int most = Integer.MAX_VALUE / size;
    if (count < 1 || count > most) {
      throw new IllegalArgumentException("count: needed 1 to " + most + ", given " + count);
    }
    long address = Native.pinnedAllocate(this, count * size);
    ByteBuffer buffer = Native.pinnedWrap(address, count * size);
    // Every view of a direct buffer refers to it, so it becomes unreachable last.
    CLEANER.register(buffer, () -> Native.pinnedRelease(address));
    return buffer.order(ByteOrder.nativeOrder());
  }
}
