package io.github.cufft4j.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.cufft4j.DType;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Formula;
import io.github.cufft4j.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The arrays of a random program, twice: for its plain calls and for its recording. */
final class Stacks {
  private static final int[] LENGTHS = {
    4, 5, 6, 7, 8, 9, 10, 12, 15, 16, 21, 22, 24, 26, 32, 34, 36, 49, 60, 64
  };
  private static final int[] LONG_LENGTHS = {
    72, 81, 125, 128, 143, 200, 243, 256, 343, 360, 509, 512, 1000, 1024, 2002, 2048, 4096, 8192,
    16384, 30000, 65536, 1 << 20
  };

  enum Kind {
    REAL,
    COMPLEX,
    HALF,
    OTHER_PRECISION,
    COARSE,
    DESTROYED
  }

  /**
   * Members `first` to `first + count` of a stack; a count of 0 is one member without the stack's
   * axis.
   */
  record View(Kind kind, int first, int count) {}

  /** One of the two sets of arrays. */
  static final class World {
    private final List<DeviceArray> arrays = new ArrayList<>();

    DeviceArray of(Twin twin) {
      return arrays.get(twin.number);
    }

    DeviceArray of(Kind kind) {
      return arrays.get(List.of(Kind.values()).indexOf(kind));
    }

    DeviceArray of(View view) {
      return view.count == 0
          ? of(view.kind).slice(view.first)
          : of(view.kind).slice(view.first, view.first + view.count);
    }
  }

  /** An array that each world has. */
  record Twin(int number) {}

  final World plain = new World();
  final World recorded = new World();
  final boolean doubles;
  final int depth;
  final long[] shape;
  final int[] axes;
  final Twin clock;
  final Twin pace;
  final Twin done;
  private final Trial trial;
  private final long[] halfShape;

  /** A member has between {@code least} and {@code most} elements. */
  Stacks(Trial trial, long least, long most) {
    this.trial = trial;
    doubles = trial.note("doubles", trial.oneIn(2));
    depth = trial.note("depth", trial.oneIn(5) ? 4 + trial.below(7) : 3);
    shape =
        trial.note(
            "shape",
            Stream.generate(() -> drawShape(most * 3 / depth))
                .filter(drawn -> Tensor.size(drawn) >= least * 3 / depth)
                .findFirst()
                .orElseThrow());
    axes = trial.note("axes", trial.someAxes(shape.length));
    halfShape = trial.dev.realFft(shape).axes(axes).spectrumShape();
    for (Kind kind : Kind.values()) {
      add(typeOf(kind), 2, shapeOf(kind, depth));
    }
    clock = add(DType.FLOAT64, 0);
    pace = add(Types.type(doubles, false), 0, 1);
    done = add(DType.FLOAT64, 0);
  }

  /** Its numbers lie within {@code bound} of 0. */
  Twin add(DType dtype, double bound, long... shape) {
    String text =
        "let i = index(0) + seed; let a = 7919 * i * i % 1000003; let b = a * a % 999983; x = bound * ";
    Formula fill =
        trial
            .dev
            .formula(
                text + (dtype.isComplex() ? "complex(a / 5e5 - 1, b / 5e5 - 1)" : "(b / 5e5 - 1)"))
            .bind("seed", trial.below(9999));
    for (World world : List.of(plain, recorded)) {
      DeviceArray array = trial.own(trial.dev.array(dtype, shape));
      fill.bind("bound", bound).bind("x", array.reshape(-1)).run();
      world.arrays.add(array);
    }
    return new Twin(plain.arrays.size() - 1);
  }

  private long[] drawShape(long most) {
    long[] lengths = new long[1 + trial.below(3)];
    long room = most;
    for (int axis : trial.axesInAnyOrder(lengths.length)) {
      int[] choices = most > 1000 && trial.oneIn(most > 2000 ? 2 : 8) ? LONG_LENGTHS : LENGTHS;
      // The neighbours suit the transforms of type 1, and others need a chirp.
      int length = choices[trial.below(choices.length)] + (trial.oneIn(5) ? trial.below(3) - 1 : 0);
      lengths[axis] = length <= room ? length : Math.min(room, 4 + trial.below(3));
      room /= lengths[axis];
    }
    return lengths;
  }

  private DType typeOf(Kind kind) {
    return Types.type(
        doubles != (kind == Kind.OTHER_PRECISION),
        kind == Kind.COMPLEX || kind == Kind.HALF || kind == Kind.DESTROYED);
  }

  long[] shapeOf(Kind kind, int count) {
    long[] member =
        switch (kind) {
          case HALF, DESTROYED -> halfShape;
          case COARSE -> Arrays.stream(shape).map(n -> n - n / 3).toArray();
          default -> shape;
        };
    return count == 0 ? member : Tensor.join(new long[] {count}, member);
  }

  View view(Kind kind, int count) {
    return trial.note("view", new View(kind, trial.below(depth + 1 - Math.max(count, 1)), count));
  }

  /** The same view, or another that does not overlap it. */
  View beside(View view) {
    View other = view(view.kind, view.count);
    return Math.abs(other.first - view.first) < view.count ? view : other;
  }

  void compare(boolean roundsToFloat) {
    DeviceArray error = trial.own(trial.dev.array(DType.FLOAT64));
    // Values that have shrunk keep the rounding of those that they came from.
    Formula measure =
        trial.dev.formula("error = sqrt(sum(abs2(a - b)) / sum(abs2(a) + 1))").bind("error", error);
    for (int i = 0; i < plain.arrays.size(); i++) {
      if (!plain.arrays.get(i).equals(plain.of(Kind.DESTROYED))) {
        measure
            .bind("a", plain.arrays.get(i).reshape(-1))
            .bind("b", recorded.arrays.get(i).reshape(-1))
            .run();
        assertEquals(0, error.getDouble(), roundsToFloat ? 2e-5 : 2e-14, "array " + i);
      }
    }
  }
}
