package io.github.cufft4j;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Loads libcufft4j.so: from {@code java.library.path} if it is there, else the jar's own copy. */
final class NativeLibrary {
  private static final String FILE = "libcufft4j.so";

  // A failure is kept, so that every caller gets the cause and not a NoClassDefFoundError.
  @SuppressWarnings("StaticAssignmentOfThrowable")
  private static final Throwable FAILURE = tryToLoad();

  private NativeLibrary() {}

  static void require() {
    if (FAILURE != null) {
      throw new DeviceException("cannot load " + FILE + ": " + FAILURE.getMessage(), FAILURE);
    }
  }

  private static Throwable tryToLoad() {
    try {
      System.loadLibrary("cufft4j");
      return null;
    } catch (LinkageError notOnPath) {
      try {
        loadOwnCopy();
        return null;
      } catch (IOException | LinkageError | RuntimeException failure) {
        failure.addSuppressed(notOnPath);
        return failure;
      }
    }
  }

  private static void loadOwnCopy() throws IOException {
    String platform =
        System.getProperty("os.name").toLowerCase(Locale.ROOT)
            + "-"
            + System.getProperty("os.arch");
    try (InputStream copy = NativeLibrary.class.getResourceAsStream(platform + "/" + FILE)) {
      if (copy == null) {
        throw new IOException("this jar holds no library for " + platform);
      }
      // A library file belongs to one class loader, so each load gets a private, fresh one.
      Path folder = Files.createTempDirectory("cufft4j");
      Path file = folder.resolve(FILE);
      try {
        Files.copy(copy, file);
        System.load(file.toAbsolutePath().toString());
      } finally {
        Files.deleteIfExists(file);
        Files.deleteIfExists(folder);
      }
    }
  }
}
