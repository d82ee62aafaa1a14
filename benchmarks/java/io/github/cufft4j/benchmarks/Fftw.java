package io.github.cufft4j.benchmarks;

/** benchmarks/native/fftw_baseline.c. */
final class Fftw {
  static {
    System.loadLibrary("fftw_baseline");
  }

  private Fftw() {}

  static Trial trial(Problem problem, int threads, double planningSeconds) {
    open(problem.lengths, problem.batch, threads, planningSeconds, problem.input);
    return Trial.outOfPlace(problem, Fftw::forward, Fftw::read, Fftw::free);
  }

  private static native void open(
      int[] lengths, int batch, int threads, double planningSeconds, double[] values);

  private static native void forward();

  private static native void read(double[] values);

  private static native void free();
}
