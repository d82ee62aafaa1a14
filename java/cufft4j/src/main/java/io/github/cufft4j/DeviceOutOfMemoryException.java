package io.github.cufft4j;

/** A request did not fit in memory. The device stays usable. */
public final class DeviceOutOfMemoryException extends DeviceException {
  private static final long serialVersionUID = 1;

  DeviceOutOfMemoryException(String message) {
    super(message);
  }
}
