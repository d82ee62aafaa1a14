package io.github.cufft4j.device;

import static io.github.cufft4j.Numbers.complex;
import static io.github.cufft4j.Numbers.filled;
import static io.github.cufft4j.Numbers.oneTo;
import static io.github.cufft4j.Numbers.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.cufft4j.Backends;
import io.github.cufft4j.Convolution;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Formula;
import io.github.cufft4j.HostData;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.Operations;
import io.github.cufft4j.Recording;
import io.github.cufft4j.Threads;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Closing under other threads' feet gives the right result or IllegalStateException. */
class LifetimesTest {
  private static final int USERS = 4;

  private static void closeWhileInUse(AutoCloseable victim, IntConsumer use) throws Exception {
    CountDownLatch started = new CountDownLatch(USERS);
    Threads.run(
        USERS + 2,
        thread -> {
          try {
            if (thread >= USERS) {
              started.await();
              victim.close();
              return;
            }
            try {
              use.accept(thread);
            } finally {
              started.countDown();
            }
            for (int round = USERS; ; round++) {
              use.accept(thread + round);
            }
          } catch (IllegalStateException closed) {
            assertTrue(closed.getMessage().contains("closed"), closed.getMessage());
          } catch (Exception other) {
            throw new AssertionError(other);
          }
        });
  }

  @OnEveryBackend
  void closingAParentOrAnObjectInUse(Device dev) throws Exception {
    for (int round = 0; round < 20; round++) {
      DeviceArray parent = upload(dev, DType.COMPLEX128, complex(filled(1 << 16, 1)), 2, 1 << 15);
      Formula same = dev.formula("x = abs(x)").bind("x", parent.slice(0));
      Recording step = dev.record(same::run);
      closeWhileInUse(
          parent,
          turn -> {
            double[] out = new double[1 << 16];
            dev.fft(1 << 15).forward(parent.slice(turn % 2), HostData.of(out));
            assertEquals(1 << 15, out[0], 1e-9);
            step.run(2);
            same.run();
          });
      Convolution twice = dev.convolution(new double[] {2}, 100);
      closeWhileInUse(
          twice,
          turn ->
              assertArrayEquals(
                  filled(100, 2), twice.mode(Convolution.Mode.FULL).convolveCopy(filled(100, 1))));
      Recording idle = dev.record(() -> {});
      closeWhileInUse(idle, idle::run);
    }
  }

  @Test
  void closingTheDeviceInUse() throws Exception {
    for (int round = 0; round < 6; round++) {
      for (Device dev : Backends.all().toList()) {
        Random random = new Random(round);
        closeWhileInUse(dev, turn -> Operations.runAny(dev, random));
      }
    }
  }

  @OnEveryBackend
  void createUseAndCloseOnThreeThreads(Device dev) {
    Executor fresh = task -> new Thread(task).start();
    DeviceArray x =
        CompletableFuture.supplyAsync(() -> upload(dev, DType.FLOAT64, oneTo(3), 3), fresh).join();
    assertArrayEquals(oneTo(3), CompletableFuture.supplyAsync(x::toDoubleArray, fresh).join());
    CompletableFuture.runAsync(x::close, fresh).join();
    assertEquals(0, dev.memoryPool().usedBytes());
    CompletableFuture.runAsync(dev::close, fresh).join();
  }

  @OnEveryBackend
  void virtualThreads(Device dev) throws Exception {
    assumeTrue(Runtime.version().feature() >= 21, "needs virtual threads");
    ExecutorService virtual =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    List<CompletableFuture<Void>> tasks =
        IntStream.range(0, 100)
            .mapToObj(
                seed ->
                    CompletableFuture.runAsync(
                        () -> {
                          Operations.runAny(dev, new Random(seed * 7919L));
                          DeviceArray x = dev.array(DType.FLOAT64);
                          Formula count = dev.formula("x += 1").bind("x", x);
                          dev.record(
                                  () -> {
                                    count.run();
                                    CompletableFuture.runAsync(() -> {}, virtual)
                                        .join(); // may come back on another carrier
                                    count.run();
                                  })
                              .run(3);
                          assertEquals(6, x.toDoubleArray()[0]);
                        },
                        virtual))
            .toList();
    tasks.forEach(CompletableFuture::join);
    virtual.shutdown();
  }

  @OnEveryBackend
  void bufferOfAClosedArena(Device dev) throws Exception {
    assumeTrue(Runtime.version().feature() >= 22, "needs arenas");
    Class<?> arenas = Class.forName("java.lang.foreign.Arena");
    Object arena = arenas.getMethod("ofShared").invoke(null);
    Object segment = arenas.getMethod("allocate", long.class).invoke(arena, 1L << 26);
    ByteBuffer bytes =
        (ByteBuffer)
            Class.forName("java.lang.foreign.MemorySegment")
                .getMethod("asByteBuffer")
                .invoke(segment);
    HostData data = HostData.of(bytes.order(ByteOrder.nativeOrder()).asDoubleBuffer());
    ((AutoCloseable) arena).close();
    assertThrows(IllegalStateException.class, () -> dev.fft(1 << 22).forward(data));
    assertThrows(IllegalStateException.class, () -> dev.arrayOf(data));
  }

  @OnEveryBackend
  void viewOfPinnedMemoryOutlivesAllElse(Device dev) throws InterruptedException {
    DoubleBuffer view = dev.pinnedDoubles(1 << 23).slice(1 << 22, 4).put(0, 7).asReadOnlyBuffer();
    dev.close();
    System.gc();
    Thread.sleep(50);
    assertEquals(7, view.get(0));
  }
}
