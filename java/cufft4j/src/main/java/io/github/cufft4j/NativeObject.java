package io.github.cufft4j;

import java.lang.ref.Cleaner;
import java.util.function.LongConsumer;

/**
 * Stands for a native struct. {@code close()} frees what the struct holds, under the device's lock;
 * the struct itself is freed only once this object is unreachable. So a handle never dangles,
 * whatever threads do.
 */
abstract class NativeObject {
  static final Cleaner CLEANER = Cleaner.create();

  final long handle;

  /** The device that made this, if any. It closes when it is collected, so this keeps it. */
  final Device owner;

  /** For data that lives in Java and has no struct. */
  NativeObject() {
    handle = 0;
    owner = null;
  }

  NativeObject(Device owner, long handle, LongConsumer release) {
    this.handle = handle;
    this.owner = owner;
    CLEANER.register(this, () -> release.accept(handle));
  }
}
