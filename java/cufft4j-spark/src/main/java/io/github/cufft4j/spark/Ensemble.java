package io.github.cufft4j.spark;

import static java.util.Objects.requireNonNull;

import io.github.cufft4j.Device;
import java.io.Serializable;
import java.util.Collections;
import java.util.Iterator;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function;

/** Maps the members of an ensemble through a model, which is built once for each partition. */
public final class Ensemble {
  /** How to build a model. It travels to the executors, so it must hold nothing of a device. */
  @FunctionalInterface
  public interface Model<M, R> extends Serializable {
    /**
     * Makes arrays, formulas and recordings on a new device, which frees them after the partition's
     * last member.
     */
    Runner<M, R> build(Device dev) throws Exception;
  }

  /** How to run one member on a model that has been built. */
  @FunctionalInterface
  public interface Runner<M, R> {
    /**
     * Sets all of the model's state, since earlier members have used it, and returns plain Java
     * data.
     */
    R run(M member) throws Exception;
  }

  private Ensemble() {}

  /** For members that are their own seeds. */
  public static <R> JavaRDD<R> map(JavaRDD<Long> seeds, Model<Long, R> model) {
    return map(seeds, seed -> seed, model);
  }

  /**
   * Returns a result for each member, in their order. Before each, {@link Device#seed} is called
   * with the member's seed, so its random numbers depend on neither the partitioning nor retries.
   *
   * @throws IllegalArgumentException if a function has captured a device, or something made on one
   */
  public static <M, R> JavaRDD<R> map(
      JavaRDD<M> members, Function<M, Long> seedOf, Model<M, R> model) {
    Travel.checkFunction("seedOf", requireNonNull(seedOf, "seedOf"));
    Travel.checkFunction("model", requireNonNull(model, "model"));
    return requireNonNull(members, "members")
        .mapPartitions(partition -> runAll(partition, seedOf, model));
  }

  private static <M, R> Iterator<R> runAll(
      Iterator<M> members, Function<M, Long> seedOf, Model<M, R> model) throws Exception {
    if (!members.hasNext()) {
      return Collections.emptyIterator();
    }
    // One task can build several models, and a formula's stream depends on those made before it.
    TaskDevice devices = TaskDevice.ofTask();
    Device dev = devices.openAnother();
    Runner<M, R> runner =
        requireNonNull(devices.with(dev, () -> model.build(dev)), "what the model built");
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        if (members.hasNext()) {
          return true;
        }
        dev.close();
        return false;
      }

      @Override
      public R next() {
        M member = members.next();
        try {
          dev.seed(requireNonNull(seedOf.call(member), "a member's seed"));
          return Travel.checkResult(devices.with(dev, () -> runner.run(member)));
        } catch (RuntimeException failure) {
          throw failure;
        } catch (Exception failure) {
          throw new IllegalStateException("the member " + member + " failed", failure);
        }
      }
    };
  }
}
