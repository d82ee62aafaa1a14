package io.github.cufft4j;

import java.nio.ByteBuffer;

/** The entry points of libcufft4j.so, as listed in native/jni/natives.h. No object may be null. */
final class Native {
  private Native() {}

  /** The C enums list their values in the order of the Java ones. */
  @SuppressWarnings("EnumOrdinal")
  static int code(Enum<?> value) {
    return value.ordinal();
  }

  static native long deviceOpen(int kind, int ordinal, int threads);

  static native void deviceClose(NativeObject device);

  static native void deviceRelease(long handle);

  static native String deviceName(long handle);

  static native void deviceSynchronize(NativeObject device);

  static native long[] deviceFigures(NativeObject device);

  static native void deviceLimitPlans(NativeObject device, long plans, long bytes);

  static native void deviceLimitIdleMemory(NativeObject device, long bytes);

  static native void deviceClearPlans(NativeObject device);

  static native void deviceTrimMemory(NativeObject device);

  static native long pinnedAllocate(NativeObject device, long bytes);

  static native ByteBuffer pinnedWrap(long address, long bytes);

  static native void pinnedRelease(long address);

  static native long arrayZeros(NativeObject device, int dtype, long[] shape);

  static native void arrayClose(NativeObject array);

  static native void arrayRelease(long handle);

  static native long[] arrayShape(NativeObject array);

  static native long arrayAt(NativeObject array, long index);

  static native long arrayRange(NativeObject array, long from, long to);

  static native long arrayReshape(NativeObject array, long[] shape);

  static native void copy(NativeObject source, NativeObject target);

  /** Null {@code axes} means all. */
  static native byte[] fftSpec(
      NativeObject device, long[] shape, boolean real, long[] axes, int norm);

  static native long[] fftSpectrumShape(byte[] spec);

  /** Null {@code out} means in place. */
  static native void fftRun(
      NativeObject device, byte[] spec, int flags, NativeObject in, NativeObject out);

  static native long nextFastSize(long n, boolean real);
}
