package io.github.cufft4j;

/** CUDA met an error that lasts until the JVM restarts. CPU devices still work. */
public final class DeviceLostException extends DeviceException {
  private static final long serialVersionUID = 1;

  DeviceLostException(String message) {
    super(message);
  }
}
