package io.github.cufft4j.jtransforms;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("gpu")
@Tag("serial")
class SharedDevicesTest {
  private static final long HUGE = 1L << 30;

  @Test
  void callerInALoopQueuesBehindThoseWhoWait() throws InterruptedException {
    SharedDevices devices = SharedDevices.get(true);
    for (int round = 0; round < 50; round++) {
      List<String> order = new ArrayList<>();
      Thread waiter = new Thread(() -> devices.lend(HUGE, dev -> order.add("waiter")));
      devices.lend(
          HUGE,
          dev -> {
            waiter.start();
            while (waiter.getState() == Thread.State.RUNNABLE) {
              Thread.onSpinWait();
            }
          });
      devices.lend(HUGE, dev -> order.add("looper"));
      waiter.join();
      assertEquals(List.of("waiter", "looper"), order);
    }
  }
}
