package io.github.cufft4j;

import java.net.URL;
import java.net.URLClassLoader;

/** The library in a class loader of its own, as in a plug-in or a web application. */
public final class OwnLoader extends URLClassLoader {
  public OwnLoader() {
    super(
        new URL[] {Device.class.getProtectionDomain().getCodeSource().getLocation()},
        getPlatformClassLoader());
  }

  public AutoCloseable open(boolean gpu) throws ReflectiveOperationException {
    Class<?> type = loadClass(Device.class.getName());
    return (AutoCloseable)
        (gpu
            ? type.getMethod("openGpu", int.class).invoke(null, 0)
            : type.getMethod("openCpu").invoke(null));
  }

  public static double[] forward(Object dev, double[] data, long... shape)
      throws ReflectiveOperationException {
    Object fft = dev.getClass().getMethod("fft", long[].class).invoke(dev, shape);
    return (double[]) fft.getClass().getMethod("forwardCopy", double[].class).invoke(fft, data);
  }
}
