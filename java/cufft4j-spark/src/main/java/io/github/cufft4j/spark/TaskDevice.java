package io.github.cufft4j.spark;

import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceException;
import io.github.cufft4j.DeviceLostException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;
import org.apache.spark.util.TaskCompletionListener;
import org.apache.spark.util.TaskFailureListener;
import org.slf4j.LoggerFactory;

/** The device of the running Spark task. */
public final class TaskDevice {
  private static final int LOST_DEVICE_STATUS = 70;
  // Causes can form a circle.
  private static final int MOST_CAUSES = 100;
  private static final Map<TaskContext, Device> DEVICES = new ConcurrentHashMap<>();

  private TaskDevice() {}

  /**
   * Returns this task's own device: on the first GPU that Spark gave the task, or with no GPU
   * resource what {@link Device#open()} gives. It closes when the task ends, however that happens.
   * If the task fails with a {@link DeviceLostException}, its executor ends before Spark hears of
   * the failure, so that the retry runs in another JVM.
   *
   * @throws IllegalStateException outside a task, or if the task's GPU does not exist or cannot
   *     start
   */
  public static Device get() {
    TaskContext task = TaskContext.get();
    if (task == null || task.isCompleted()) {
      throw new IllegalStateException(
          "TaskDevice.get() works only on the thread of a running Spark task. On the driver, use Device.open().");
    }
    if (!DEVICES.containsKey(task)) {
      task.addTaskFailureListener(
          (TaskFailureListener) (failed, cause) -> endExecutorIfLost(cause));
      DEVICES.put(task, open(task.resourcesJMap().get("gpu")));
      task.addTaskCompletionListener(
          (TaskCompletionListener) ended -> DEVICES.remove(task).close());
    }
    return DEVICES.get(task);
  }

  private static Device open(ResourceInformation gpus) {
    if (gpus == null || gpus.addresses().length == 0) {
      return Device.open();
    }
    String address = gpus.addresses()[0].strip();
    String advice =
        "Spark gave this task the GPU address \"%s\". The script in spark.executor.resource.gpu.discoveryScript, or the worker's, must list CUDA's numbers for the executor's GPUs, from 0."
            .formatted(address);
    if (!address.matches("[0-9]{1,9}")) {
      throw new IllegalStateException(advice);
    }
    try {
      return Device.openGpu(Integer.parseInt(address));
    } catch (DeviceLostException lost) {
      throw lost;
    } catch (DeviceException missing) {
      throw new IllegalStateException(
          advice + " This one did not open: " + missing.getMessage(), missing);
    }
  }

  private static void endExecutorIfLost(Throwable failure) {
    boolean lost =
        Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
            .limit(MOST_CAUSES)
            .anyMatch(DeviceLostException.class::isInstance);
    // In local mode the executor is the user's own program.
    if (lost && !SparkEnv.get().executorId().equals("driver")) {
      LoggerFactory.getLogger(TaskDevice.class)
          .error("CUDA cannot work again in this JVM, so its executor ends.", failure);
      // Shutdown hooks would leave time for further tasks to arrive.
      Runtime.getRuntime().halt(LOST_DEVICE_STATUS);
    }
  }
}
