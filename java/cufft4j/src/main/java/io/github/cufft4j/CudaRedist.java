package io.github.cufft4j;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The cuFFT and NVRTC of one CUDA version in {@code org.bytedeco:cuda-redist}. */
record CudaRedist(int major, int minor) {
  private static final int LAST_MINOR = 20;
  static final String CLASSIFIER =
      Platform.isWindows()
          ? "windows-x86_64"
          : Platform.architecture().equals("aarch64") ? "linux-arm64" : "linux-x86_64";
  // A file lock is the whole JVM's, and a literal is the one object that all class loaders share.
  private static final Object UNPACKING = "io.github.cufft4j.CudaRedist unpacks";

  private static boolean offered;

  /** Adds the class path's libraries to the search, unless they are of no use. */
  static synchronized void offerOnce() {
    if (offered) {
      return;
    }
    Optional<CudaRedist> wanted =
        Stream.of(13, 12)
            .flatMap(CudaRedist::onClassPath)
            .filter(redist -> Native.cudaWantsToolkit(redist.major, redist.minor))
            .findFirst();
    boolean interrupted = Thread.interrupted(); // it would break the lock, and so cost the GPU
    try {
      if (wanted.isPresent()) {
        Native.cudaAddToolkit(Platform.bytes(wanted.get().unpack().toString()));
      }
    } catch (IOException | InvalidPathException failure) {
      System.getLogger(Device.class.getPackageName())
          .log(
              System.Logger.Level.WARNING,
              "cufft4j cannot unpack cuda-redist (%s). Name a folder with 600 MB of room in -Dcufft4j.cache."
                  .formatted(failure));
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
    offered = true;
  }

  /** Only the name of NVRTC's companion tells the minor version. */
  private static Stream<CudaRedist> onClassPath(int major) {
    return find(new CudaRedist(major, 0).cufft()) == null
        ? Stream.empty()
        : IntStream.iterate(LAST_MINOR, minor -> minor >= 0, minor -> minor - 1)
            .mapToObj(minor -> new CudaRedist(major, minor))
            .filter(redist -> find(redist.builtins()) != null)
            .limit(1);
  }

  private static URL find(String file) {
    return CudaRedist.class
        .getClassLoader()
        .getResource("org/bytedeco/cuda/" + CLASSIFIER + "/" + file);
  }

  private String cufft() {
    return Platform.isWindows() ? "cufft64_" + (major - 1) + ".dll" : "libcufft.so." + (major - 1);
  }

  private String builtins() {
    return Platform.isWindows()
        ? "nvrtc-builtins64_" + major + minor + ".dll"
        : "libnvrtc-builtins.so." + major + "." + minor;
  }

  private List<String> files() {
    return Platform.isWindows()
        ? List.of(
            builtins(), "nvrtc64_" + major + "0_0.dll", "nvJitLink_" + major + "0_0.dll", cufft())
        : List.of(builtins(), "libnvrtc.so." + major, "libnvJitLink.so." + major, cufft());
  }

  private Path unpack() throws IOException {
    File cache =
        Settings.cacheFolder().orElseThrow(() -> new IOException("there is no cache folder"));
    Path folder =
        cache.toPath().toAbsolutePath().resolve("cuda-" + major + "." + minor + "-" + CLASSIFIER);
    for (String name : files()) {
      URL source = find(name);
      if (source == null) {
        continue; // the search says what is missing
      }
      URLConnection entry = Resource.connect(source);
      try (InputStream in = entry.getInputStream()) {
        unpack(in, entry.getContentLengthLong(), folder.resolve(name));
      }
    }
    return folder;
  }

  @SuppressWarnings("try") // the lock is only held
  private static void unpack(InputStream in, long bytes, Path file) throws IOException {
    if (isWhole(file, bytes)) {
      return;
    }
    makePrivate(file.getParent());
    synchronized (UNPACKING) {
      try (FileChannel turn = FileChannel.open(file.resolveSibling("lock"), CREATE, WRITE);
          FileLock held = turn.lock()) {
        if (!isWhole(file, bytes)) {
          write(in, file);
        }
      }
    }
  }

  private static boolean isWhole(Path file, long bytes) throws IOException {
    return Files.isRegularFile(file) && (bytes < 0 || Files.size(file) == bytes);
  }

  /** The search passes over a folder that others may write to. */
  private static void makePrivate(Path folder) throws IOException {
    if (Platform.isWindows()) {
      Files.createDirectories(folder);
    } else {
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
  }

  /** Other processes meet no file or the whole one, even after a power cut. */
  private static void write(InputStream in, Path file) throws IOException {
    Path draft = file.resolveSibling("draft");
    try {
      try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
        in.transferTo(out);
        out.getFD().sync();
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
