package io.github.cufft4j.spark;

import io.github.cufft4j.Device;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;

/** Refuses what belongs to a device, where Spark would only say that it is not serializable. */
final class Travel {
  private Travel() {}

  static void checkFunction(String name, Object function) {
    try (ObjectOutputStream walker =
        new ObjectOutputStream(OutputStream.nullOutputStream()) {
          {
            enableReplaceObject(true);
          }

          @Override
          protected Object replaceObject(Object part) {
            if (staysBehind(part)) {
              throw new IllegalArgumentException(
                  "%s: it has captured a %s, which cannot leave this JVM. Make that inside the model, on the device that it is given, and capture only Java data, such as an array's toDoubleArray()."
                      .formatted(name, part.getClass().getSimpleName()));
            }
            // Spark reports other such objects itself, with the path to them.
            return part instanceof Serializable ? part : null;
          }
        }) {
      walker.writeObject(function);
    } catch (IOException failure) {
      throw new IllegalArgumentException(name + ": it cannot be serialized", failure);
    }
  }

  static <R> R checkResult(R result) {
    if (staysBehind(result)) {
      throw new IllegalArgumentException(
          "a member gave a %s, which ends with its task. Return Java data, such as an array's toDoubleArray()."
              .formatted(result.getClass().getSimpleName()));
    }
    return result;
  }

  private static boolean staysBehind(Object part) {
    return part != null
        && !(part instanceof Serializable)
        && part.getClass().getPackageName().equals(Device.class.getPackageName());
  }
}
