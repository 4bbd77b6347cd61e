package org.ndcl.fusion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.internal.lazy.DefersTinyWork.Setting.withReductionsFrom;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.support.DirectRoute;
import org.ndcl.support.NaiveElements;

/**
 * Random programs of reductions, broadcasts, views, writes and releases give the same bits with
 * pending reductions as when each step is computed by its call.
 */
class RandomReductionsTest {
  private static final List<BiFunction<NdArray, Axes, NdArray>> REDUCTIONS =
      List.of(
          NdArray::sum,
          NdArray::mean,
          NdArray::min,
          NdArray::max,
          NdArray::var,
          NdArray::std,
          NdArray::nanmean,
          NdArray::prod,
          NdArray::countNonzero,
          NdArray::any,
          (x, axes) -> x.astype(DType.FLOAT64).sum(axes),
          NdArray::argmax);

  private static final List<BinaryOperator<NdArray>> OPERATORS =
      List.of(
          NdArray::subtract,
          NdArray::divide,
          NdArray::multiply,
          (x, y) -> x.subtract(y).tanh(),
          (x, y) -> x.divide(y.abs().add(1).log()));

  private static final List<DType> DTYPES =
      List.of(
          DType.FLOAT32, DType.FLOAT32, DType.FLOAT64, DType.FLOAT16, DType.INT16, DType.COMPLEX64);

  /** Without doubles there are no integers, which the later reductions give and division widens. */
  private static final int SINGLE_REDUCTIONS = 8;

  private static final List<DType> SINGLE_DTYPES =
      List.of(DType.FLOAT32, DType.FLOAT16, DType.COMPLEX64);

  private static final List<Shape> SHAPES =
      List.of(
          Shape.of(37, 37),
          Shape.of(53, 20),
          Shape.of(3, 11, 33),
          Shape.of(7, 1, 5, 18),
          Shape.of(300, 9));

  /** These have many lanes, several stages, and chunks of two lengths. */
  private static final List<Shape> LONG_ROWS =
      List.of(Shape.of(9, 4100), Shape.of(6, 300, 17), Shape.of(5, 70_001));

  @Tag("host")
  @Property(tries = 300, seed = "11", shrinking = ShrinkingMode.OFF)
  void manySmallOnes(@ForAll long seed) {
    check(seed, SHAPES, 2048, 16);
  }

  @Tag("host")
  @Tag("full")
  @Property(tries = 40, seed = "12", shrinking = ShrinkingMode.OFF)
  void longRows(@ForAll long seed) {
    check(seed, LONG_ROWS, 1 << 16, 8);
  }

  /** Few and short, since nearly every step builds a kernel. */
  @Tag("schedules")
  @Tag("full-opencl")
  @Property(tries = 3, seed = "13", shrinking = ShrinkingMode.OFF)
  void onEveryDevice(@ForAll long seed) {
    check(seed, SHAPES, 2048, 5);
  }

  @Tag("small-work")
  @Tag("full-opencl")
  @Property(tries = 3, seed = "14", shrinking = ShrinkingMode.OFF)
  void inDirectCalls(@ForAll long seed) {
    try (Device.Use use = DirectRoute.device().use()) {
      check(seed, SHAPES, 2048, 5);
    }
  }

  private static void check(long seed, List<Shape> shapes, long minBytes, int steps) {
    List<List<Object>> lazy = new ArrayList<>();
    List<List<Object>> stepwise = new ArrayList<>();
    withReductionsFrom(minBytes, () -> lazy.addAll(new Program(seed, true).run(shapes, steps)));
    withReductionsFrom(
        Long.MAX_VALUE, () -> stepwise.addAll(new Program(seed, false).run(shapes, steps)));
    assertThat(lazy.size()).isEqualTo(stepwise.size());
    for (int i = 0; i < lazy.size(); i++) {
      assertThat(lazy.get(i).equals(stepwise.get(i))).as("result %d is the same", i).isTrue();
    }
  }

  private static final class Program {
    private final Random random;
    private final boolean isLazy;
    private final boolean hasDoubles = Device.defaultDevice().supports(DType.FLOAT64);
    private final List<NdArray> arrays = new ArrayList<>();
    private final List<NdArray> results = new ArrayList<>();

    Program(long seed, boolean isLazy) {
      this.random = new Random(seed);
      this.isLazy = isLazy;
    }

    List<List<Object>> run(List<Shape> shapes, int steps) {
      try (Scope scope = Nd.scope()) {
        Shape shape = oneOf(shapes);
        double[] numbers = random.doubles(shape.size(), -9, 9).toArray();
        NdArray values = Nd.asarray(numbers, Device.of("jvm")).reshape(shape);
        Order order = random.nextInt(5) == 0 ? Order.F : Order.C;
        NdArray first = values.astype(oneOf(hasDoubles ? DTYPES : SINGLE_DTYPES), order);
        arrays.add(first.toDevice(Device.defaultDevice()).eval());
        for (int step = 0; step < steps; step++) {
          step();
        }
        results.addAll(arrays);
        // The latest go first, since they have the most to fuse.
        Collections.reverse(results);
        return results.stream().map(NaiveElements::read).toList();
      }
    }

    private void step() {
      NdArray x = arrays.get(arrays.size() - 1 - random.nextInt(1 + random.nextInt(arrays.size())));
      Axes axes = axesOf(x);
      switch (random.nextInt(14)) {
        case 0 -> arrays.add(x.transpose());
        case 1 -> arrays.add(x.get(oneOf(List.of("::-1", "..., ::-1", "1:", "..., 1:"))));
        case 2 -> x.at(random.nextBoolean() ? "0" : "...").set(random.nextInt(5));
        case 3 -> x.assign(operate(x, reduce(x, axes.keepdims())).real());
        case 4 -> {
          if (arrays.size() > 1) {
            arrays.remove(random.nextInt(arrays.size())).release();
          }
        }
        case 5, 6 -> {
          for (int siblings = 2 + random.nextInt(4); siblings > 0; siblings--) {
            results.add(reduce(x, random.nextBoolean() ? axes : axes.keepdims()));
          }
        }
        case 7 -> {
          // In a square, this broadcasts the result of each row over a column.
          NdArray turned = reduce(x, axes.keepdims()).transpose();
          arrays.add(x.shape().equals(x.transpose().shape()) ? operate(x, turned) : x.flip());
        }
        case 8 -> {
          NdArray reduced = reduce(x, axes.keepdims());
          arrays.add(operate(x, reduced));
          results.add(reduced.multiplyInPlace(reduced));
        }
        default -> {
          NdArray y = operate(x, reduce(x, axes.keepdims()));
          NdArray second = random.nextBoolean() ? x : y;
          arrays.add(random.nextBoolean() ? y : operate(y, reduce(second, axes.keepdims())));
        }
      }
    }

    /** Mostly some of the last axes. */
    private Axes axesOf(NdArray x) {
      return switch (random.nextInt(6)) {
        case 0 -> Axes.of(random.nextInt(x.ndim()));
        case 1 -> Axes.of(IntStream.range(random.nextInt(x.ndim()), x.ndim()).toArray());
        default -> Axes.of(-1);
      };
    }

    private NdArray reduce(NdArray x, Axes axes) {
      int all = hasDoubles ? REDUCTIONS.size() : SINGLE_REDUCTIONS;
      int choices = random.nextBoolean() || x.size() == 0 ? 6 : all;
      int choice = x.size() == 0 ? 0 : random.nextInt(choices);
      return made(REDUCTIONS.get(choice).apply(x, axes));
    }

    private NdArray operate(NdArray x, NdArray y) {
      return made(oneOf(OPERATORS).apply(x, y));
    }

    private NdArray made(NdArray result) {
      return isLazy ? result : result.eval();
    }

    private <T> T oneOf(List<T> choices) {
      return choices.get(random.nextInt(choices.size()));
    }
  }
}
