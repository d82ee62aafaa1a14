package io.github.cufft4j.spark;

import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceException;
import io.github.cufft4j.DeviceLostException;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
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
  private static final long WATCH_MILLISECONDS = 100;
  private static final Map<TaskContext, TaskDevice> TASKS = new ConcurrentHashMap<>();
  private static final Timer WATCH = new Timer("cufft4j watch for cancelled tasks", true);

  private final TaskContext task;
  private final Queue<Device> opened = new ConcurrentLinkedQueue<>();
  private Device current;

  private TaskDevice(TaskContext task) {
    this.task = task;
    TimerTask watch =
        new TimerTask() {
          @Override
          public void run() {
            closeIfCancelled();
          }
        };
    WATCH.schedule(watch, WATCH_MILLISECONDS, WATCH_MILLISECONDS);
    task.addTaskFailureListener((TaskFailureListener) (failed, cause) -> endExecutorIfLost(cause));
    task.addTaskCompletionListener(
        (TaskCompletionListener)
            ended -> {
              watch.cancel();
              TASKS.remove(task);
              opened.forEach(Device::close);
            });
  }

  /**
   * Returns this task's own device: on the first GPU that Spark gave the task, or with no GPU
   * resource what {@link Device#open()} gives. It closes when the task ends or is cancelled. Within
   * an {@link Ensemble}'s model it is that model's device. If the task fails with a {@link
   * DeviceLostException}, its executor ends before Spark hears of the failure, so that the retry
   * runs in another JVM.
   *
   * @throws IllegalStateException outside a task, or if the task's GPU does not exist or cannot
   *     start
   */
  public static Device get() {
    TaskDevice devices = ofTask();
    if (devices.current == null) {
      devices.current = devices.openAnother();
    }
    return devices.current;
  }

  static TaskDevice ofTask() {
    TaskContext task = TaskContext.get();
    if (task == null || task.isCompleted()) {
      throw new IllegalStateException(
          "TaskDevice.get() works only on the thread of a running Spark task. On the driver, use Device.open().");
    }
    return TASKS.computeIfAbsent(task, TaskDevice::new);
  }

  Device openAnother() {
    Device device = open(task.resourcesJMap().get("gpu"));
    opened.add(device);
    return device;
  }

  /** Meanwhile {@link #get} gives this device. */
  <T> T with(Device device, Callable<T> work) throws Exception {
    Device before = current;
    current = device;
    try {
      return work.call();
    } finally {
      current = before;
    }
  }

  /** Spark cancels a task by a flag, and interrupts its thread only if it is told to. */
  private void closeIfCancelled() {
    if (task.isInterrupted()) {
      opened.forEach(Device::close);
    }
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
