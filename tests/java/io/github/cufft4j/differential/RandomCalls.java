package io.github.cufft4j.differential;

import static io.github.cufft4j.Numbers.upload;
import static java.util.stream.Collectors.toSet;

import io.github.cufft4j.Convolution;
import io.github.cufft4j.Data;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Fft;
import io.github.cufft4j.Formula;
import io.github.cufft4j.Norm;
import io.github.cufft4j.RealFft;
import io.github.cufft4j.TrigTransform;
import io.github.cufft4j.Types;
import io.github.cufft4j.differential.Stacks.Kind;
import io.github.cufft4j.differential.Stacks.Twin;
import io.github.cufft4j.differential.Stacks.View;
import io.github.cufft4j.differential.Stacks.World;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Random calls on {@link Stacks}. Each keeps its values near 1, so that rounding does not grow. */
final class RandomCalls {
  private static final List<String> FORMULAS =
      List.of(
          "a = 0.5 * b + 0.25 * c",
          "a = k * a + 0.5 * b / (1 + abs2(c))",
          "let t = 0.5 * (b + c); a = t * cos(k * index(0)); c = 0.5 * (t - a)",
          "a = b * along + 0.1 * mode(-1) / size(-1)",
          "a = k + index(-1) / size(-1)",
          "a = 0.5 * b * cos(clock)",
          "a = b");
  private static final Pattern WORD = Pattern.compile("\\w+");

  final List<Consumer<World>> calls = new ArrayList<>();
  private final Trial trial;
  private final Device dev;
  private final Stacks stacks;
  private boolean roundsToFloat;

  RandomCalls(Trial trial, Stacks stacks) {
    this.trial = trial;
    this.stacks = stacks;
    dev = trial.dev;
    roundsToFloat = !stacks.doubles;
    int theme = trial.below(3);
    for (int left = 1 + trial.below(trial.oneIn(8) ? 30 : 7); left > 0; left--) {
      addAny(trial.oneIn(8) ? trial.below(3) : theme);
    }
  }

  boolean roundsToFloat() {
    return roundsToFloat;
  }

  private void addAny(int family) {
    int count = trial.oneIn(3) ? 1 + trial.below(stacks.depth) : 0;
    Kind kind = family == 0 ? Kind.COMPLEX : family == 1 && trial.oneIn(2) ? Kind.HALF : Kind.REAL;
    switch (trial.below(19)) {
      case 0, 13 -> addOddment(kind);
      case 1, 2 -> addMove(kind, count);
      case 3, 4, 5, 6 -> addElementwise(stacks.view(kind, count));
      case 7 -> addComposite(count);
      case 14, 15, 16 -> new RandomReaches(trial, stacks, this, kind, count).addFormula();
      case 17, 18 -> new RandomReaches(trial, stacks, this, kind, count).addMoves();
      default ->
          List.<IntConsumer>of(
                  this::addComplexTransform, this::addRealTransform, this::addTrigTransform)
              .get(family)
              .accept(count);
    }
  }

  void addFormula(String text, Function<World, Map<String, DeviceArray>> arrays) {
    addFormula(text, formula -> {}, arrays);
  }

  /** Each world has its own, so that both draw the same numbers. */
  void addFormula(
      String text, Consumer<Formula> setUp, Function<World, Map<String, DeviceArray>> arrays) {
    trial.note("formula", text);
    Set<String> words = WORD.matcher(text).results().map(MatchResult::group).collect(toSet());
    double k = trial.below(8) / 16.0;
    Map<World, Formula> formulas = new HashMap<>();
    for (World world : List.of(stacks.plain, stacks.recorded)) {
      Formula formula = dev.formula(text);
      setUp.accept(words.contains("k") ? formula.bind("k", k) : formula);
      formulas.put(world, formula);
    }
    calls.add(
        world -> {
          Map<String, DeviceArray> bound = new HashMap<>(arrays.apply(world));
          bound.put("clock", world.of(stacks.clock));
          bound.keySet().retainAll(words);
          bound.forEach(formulas.get(world)::bind);
          formulas.get(world).run();
        });
  }

  /** Now and then the program itself writes it first. */
  Twin multiplier(boolean complex, long[] target) {
    Twin twin =
        stacks.add(
            Types.type(stacks.doubles, complex),
            2 / 3.0,
            trial.note("multiplier", trial.shapeThatBroadcastsTo(target)));
    if (trial.oneIn(4)) {
      addFormula("m = 0.3 * cos(clock) - 0.5 * m", world -> Map.of("m", world.of(twin)));
    }
    return twin;
  }

  int[] batched(int[] axes, int count) {
    return Arrays.stream(axes).map(axis -> count == 0 ? axis : axis + 1).toArray();
  }

  /** The same elements under other lengths. */
  private long[] reshaped(long[] shape) {
    long size = Tensor.size(shape);
    long last = shape[shape.length - 1];
    return trial.note(
        "reshaped",
        trial.pick(
            List.of(
                new long[] {size},
                new long[] {size / last, last},
                new long[] {last, size / last})));
  }

  private void addElementwise(View a) {
    View b = stacks.beside(a);
    View other = stacks.beside(a);
    boolean mixes = a.kind() != Kind.HALF && trial.oneIn(8);
    View c = Math.abs(other.first() - b.first()) < b.count() ? b : other;
    long[] own = stacks.shapeOf(a.kind(), a.count());
    long[] shape = trial.oneIn(6) ? reshaped(own) : own;
    String text = mixes ? "a = 0.5 * b + 0.25 * d; d = 0.5 * (d - re(c))" : trial.pick(FORMULAS);
    View d = stacks.view(Kind.OTHER_PRECISION, a.count());
    Twin along = text.contains("along") ? multiplier(false, shape) : stacks.clock;
    roundsToFloat |= mixes;
    addFormula(
        text,
        world ->
            Map.of(
                "a", world.of(a).reshape(shape),
                "b", world.of(b).reshape(shape),
                "c", world.of(c).reshape(shape),
                "d", mixes ? world.of(d).reshape(shape) : world.of(d),
                "along", world.of(along)));
  }

  /** Undoes what a transform of so many points, with this norm, does to the size of its result. */
  private void addRescaling(View result, Norm norm, boolean inverse, double points) {
    if (norm != Norm.ORTHO) {
      boolean divides = norm == (inverse ? Norm.BACKWARD : Norm.FORWARD);
      Formula rescale =
          dev.formula("a *= gain").bind("gain", Math.pow(points, divides ? 0.5 : -0.5));
      calls.add(world -> rescale.bind("a", world.of(result)).run());
    }
  }

  private Norm norm() {
    return trial.oneIn(2) ? Norm.ORTHO : trial.option(Norm.class);
  }

  /** With no norm at all, a filter would grow. */
  private Norm filtersNorm() {
    return trial.note("norm", trial.pick(List.of(Norm.BACKWARD, Norm.FORWARD, Norm.ORTHO)));
  }

  private static double points(long[] shape, int[] axes, int each) {
    return Arrays.stream(axes)
        .mapToDouble(axis -> (double) each * shape[axis])
        .reduce(1, (a, b) -> a * b);
  }

  private void addComplexTransform(int count) {
    View in = stacks.view(Kind.COMPLEX, count);
    View out = stacks.beside(in);
    boolean reshapes = trial.oneIn(8);
    long[] own = stacks.shapeOf(Kind.COMPLEX, count);
    long[] shape = reshapes ? reshaped(own) : own;
    int[] axes =
        trial.note(
            "along",
            reshapes || trial.oneIn(3)
                ? trial.someAxes(shape.length)
                : batched(stacks.axes, count));
    int call = trial.note("complex", trial.below(3));
    Norm norm = call == 2 ? filtersNorm() : norm();
    Fft fft = dev.fft(shape).axes(axes).norm(norm);
    if (call == 2) {
      Twin multiplier = multiplier(trial.oneIn(2), shape);
      calls.add(
          world ->
              fft.filter(
                  world.of(in).reshape(shape), world.of(multiplier), world.of(out).reshape(shape)));
    } else {
      BiConsumer<Data, Data> transform = call == 0 ? fft::forward : fft::inverse;
      calls.add(
          world -> transform.accept(world.of(in).reshape(shape), world.of(out).reshape(shape)));
      addRescaling(out, norm, call == 1, points(shape, axes, 1));
    }
  }

  private void addRealTransform(int count) {
    View real = stacks.view(Kind.REAL, count);
    View half = stacks.view(Kind.HALF, count);
    int call = trial.note("real", trial.below(7));
    Norm norm = call == 3 || call == 6 ? filtersNorm() : norm();
    RealFft fft =
        dev.realFft(stacks.shapeOf(Kind.REAL, count)).axes(batched(stacks.axes, count)).norm(norm);
    switch (call) {
      case 0, 1 -> calls.add(world -> fft.forward(world.of(real), world.of(half)));
      case 2 -> calls.add(world -> fft.inverse(world.of(half), world.of(real)));
      case 3 -> {
        Twin multiplier = multiplier(trial.oneIn(2), fft.spectrumShape());
        View out = stacks.beside(real);
        calls.add(world -> fft.filter(world.of(real), world.of(multiplier), world.of(out)));
      }
      case 4 -> {
        View destroyed = stacks.view(Kind.DESTROYED, count);
        for (int i = 0; i < Math.max(count, 1); i++) {
          View a = new View(Kind.DESTROYED, destroyed.first() + i, 0);
          View b = stacks.view(Kind.HALF, 0);
          View c = stacks.view(Kind.HALF, 0);
          addFormula(
              "a = 0.5 * b + 0.5 * I * c",
              world -> Map.of("a", world.of(a), "b", world.of(b), "c", world.of(c)));
        }
        calls.add(world -> fft.inverseDestroying(world.of(destroyed), world.of(real)));
      }
      case 5 -> calls.add(world -> fft.forwardPadded(world.of(half)));
      default -> {
        calls.add(world -> fft.inversePadded(world.of(half)));
        calls.add(world -> fft.forwardPadded(world.of(half)));
      }
    }
    if (call != 3 && call != 6) {
      boolean inverse = call == 2 || call == 4;
      addRescaling(inverse ? real : half, norm, inverse, points(stacks.shape, stacks.axes, 1));
    }
  }

  private void addTrigTransform(int count) {
    View in = stacks.view(Kind.REAL, count);
    View out = stacks.beside(in);
    long[] shape = stacks.shapeOf(Kind.REAL, count);
    boolean ones = Arrays.stream(stacks.shape).anyMatch(n -> n == 1);
    int call = trial.note("trig", trial.below(3));
    Norm norm = call == 2 ? filtersNorm() : norm();
    TrigTransform trig =
        (trial.note("sine", trial.oneIn(2)) ? dev.dst(shape) : dev.dct(shape))
            .type(trial.note("type", ones ? 2 : 1 + trial.below(4)))
            .axes(batched(stacks.axes, count))
            .norm(norm);
    if (call == 2) {
      Twin multiplier = multiplier(false, shape);
      calls.add(world -> trig.filter(world.of(in), world.of(multiplier), world.of(out)));
    } else {
      BiConsumer<Data, Data> transform = call == 0 ? trig::forward : trig::inverse;
      calls.add(world -> transform.accept(world.of(in), world.of(out)));
      addRescaling(out, norm, call == 1, points(stacks.shape, stacks.axes, 2));
    }
  }

  /** Operations that are made of transforms and of other commands. */
  private void addComposite(int count) {
    View fine = stacks.view(Kind.REAL, count);
    long[] shape = stacks.shapeOf(Kind.REAL, count);
    if (trial.note("resamples", trial.oneIn(2))) {
      View coarse = stacks.view(Kind.COARSE, count);
      long[] fewer = stacks.shapeOf(Kind.COARSE, count);
      calls.add(
          trial.note("refines", trial.oneIn(2))
              ? world -> dev.resampler(fewer, shape).resample(world.of(coarse), world.of(fine))
              : world -> dev.resampler(shape, fewer).resample(world.of(fine), world.of(coarse)));
      return;
    }
    Tensor taps =
        trial.tensor(
            Types.type(stacks.doubles, false),
            trial.note("taps", Arrays.stream(stacks.shape).map(n -> 1 + trial.below(3)).toArray()));
    Arrays.setAll(taps.values(), i -> taps.values()[i] / (2 * taps.size()));
    DeviceArray kernel = trial.own(upload(dev, taps.dtype(), taps.values(), taps.shape()));
    Convolution convolution =
        trial
            .own(dev.convolution(kernel, shape))
            .boundary(trial.boundary())
            .algorithm(trial.option(Convolution.Algorithm.class));
    View out = stacks.beside(fine);
    calls.add(world -> convolution.convolve(world.of(fine), world.of(out)));
  }

  private void addMove(Kind kind, int count) {
    View from = stacks.view(kind, count);
    View to = stacks.view(kind, count);
    switch (trial.note("move", trial.below(4))) {
      case 0, 1 ->
          calls.add(world -> world.of(to).reshape(-1).copyFrom(world.of(from).reshape(-1)));
      case 2 -> {
        View real = stacks.view(Kind.REAL, count);
        View other = stacks.view(trial.oneIn(2) ? Kind.COMPLEX : Kind.OTHER_PRECISION, count);
        boolean back = other.kind() == Kind.OTHER_PRECISION && trial.oneIn(2);
        roundsToFloat |= other.kind() == Kind.OTHER_PRECISION;
        calls.add(
            world -> world.of(back ? other : real).convertInto(world.of(back ? real : other)));
      }
      default -> {
        // Flat views that start inside a member.
        long size = Tensor.size(stacks.shapeOf(kind, 0));
        long start = trial.note("start", trial.below(size));
        addFormula(
            "a *= 0.5",
            world -> Map.of("a", world.of(kind).reshape(-1).slice(start, start + size)));
      }
    }
  }

  /** Work on single elements, and a shift. */
  private void addOddment(Kind kind) {
    View a = stacks.view(kind, 0);
    View b = new View(kind, (a.first() + 1) % stacks.depth, 0);
    switch (trial.note("oddment", trial.below(5))) {
      case 0 -> addFormula("clock = mean(abs(a))", world -> Map.of("a", world.of(a)));
      case 1 -> addFormula("clock += 0.25", world -> Map.of());
      case 2 ->
          addFormula(
              "let old = pace; pace = cos(clock); clock = 0.5 * old + 0.1",
              world -> Map.of("pace", world.of(stacks.pace)));
      case 3 ->
          addFormula(
              "a = a * pace - 0.25 * a",
              world -> Map.of("a", world.of(a), "pace", world.of(stacks.pace)));
      default -> calls.add(world -> world.of(a).fftshiftInto(world.of(b)));
    }
  }
}
