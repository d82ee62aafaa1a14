package io.github.cufft4j.differential;

import static io.github.cufft4j.Numbers.assertClose;
import static io.github.cufft4j.Numbers.download;
import static io.github.cufft4j.Numbers.upload;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Formula;
import io.github.cufft4j.Norm;
import io.github.cufft4j.RealFft;
import io.github.cufft4j.Recording;
import io.github.cufft4j.RunInterruptedException;
import io.github.cufft4j.TrigTransform;
import io.github.cufft4j.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A random run of calls over a few stacks of arrays, made once plainly and once as a recording, on
 * twin arrays. Every call keeps its values near 1, so that rounding does not grow.
 */
final class Programs {
  private static final int DEPTH = 3;
  private static final int[] LENGTHS = {
    4, 5, 6, 7, 8, 9, 10, 12, 15, 16, 21, 24, 32, 36, 49, 60, 64
  };
  private static final int[] LONG_LENGTHS = {
    72, 81, 125, 128, 200, 243, 256, 343, 360, 512, 1000, 1024, 2048, 4096
  };
  private static final List<String> FORMULAS =
      List.of(
          "a = 0.5 * b + 0.25 * c",
          "a = k * a + 0.5 * b / (1 + abs2(c))",
          "let t = 0.5 * (b + c); a = t * cos(k * index(0)); c = 0.5 * (t - a)",
          "a = b * along + 0.1 * mode(-1) / size(-1)",
          "a = k + index(-1) / size(-1)",
          "a = 0.5 * b * cos(clock)",
          "a = b");

  private enum Kind {
    REAL,
    COMPLEX,
    HALF,
    OTHER_PRECISION,
    DESTROYED
  }

  /**
   * Members `first` to `first + count` of a stack; a count of 0 is one member without the stack's
   * axis.
   */
  private record View(Kind kind, int first, int count) {}

  private final class World {
    final Map<Kind, DeviceArray> stacks = new LinkedHashMap<>();
    final DeviceArray clock = trial.own(dev.array(DType.FLOAT64));
    final DeviceArray done = trial.own(dev.array(DType.FLOAT64));

    DeviceArray of(View view) {
      DeviceArray stack = stacks.get(view.kind);
      return view.count == 0
          ? stack.slice(view.first)
          : stack.slice(view.first, view.first + view.count);
    }
  }

  private final Trial trial;
  private final Device dev;
  private final boolean doubles;
  private final long[] shape;
  private final int[] axes;
  private final long[] halfShape;
  private final World plain;
  private final World recorded;
  private final List<Consumer<World>> calls = new ArrayList<>();
  private boolean roundsToFloat;

  Programs(Trial trial, boolean large) {
    this.trial = trial;
    dev = trial.dev;
    doubles = trial.note("doubles", trial.oneIn(2));
    roundsToFloat = !doubles;
    shape = trial.note("shape", drawShape(large));
    axes = trial.note("axes", trial.someAxes(shape.length));
    halfShape = dev.realFft(shape).axes(axes).spectrumShape();
    plain = new World();
    recorded = new World();
    for (Kind kind : Kind.values()) {
      Tensor start = trial.tensor(typeOf(kind), Tensor.join(new long[] {DEPTH}, shapeOf(kind)));
      List.of(plain, recorded)
          .forEach(
              world ->
                  world.stacks.put(
                      kind, trial.own(upload(dev, start.dtype(), start.values(), start.shape()))));
    }
  }

  private long[] drawShape(boolean large) {
    long[] lengths = new long[1 + trial.below(3)];
    long room = large ? 30_000 : 1300;
    for (int axis : trial.axesInAnyOrder(lengths.length)) {
      int[] choices = large && trial.oneIn(2) ? LONG_LENGTHS : LENGTHS;
      // The neighbours suit the transforms of type 1, and others do not fuse.
      int length = choices[trial.below(choices.length)] + (trial.oneIn(5) ? trial.below(3) - 1 : 0);
      lengths[axis] = length <= room ? length : Math.min(room, 4 + trial.below(3));
      room /= lengths[axis];
    }
    return lengths;
  }

  private DType typeOf(Kind kind) {
    return Types.type(
        doubles != (kind == Kind.OTHER_PRECISION),
        kind != Kind.REAL && kind != Kind.OTHER_PRECISION);
  }

  private long[] shapeOf(Kind kind) {
    return kind == Kind.HALF || kind == Kind.DESTROYED ? halfShape : shape;
  }

  private long[] batched(long[] lengths, int count) {
    return count == 0 ? lengths : Tensor.join(new long[] {count}, lengths);
  }

  private int[] batched(int[] some, int count) {
    return Arrays.stream(some).map(axis -> count == 0 ? axis : axis + 1).toArray();
  }

  private View view(Kind kind, int count) {
    return trial.note("view", new View(kind, trial.below(DEPTH + 1 - Math.max(count, 1)), count));
  }

  /** The same view, or another that does not overlap it. */
  private View beside(View view) {
    return view.count > 1 ? view : view(view.kind, view.count);
  }

  private DeviceArray multiplier(boolean complex, long[] target) {
    Tensor values =
        trial.tensor(
            Types.type(doubles, complex),
            trial.note("multiplier", trial.shapeThatBroadcastsTo(target)));
    return trial.own(
        upload(
            dev,
            values.dtype(),
            Arrays.stream(values.values()).map(x -> x / 3).toArray(),
            values.shape()));
  }

  private void addFormula(View a, View b, View c, String text) {
    trial.note("formula", text);
    Formula formula = dev.formula(text);
    double k = trial.below(8) / 16.0;
    DeviceArray along = multiplier(false, batched(shapeOf(a.kind), a.count));
    calls.add(
        world -> {
          Map.of(
                  "a",
                  world.of(a),
                  "b",
                  world.of(b),
                  "c",
                  world.of(c),
                  "along",
                  along,
                  "clock",
                  world.clock)
              .forEach(
                  (name, array) -> {
                    if (text.matches(".*\\b" + name + "\\b.*")) {
                      formula.bind(name, array);
                    }
                  });
          (text.contains("k *") || text.contains("k +") ? formula.bind("k", k) : formula).run();
        });
  }

  private void addComplexTransform(int count) {
    View in = view(Kind.COMPLEX, count);
    View out = beside(in);
    var fft =
        dev.fft(batched(shape, count))
            .axes(batched(trial.oneIn(3) ? trial.someAxes(shape.length) : axes, count))
            .norm(Norm.ORTHO);
    DeviceArray multiplier = multiplier(trial.oneIn(2), fft.shape());
    calls.add(
        switch (trial.note("complex", trial.below(3))) {
          case 0 -> world -> fft.forward(world.of(in), world.of(out));
          case 1 -> world -> fft.inverse(world.of(in), world.of(out));
          default -> world -> fft.filter(world.of(in), multiplier, world.of(out));
        });
  }

  private void addRealTransform(int count) {
    View real = view(Kind.REAL, count);
    View half = view(Kind.HALF, count);
    RealFft fft = dev.realFft(batched(shape, count)).axes(batched(axes, count)).norm(Norm.ORTHO);
    switch (trial.note("real", trial.below(5))) {
      case 0, 1 -> calls.add(world -> fft.forward(world.of(real), world.of(half)));
      case 2 -> calls.add(world -> fft.inverse(world.of(half), world.of(real)));
      case 3 -> {
        DeviceArray multiplier = multiplier(trial.oneIn(2), fft.spectrumShape());
        View out = beside(real);
        calls.add(world -> fft.filter(world.of(real), multiplier, world.of(out)));
      }
      default -> {
        View destroyed = view(Kind.DESTROYED, count);
        for (int i = 0; i < Math.max(count, 1); i++) {
          addFormula(
              new View(Kind.DESTROYED, destroyed.first + i, 0),
              view(Kind.HALF, 0),
              view(Kind.HALF, 0),
              "a = 0.5 * b + 0.5 * I * c");
        }
        calls.add(world -> fft.inverseDestroying(world.of(destroyed), world.of(real)));
      }
    }
  }

  private void addTrigTransform(int count) {
    View in = view(Kind.REAL, count);
    View out = beside(in);
    long[] lengths = batched(shape, count);
    boolean ones = Arrays.stream(shape).anyMatch(n -> n == 1);
    TrigTransform trig =
        (trial.note("sine", trial.oneIn(2)) ? dev.dst(lengths) : dev.dct(lengths))
            .type(trial.note("type", ones ? 2 : 1 + trial.below(4)))
            .axes(batched(axes, count));
    TrigTransform filter = trig.norm(trial.pick(List.of(Norm.BACKWARD, Norm.FORWARD)));
    DeviceArray multiplier = multiplier(false, lengths);
    calls.add(
        switch (trial.note("trig", trial.below(3))) {
          case 0 -> world -> trig.norm(Norm.ORTHO).forward(world.of(in), world.of(out));
          case 1 -> world -> trig.norm(Norm.ORTHO).inverse(world.of(in), world.of(out));
          default -> world -> filter.filter(world.of(in), multiplier, world.of(out));
        });
  }

  private void addMove(Kind kind, int count) {
    View from = view(kind, count);
    View to = view(kind, count);
    switch (trial.note("move", trial.below(4))) {
      case 0, 1 ->
          calls.add(world -> world.of(to).reshape(-1).copyFrom(world.of(from).reshape(-1)));
      case 2 -> {
        View real = view(Kind.REAL, count);
        View other = view(trial.oneIn(2) ? Kind.COMPLEX : Kind.OTHER_PRECISION, count);
        boolean back = other.kind == Kind.OTHER_PRECISION && trial.oneIn(2);
        roundsToFloat |= other.kind == Kind.OTHER_PRECISION;
        calls.add(
            world -> world.of(back ? other : real).convertInto(world.of(back ? real : other)));
      }
      default -> {
        // Flat views that start inside a member.
        long size = Tensor.size(shapeOf(kind));
        long start = trial.note("start", trial.below(size));
        Formula halve = dev.formula("a *= 0.5");
        calls.add(
            world ->
                halve
                    .bind("a", world.stacks.get(kind).reshape(-1).slice(start, start + size))
                    .run());
      }
    }
  }

  private void addUnfusable(Kind kind) {
    View a = view(kind, 0);
    View b = new View(kind, (a.first + 1) % DEPTH, 0);
    Formula mean = dev.formula("clock = mean(abs(a))");
    Formula tick = dev.formula("clock += 0.25");
    calls.add(
        switch (trial.note("unfusable", trial.below(3))) {
          case 0 -> world -> mean.bind("clock", world.clock).bind("a", world.of(a)).run();
          case 1 -> world -> tick.bind("clock", world.clock).run();
          default -> world -> world.of(a).fftshiftInto(world.of(b));
        });
  }

  private void drawCalls() {
    int theme = trial.below(3);
    for (int left = 1 + trial.below(trial.oneIn(8) ? 30 : 7); left > 0; left--) {
      int family = trial.oneIn(8) ? trial.below(3) : theme;
      int count = trial.oneIn(3) ? 1 + trial.below(DEPTH) : 0;
      Kind kind =
          family == 0 ? Kind.COMPLEX : family == 1 && trial.oneIn(2) ? Kind.HALF : Kind.REAL;
      switch (trial.below(12)) {
        case 0 -> addUnfusable(kind);
        case 1, 2 -> addMove(kind, count);
        case 3, 4, 5, 6 -> {
          View a = view(kind, count);
          addFormula(a, beside(a), beside(a), trial.pick(FORMULAS));
        }
        default ->
            List.<Consumer<Integer>>of(
                    this::addComplexTransform, this::addRealTransform, this::addTrigTransform)
                .get(family)
                .accept(count);
      }
    }
  }

  /** Returns the replays that it made. */
  private long replay(Recording recording, boolean until) {
    int times = trial.note("times", trial.below(5));
    if (until) {
      return recording.runUntil(recorded.done, times);
    }
    if (trial.note("interrupted", trial.oneIn(5))) {
      Thread.currentThread().interrupt();
      try {
        recording.run(times);
      } catch (RunInterruptedException stop) {
        return stop.completed();
      } finally {
        Thread.interrupted();
      }
    } else if (times > 0 && trial.note("profiled", trial.oneIn(6))) {
      recording.profile(times);
    } else {
      recording.run(times);
    }
    return times;
  }

  void run() {
    drawCalls();
    boolean until = trial.note("until", trial.oneIn(5));
    if (until) {
      Formula count = dev.formula("done = clock > 0.6");
      calls.add(world -> count.bind("done", world.done).bind("clock", world.clock).run());
    }
    Recording recording = trial.own(dev.record(() -> calls.forEach(call -> call.accept(recorded))));
    for (int round = 0; round < 2; round++) {
      for (long made = replay(recording, until); made > 0; made--) {
        calls.forEach(call -> call.accept(plain));
      }
      compare(recording);
    }
  }

  private void compare(Recording recording) {
    for (Kind kind : List.of(Kind.REAL, Kind.COMPLEX, Kind.HALF, Kind.OTHER_PRECISION)) {
      double[] expected = download(plain.stacks.get(kind));
      double[] actual = download(recorded.stacks.get(kind));
      // Values that have shrunk keep the rounding of those that they came from.
      double[] floor = {Math.sqrt(expected.length)};
      assertClose(
          joined(expected, floor),
          joined(actual, floor),
          roundsToFloat ? 2e-5 : 2e-14,
          kind + " after " + recording);
    }
  }

  private static double[] joined(double[] a, double[] b) {
    return IntStream.range(0, a.length + b.length)
        .mapToDouble(i -> i < a.length ? a[i] : b[i - a.length])
        .toArray();
  }
}
