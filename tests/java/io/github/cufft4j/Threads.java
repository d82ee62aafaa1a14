package io.github.cufft4j;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

public final class Threads {
  private Threads() {}

  /** Runs the task on that many threads at once, and passes on any failure. */
  public static void run(int count, IntConsumer task) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(count);
    try {
      List<Callable<Object>> calls =
          IntStream.range(0, count)
              .mapToObj(t -> Executors.callable(() -> task.accept(t)))
              .toList();
      for (Future<Object> result : pool.invokeAll(calls)) {
        result.get();
      }
    } finally {
      pool.shutdown();
    }
  }
}
