package io.github.cufft4j;

import java.util.concurrent.CancellationException;

/**
 * A {@link Recording} or an iteration stopped between replays because its thread is interrupted, as
 * it still is. A replay that runs other recordings can be stopped within one of those, once it has
 * taken half a second.
 */
public final class RunInterruptedException extends CancellationException {
  private static final long serialVersionUID = 1;

  private final long completed;

  RunInterruptedException(long completed, long wanted) {
    super("interrupted after " + completed + " of " + wanted + " replays");
    this.completed = completed;
  }

  /** Returns the number of whole replays that were made. */
  public long completed() {
    return completed;
  }
}
