package io.github.cufft4j;

import java.util.ArrayList;
import java.util.List;
import java.util.logging.Logger;

/** What the library logs. */
public final class LogLines {
  private LogLines() {}

  /** The lines that this thread logs meanwhile. */
  public static synchronized List<String> of(Runnable work) {
    List<String> lines = new ArrayList<>();
    Thread own = Thread.currentThread();
    Logger logger = Logger.getLogger(Device.class.getPackageName());
    logger.setFilter(
        entry -> !Thread.currentThread().equals(own) || !lines.add(entry.getMessage()));
    try {
      work.run();
    } finally {
      logger.setFilter(null);
    }
    return lines;
  }
}
