package io.github.cufft4j.safety;

import io.github.cufft4j.Backends;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.OwnLoader;
import io.github.cufft4j.Recording;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;

/** The programs that {@link HostJvmTest} runs, each in a JVM of its own. */
final class HostPrograms {
  private static volatile Object garbage;

  private HostPrograms() {}

  public static void main(String[] args) throws Exception {
    String kind = args[1];
    switch (args[0]) {
      case "collector" -> transformBesideGarbage(Backends.open(kind, 8));
      case "return" -> startEndlessWork(kind);
      case "exit" -> {
        startEndlessWork(kind);
        System.exit(7);
      }
      case "soak" -> System.out.println(Soak.run(Backends.open(kind, 4), Long.parseLong(args[2])));
      case "workers" -> countWorkers(Backends.open(kind, 4));
      default -> dropClassLoader(kind.equals("GPU"));
    }
  }

  private static void forever(Runnable task, CountDownLatch started) {
    Thread thread =
        new Thread(
            () -> {
              while (true) {
                task.run();
                started.countDown();
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  private static void transformBesideGarbage(Device dev) {
    double[] data = new double[1 << 25];
    for (int i = 0; i < 4; i++) {
      forever(() -> garbage = new byte[50_000], new CountDownLatch(0));
    }
    long end = System.nanoTime() + 4_000_000_000L;
    data[0] = 1;
    do {
      dev.fft(256, 256, 256).forward(data);
      dev.fft(256, 256, 256).inverse(data);
    } while (System.nanoTime() < end);
    System.out.println(Math.abs(data[0] - 1) < 1e-12 && garbage != null ? "right" : "wrong");
  }

  private static void startEndlessWork(String kind) throws InterruptedException {
    Device dev = Backends.open(kind, 4);
    Device other = Backends.open(kind, 4);
    double[] data = new double[1 << 21];
    DeviceArray z = other.array(DType.COMPLEX128, 512, 512);
    Recording step = other.record(() -> other.fft(512, 512).forward(z));
    CountDownLatch transforms = new CountDownLatch(3);
    forever(() -> dev.fft(1024, 1024).forward(data), transforms);
    forever(() -> step.run(Long.MAX_VALUE), transforms);
    CountDownLatch compilations = new CountDownLatch(2);
    Device third = Backends.open(kind, 4);
    forever(() -> planAndCompileAnew(third), compilations);
    transforms.await();
    compilations.await();
  }

  private static void planAndCompileAnew(Device dev) {
    long unseen = System.nanoTime();
    try (DeviceArray z = dev.array(DType.COMPLEX128, 1 + Math.floorMod(unseen, 5000))) {
      dev.formula("z = sin(z) + " + unseen).bind("z", z).run();
      dev.fft(z.shape()).forward(z);
    }
  }

  private static long workerThreads() throws IOException {
    long count = 0;
    try (Stream<Path> tasks = Files.list(Path.of("/proc/self/task"))) {
      for (Path task : tasks.toList()) {
        count += Files.readString(task.resolve("comm")).startsWith("cufft4j-worker") ? 1 : 0;
      }
    }
    return count;
  }

  private static void countWorkers(Device dev) throws Exception {
    dev.fft(1024, 1024).forward(new double[1 << 21]);
    boolean started = workerThreads() > 0;
    dev.close();
    Thread.sleep(100);
    System.out.println("started " + started + ", left " + workerThreads());
  }

  private static WeakReference<ClassLoader> useInOwnLoader(boolean gpu, boolean closes)
      throws Exception {
    try (OwnLoader loader = new OwnLoader()) {
      AutoCloseable dev = loader.open(gpu);
      OwnLoader.forward(dev, new double[1 << 21], 1024, 1024);
      if (closes) {
        dev.close();
      }
      return new WeakReference<>(loader);
    }
  }

  private static void dropClassLoader(boolean gpu) throws Exception {
    for (boolean closes : new boolean[] {true, false}) {
      WeakReference<ClassLoader> loader = useInOwnLoader(gpu, closes);
      for (int i = 0; i < 200 && !loader.refersTo(null); i++) {
        System.gc();
        Thread.sleep(20);
      }
      System.out.print(loader.refersTo(null) ? "collected " : "kept ");
    }
    System.out.println("left " + workerThreads());
  }
}
