package io.github.cufft4j.benchmarks;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Fft;
import io.github.cufft4j.HostData;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The columns of the FFT tables. */
public enum Contender {
  GPU_ARRAY("cufft4j `double[]`"),
  GPU_JAGGED("cufft4j jagged"),
  GPU_RESIDENT("cufft4j `DeviceArray`"),
  OPEN("`Device.open()`"),
  CPU_ARRAY("cufft4j `double[]`"),
  CPU_RESIDENT("cufft4j `DeviceArray`"),
  PLAIN_C("Plain binding in C"),
  PLAIN_JAVACPP("JavaCPP"),
  PINNED("Pinned round trip"),
  CUFFT("cuFFT from C"),
  JTRANSFORMS("JTransforms"),
  FFTW_ALL_CORES("FFTW"),
  FFTW_ONE_THREAD("FFTW");

  private static final double FFTW_LARGE_PLANNING_SECONDS = 4;
  private static final double NO_TIME_LIMIT = -1;

  /** Threads that run at once share this device, as a model's would. */
  private static final class Shared {
    static final Device DEVICE = Device.open();
  }

  final String heading;

  Contender(String heading) {
    this.heading = heading;
  }

  Trial start(Problem problem) {
    int cores = problem.input.length > 2 * 4096 ? Runtime.getRuntime().availableProcessors() : 1;
    return switch (this) {
      case GPU_ARRAY -> onArray(Device.openGpu(0), problem);
      case GPU_JAGGED -> onJagged(Device.openGpu(0), problem);
      case GPU_RESIDENT -> onDevice(Device.openGpu(0), problem);
      case OPEN -> Trial.inPlace(problem, fft(Shared.DEVICE, problem)::forward, () -> {});
      case CPU_ARRAY -> onArray(oneThread(), problem);
      case CPU_RESIDENT -> onDevice(oneThread(), problem);
      case PLAIN_C -> CufftFromC.plainTrial(problem);
      case PLAIN_JAVACPP -> JavaCppBinding.trial(problem);
      case PINNED -> CufftFromC.pinnedTrial(problem);
      case CUFFT -> CufftFromC.residentTrial(problem);
      case JTRANSFORMS -> JTransforms.trial(problem);
      case FFTW_ALL_CORES -> Fftw.trial(problem, cores, FFTW_LARGE_PLANNING_SECONDS);
      case FFTW_ONE_THREAD -> Fftw.trial(problem, 1, NO_TIME_LIMIT);
    };
  }

  static Device oneThread() {
    System.setProperty("cufft4j.threads", "1");
    try {
      return Device.openCpu();
    } finally {
      System.clearProperty("cufft4j.threads");
    }
  }

  private static Fft fft(Device dev, Problem problem) {
    return dev.fft(problem.shape())
        .axes(IntStream.rangeClosed(1, problem.lengths.length).toArray());
  }

  private static Trial onArray(Device dev, Problem problem) {
    return Trial.inPlace(problem, fft(dev, problem)::forward, dev::close);
  }

  /** One Java array for each row; the rows are checked anew in every call, as for a user. */
  private static Trial onJagged(Device dev, Problem problem) {
    long[] shape = Arrays.stream(problem.shape()).filter(length -> length > 1).toArray();
    Fft fft = problem.batch > 1 ? fft(dev, problem) : dev.fft(shape);
    int width = 2 * (int) shape[shape.length - 1];
    double[][] rows = new double[problem.input.length / width][width];
    int height = rows.length / (int) shape[0];
    double[][][] planes = new double[(int) shape[0]][][];
    Arrays.setAll(planes, z -> Arrays.copyOfRange(rows, z * height, (z + 1) * height));
    return new Trial(
        () -> fft.forward(shape.length == 3 ? HostData.of(planes) : HostData.of(rows)),
        () ->
            IntStream.range(0, rows.length)
                .forEach(y -> System.arraycopy(problem.input, y * width, rows[y], 0, width)),
        () -> Arrays.stream(rows).flatMapToDouble(Arrays::stream).toArray(),
        dev::close);
  }

  private static Trial onDevice(Device dev, Problem problem) {
    Fft fft = fft(dev, problem);
    DeviceArray in = dev.array(DType.COMPLEX128, problem.shape()).copyFrom(problem.input);
    DeviceArray out = dev.array(DType.COMPLEX128, problem.shape());
    Runnable forward =
        () -> {
          fft.forward(in, out);
          dev.synchronize();
        };
    return Trial.outOfPlace(problem, forward, out::copyTo, dev::close);
  }
}
