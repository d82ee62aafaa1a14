package io.github.cufft4j.safety;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.cufft4j.Axis;
import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.DeviceException;
import io.github.cufft4j.HostData;
import io.github.cufft4j.Interpolation;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.RandomPosition;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Calls every public method with a null in each place, and with extreme numbers. */
class NullsTest {
  private static Object sample(Class<?> type, List<Object> objects, long number) {
    if (type.isPrimitive()) {
      return type == int.class
          ? (Object) (int) Math.max(Integer.MIN_VALUE, Math.min(number, Integer.MAX_VALUE))
          : (Object) number;
    }
    if (type.isArray()) {
      Object array = Array.newInstance(type.getComponentType(), 2);
      for (int i = 0; i < 2; i++) {
        Array.set(array, i, sample(type.getComponentType(), objects, number));
      }
      return array;
    }
    return type.isEnum()
        ? type.getEnumConstants()[0]
        : objects.stream().filter(type::isInstance).findFirst().orElseThrow();
  }

  private static Throwable outcome(Object target, Method method, Object[] arguments)
      throws IllegalAccessException {
    try {
      method.invoke(target, arguments);
      return null;
    } catch (InvocationTargetException thrown) {
      return thrown.getCause();
    }
  }

  @OnEveryBackend
  void everyMethodRefusesCleanly(Device dev) throws Exception {
    DeviceArray array = dev.array(DType.FLOAT64, 2, 2);
    Axis axis = Axis.of(0, 1);
    Axis ring = Axis.periodic(0, 1, 2);
    List<Object> targets =
        List.of(
            dev,
            array,
            axis,
            HostData.of(new double[4]),
            dev.fft(2),
            dev.realFft(2, 2),
            dev.convolution(array, 2, 2),
            dev.interpolator(Interpolation.LINEAR, array, axis, axis),
            dev.matrix(array),
            dev.resampler(new long[] {2}, new long[] {2}),
            dev.formula("x = 1"),
            dev.indices(0),
            dev.scope(),
            dev.dct(2, 2),
            dev.particleMesh(2, ring, ring).setPoints(array, array),
            dev.nufft(0.1, 2, 2).setPoints(array, array),
            new RandomPosition(1, 2),
            Path.of("no", "such", "folder.npy"),
            "x",
            DoubleBuffer.allocate(4),
            FloatBuffer.allocate(4),
            (Runnable) () -> {});
    int calls = 0;
    for (Object target : targets.subList(0, 16)) {
      for (Method method : target.getClass().getMethods()) {
        if (method.getDeclaringClass() == Object.class || method.getParameterCount() == 0) {
          continue;
        }
        Class<?>[] types = method.getParameterTypes();
        for (long number : new long[] {2, -1, Long.MAX_VALUE, Long.MIN_VALUE}) {
          Object[] arguments =
              Arrays.stream(types).map(type -> sample(type, targets, number)).toArray();
          Throwable thrown = outcome(target, method, arguments);
          assertTrue(
              thrown == null
                  || thrown instanceof IllegalArgumentException
                  || thrown instanceof IOException
                  || thrown instanceof DeviceException,
              method + ": " + thrown);
          for (int i = 0; i < types.length; i++) {
            if (!types[i].isPrimitive()) {
              Object[] holed = arguments.clone();
              holed[i] = null;
              thrown = outcome(target, method, holed);
              assertTrue(
                  thrown instanceof NullPointerException
                      || thrown instanceof IllegalArgumentException,
                  method + ": " + thrown);
              calls++;
            }
          }
        }
      }
    }
    assertTrue(calls > 1000);
  }
}
