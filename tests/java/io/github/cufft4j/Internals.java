package io.github.cufft4j;

import java.io.IOException;
import java.nio.ByteBuffer;

/** What tests in other packages need of the library's own package. */
public final class Internals {
  public static final Class<?> DIAGNOSIS = Diagnosis.class;
  public static final String VERSION = Handshake.VERSION;
  public static final String LIBRARY_FILE = Platform.LIBRARY_FILE;
  public static final String REDIST_CLASSIFIER = CudaRedist.CLASSIFIER;

  private Internals() {}

  public static boolean isWindows() {
    return Platform.isWindows();
  }

  public static boolean isLinux() {
    return Platform.isLinux();
  }

  public static String libraryResource() {
    return Platform.libraryResource();
  }

  public static String loadedFile() {
    return Handshake.loadedFile();
  }

  public static void loadLibrary() {
    NativeLibrary.require();
  }

  public static void passFolders() {
    Settings.passFolders();
  }

  /** One line of the diagnosis, by the name of its part. */
  public static String describe(String part) {
    return Diagnosis.describe(Diagnosis.Part.valueOf(part), 0);
  }

  public static String breakEvenVerdict(double[] cpu, double[] gpu) {
    return BreakEven.verdict(cpu, gpu);
  }

  public static void selfTestCheck(
      String work, double[] given, double tolerance, double... expected) {
    SelfTest.check(work, given, tolerance, expected);
  }

  /** Where the data would end, by the header of a .npy file. */
  public static long endOfNpyData(byte[] file) throws IOException {
    NpyHeader header = NpyHeader.parse(ByteBuffer.wrap(file), file.length);
    long size = header.shape().stream().reduce(1L, Math::multiplyExact);
    return size > 0 ? header.bytes() + size * header.type().bytes() : Long.MAX_VALUE;
  }
}
