package io.github.cufft4j;

import java.nio.ByteBuffer;

/**
 * The entry points of the native library: each is {@code native_NAME} in native/jni. No object may
 * be null.
 */
final class Native {
  private Native() {}

  /** The value that a constant of an enum marked {@link SharedWithC} has in C. */
  @SuppressWarnings("EnumOrdinal")
  static int code(Enum<?> value) {
    return value.ordinal();
  }

  /** Called from native code while some thread is recording. */
  @SuppressWarnings("deprecation") // its successor needs Java 19
  static long threadId() {
    return Thread.currentThread().getId();
  }

  /** Called from native code when memory runs short. Returns the bytes of the live heap. */
  static long collect() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  /** Called from native code between the slices of a long loop. Returns 1. */
  static long checkNotInterrupted(long done, long wanted) {
    if (Thread.currentThread().isInterrupted()) {
      throw new RunInterruptedException(done, wanted);
    }
    return 1;
  }

  static native void cudaSetFolders(byte[] toolkits, byte[] kernelCache);

  static native boolean cudaWantsToolkit(int major, int minor);

  static native void cudaAddToolkit(byte[] folder);

  static native int cudaCountGpus();

  static native byte[] cudaDescribe(int part, int ordinal);

  static native long deviceOpen(int kind, int ordinal, int threads);

  /** Takes over a back end that another library has made, as the tests' does. */
  static native long deviceOpenOn(long backend, int threads);

  static native void deviceClose(NativeObject device);

  static native void deviceRelease(long handle);

  static native String deviceName(long handle);

  static native void deviceSynchronize(NativeObject device);

  static native void deviceSeed(NativeObject device, long seed);

  static native long deviceStat(NativeObject device, int stat);

  static native void deviceLimitPlans(NativeObject device, long plans, long bytes);

  static native void deviceLimitIdleMemory(NativeObject device, long bytes);

  static native void deviceClearPlans(NativeObject device);

  static native void deviceTrimMemory(NativeObject device);

  static native long pinnedAllocate(NativeObject device, long bytes);

  static native ByteBuffer pinnedWrap(long address, long bytes);

  static native void pinnedRelease(long address);

  static native long arrayZeros(NativeObject device, int dtype, long[] shape);

  static native long arrayCopyOf(NativeObject device, int dtype, long[] shape, NativeObject values);

  static native void arrayClose(NativeObject array);

  static native void arrayRelease(long handle);

  static native long[] arrayShape(NativeObject array);

  static native long arrayAt(NativeObject array, long index);

  static native long arrayRange(NativeObject array, long from, long to);

  static native long arrayReshape(NativeObject array, long[] shape);

  static native double arrayGet(NativeObject array, long[] indices);

  static native long interopAddress(NativeObject array);

  static native long interopStream(NativeObject device);

  static native long interopView(NativeObject device, long address, int dtype, long[] shape);

  static native void copy(NativeObject source, NativeObject target);

  /** Null {@code axes} means all. */
  static native byte[] fftSpec(
      NativeObject device, long[] shape, boolean real, long[] axes, int norm);

  static native long[] fftSpectrumShape(byte[] spec);

  /** Null {@code out} means in place. */
  static native void fftRun(
      NativeObject device, byte[] spec, int flags, NativeObject in, NativeObject out);

  /** {@code scope} may be null. */
  static native long formulaParse(NativeObject device, NativeObject scope, String text);

  static native void formulaRelease(long handle);

  /** Takes the parts of a {@link Binding}. */
  static native void formulaBind(
      NativeObject formula, String name, NativeObject array, int outside, double value);

  static native long scopeMake(NativeObject device);

  static native void scopeRelease(long handle);

  /** Takes the parts of a {@link Binding}. */
  static native void scopeBind(
      NativeObject scope, String name, NativeObject array, int outside, double value);

  static native void formulaBoundary(NativeObject formula, int boundary);

  static native void formulaSetRandom(NativeObject formula, long seed, long runs);

  static native long[] formulaGetRandom(NativeObject formula);

  static native void formulaRun(NativeObject formula);

  static native long recordingBegin(NativeObject device);

  /** Returns why it could not be compiled, or null. */
  static native byte[] recordingFinish(NativeObject recording, boolean fuses);

  static native long recordingCommands(NativeObject recording);

  static native boolean recordingWrites(NativeObject recording, NativeObject array);

  static native byte[] recordingDescribe(NativeObject recording);

  /** Replays once, and gives a time for each line of the description. */
  static native void recordingTime(NativeObject recording, double[] microseconds);

  /** Returns the replays that it made. With a null {@code done} it does not wait for the last. */
  static native long recordingRun(NativeObject recording, NativeObject done, long limit);

  static native void recordingClose(NativeObject recording);

  static native void recordingRelease(long handle);

  static native void deviceLimitMemory(NativeObject device, long bytes);

  static native long nextFastSize(long n, boolean real);

  static native void arrayPad(
      NativeObject source, NativeObject target, long[] before, int boundary);

  static native void arrayCopyBlock(
      NativeObject source, long[] start, NativeObject target, long[] targetStart, long[] lengths);

  static native void arrayRoll(NativeObject source, NativeObject target, long[] shifts);

  static native void arrayFftshift(
      NativeObject source, NativeObject target, long[] axes, boolean inverse);

  static native void arrayTranspose(NativeObject source, NativeObject target, long[] axes);

  static native void arrayConvert(NativeObject source, NativeObject target);

  static native long indicesMake(NativeObject device, long[] indices);

  static native void arrayTake(NativeObject source, NativeObject indices, NativeObject target);

  /** Null {@code out} means in place. */
  static native void filterRun(
      NativeObject device, byte[] spec, NativeObject multiplier, NativeObject in, NativeObject out);

  /** With a {@code multiplier} it filters. Null {@code out} means in place. */
  static native void trigRun(
      NativeObject device,
      byte[] spec,
      int type,
      boolean sine,
      boolean inverse,
      NativeObject multiplier,
      NativeObject in,
      NativeObject out);

  static native void resampleCheck(NativeObject device, long[] from, long[] to);

  static native void resampleRun(
      NativeObject device, long[] from, long[] to, int dtype, NativeObject in, NativeObject out);

  /** Null {@code origin} means SciPy's. */
  static native byte[] convolutionSpec(
      long[] kernel, long[] signal, int mode, int boundary, int algorithm, long[] origin);

  static native long convolutionMake(
      NativeObject device, byte[] spec, int dtype, NativeObject kernel);

  static native void convolutionClose(NativeObject convolution);

  static native void convolutionRelease(long handle);

  static native long[] convolutionOutShape(NativeObject convolution, byte[] spec);

  static native void convolutionRun(
      NativeObject convolution,
      byte[] spec,
      int dtype,
      int direction,
      NativeObject in,
      NativeObject out);

  static native void axisCheck(Axis axis);

  static native long tableMake(
      NativeObject device, int method, Axis[] axes, int dtype, long[] shape, NativeObject values);

  static native void tableUpdate(NativeObject table, NativeObject values);

  static native void interpolate(
      NativeObject table,
      int outside,
      double fill,
      boolean onGrid,
      NativeObject[] coordinates,
      NativeObject out);

  static native long particleMeshMake(NativeObject device, int order, Axis[] axes);

  static native long nufftMake(NativeObject device, double tolerance, long[] modes);

  static native void meshClose(NativeObject mesh);

  static native void meshRelease(long handle);

  static native void meshSetPoints(NativeObject mesh, NativeObject[] coordinates);

  static native void meshRun(
      NativeObject mesh, int action, int dtype, NativeObject in, NativeObject out);

  static native long matrixMake(
      NativeObject device, int dtype, long[] shape, String name, NativeObject entries);

  /** {@code rowOf} has each entry's row, or if {@code compressed} each row's start. */
  static native long sparseMake(
      NativeObject device,
      long rows,
      long columns,
      boolean compressed,
      int[] rowOf,
      int[] columnOf,
      NativeObject values);

  static native void matrixMultiply(
      NativeObject matrix, int form, double alpha, NativeObject x, double beta, NativeObject y);

  /** Null {@code start} means the default. */
  static native Eigenpair matrixEigenpair(
      NativeObject matrix,
      NativeObject start,
      double tolerance,
      int maxIterations,
      NativeObject vector);
}
