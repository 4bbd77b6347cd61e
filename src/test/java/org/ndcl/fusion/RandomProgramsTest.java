package org.ndcl.fusion;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Axes;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.lazy.DefersTinyWork;
import org.ndcl.support.DirectRoute;
import org.ndcl.support.ModelledArray;
import org.ndcl.support.NaiveArray;
import org.ndcl.support.NaiveElements;

/**
 * Random programs of views, writes, overlapping assignments, releases and operators. Each runs
 * fused, partly fused, and with every result computed at once; all must agree exactly with the
 * naive model.
 */
class RandomProgramsTest {
  private record Operator(
      BinaryOperator<NdArray> apply,
      BinaryOperator<NdArray> inPlace,
      BinaryOperator<BigInteger> exact,
      BinaryOperator<Double> real) {}

  private static final List<Operator> OPERATORS =
      List.of(
          new Operator(NdArray::add, NdArray::addInPlace, BigInteger::add, Double::sum),
          new Operator(
              NdArray::subtract, NdArray::subtractInPlace, BigInteger::subtract, (a, b) -> a - b),
          new Operator(
              NdArray::multiply, NdArray::multiplyInPlace, BigInteger::multiply, (a, b) -> a * b));

  /** Few and short, since nearly every expression builds a kernel. */
  @Tag("sweep")
  @Property(tries = 2, seed = "5", shrinking = ShrinkingMode.OFF)
  void onEveryDevice(@ForAll long seed) {
    check(seed, 14, 10);
  }

  @Tag("schedules")
  @Tag("full-opencl")
  @Property(tries = 6, seed = "3", shrinking = ShrinkingMode.OFF)
  void someLongerOnes(@ForAll long seed) {
    check(seed, 14, 16);
  }

  /** The arrays are on the heap, so each kernel works on staged copies of their views. */
  @Tag("small-work")
  @Property(tries = 2, seed = "5", shrinking = ShrinkingMode.OFF)
  void inDirectCalls(@ForAll long seed) {
    try (Device.Use use = DirectRoute.device().use()) {
      check(seed, 14, 10);
    }
  }

  /** The planner and the barrier are the same on all devices, so the long search needs only one. */
  @Tag("host")
  @Property(tries = 500, seed = "20261225", shrinking = ShrinkingMode.OFF)
  void manySmallOnes(@ForAll long seed) {
    check(seed, 5, 60);
  }

  /** Only in a large array is copying for a reader cheaper than replacing the memory. */
  @Tag("host")
  @Property(tries = 30, seed = "208", shrinking = ShrinkingMode.OFF)
  @Tag("full")
  void someLargeOnes(@ForAll long seed) {
    check(seed, 90, 40);
  }

  private static void check(long seed, int side, int steps) {
    // Every result is pending; then only the larger ones; then none stays so.
    DefersTinyWork.Setting.withLimit(0, () -> run(seed, side, steps, true));
    DefersTinyWork.Setting.withLimit(side * side / 3, () -> run(seed, side, steps, true));
    run(seed, side, steps, false);
  }

  private static void run(long seed, int side, int steps, boolean fused) {
    try (Scope scope = Nd.scope()) {
      new Program(new Random(seed), side, fused).run(steps);
    }
  }

  private static final class Program {
    private final Random random;
    private final boolean fused;
    private final DType dtype;
    private final List<ModelledArray> arrays = new ArrayList<>();

    Program(Random random, int side, boolean fused) {
      this.random = random;
      this.fused = fused;
      this.dtype = random.nextBoolean() ? DType.INT32 : DType.FLOAT32;
      arrays.add(ModelledArray.random(random, dtype, Shape.of(side, side)));
      arrays.add(ModelledArray.random(random, dtype, Shape.of(side, side)));
    }

    void run(int steps) {
      for (int step = 0; step < steps; step++) {
        step();
        if (!fused) {
          arrays.forEach(array -> array.actual().eval());
        }
      }
      arrays.forEach(ModelledArray::assertAgrees);
    }

    private void step() {
      ModelledArray x = any();
      Operator operator = OPERATORS.get(random.nextInt(OPERATORS.size()));
      switch (random.nextInt(12)) {
        case 0 -> arrays.add(x.permute(1, 0));
        case 1, 2 ->
            arrays.add(
                part(
                    x,
                    1 + random.nextLong(x.shape().get(0)),
                    1 + random.nextLong(x.shape().get(1))));
        case 3 ->
            withPartner(
                x,
                partner -> {
                  x.assign(partner);
                  return partner;
                });
        case 4 ->
            withPartner(
                x,
                partner -> {
                  operator.inPlace.apply(x.actual(), partner.actual());
                  x.model().assign(combine(operator, x, partner));
                  return partner;
                });
        case 5 -> {
          if (arrays.size() > 2) {
            arrays.remove(random.nextInt(arrays.size())).actual().release();
          }
        }
        case 6 ->
            arrays.add(
                dtype == DType.INT32
                    ? columnSums(x)
                    : x.cast(DType.FLOAT16, Order.F).cast(dtype, Order.K));
        case 7 -> {
          ModelledArray value = ModelledArray.random(random, dtype, Shape.of());
          x.actual().assign(NaiveElements.boxed(value.model().elements().get(0), dtype));
          x.model().assign(value.model());
        }
        default ->
            withPartner(
                x,
                partner ->
                    new ModelledArray(
                        operator.apply.apply(x.actual(), partner.actual()),
                        combine(operator, x, partner)));
      }
    }

    /** Recent arrays are likelier, so that chains grow long. */
    private ModelledArray any() {
      return arrays.get(arrays.size() - 1 - random.nextInt(1 + random.nextInt(arrays.size())));
    }

    /** Runs a step with any array, or part of one, that broadcasts to the shape of {@code x}. */
    private void withPartner(ModelledArray x, UnaryOperator<ModelledArray> step) {
      ModelledArray other = any();
      long rows = other.shape().get(0) < x.shape().get(0) ? 1 : x.shape().get(0);
      long columns = other.shape().get(1) < x.shape().get(1) ? 1 : x.shape().get(1);
      boolean whole = other.shape().equals(Shape.of(rows, columns)) && random.nextInt(4) > 0;
      ModelledArray result = step.apply(whole ? other : part(other, rows, columns));
      if (result != other) {
        arrays.add(result);
      }
    }

    private ModelledArray part(ModelledArray x, long rows, long columns) {
      return x.randomSlice(random, 0, rows).randomSlice(random, 1, columns);
    }

    private NaiveArray combine(Operator operator, ModelledArray x, ModelledArray partner) {
      List<Object> left = x.model().elements();
      List<Object> right = partner.model().broadcastTo(x.shape()).elements();
      List<Object> results = new ArrayList<>();
      for (int i = 0; i < left.size(); i++) {
        // A double holds enough bits that rounding it to FLOAT32 is as good as rounding once.
        results.add(
            left.get(i) instanceof Complex a
                ? new Complex(
                    operator.real.apply(a.real(), ((Complex) right.get(i)).real()).floatValue(), 0)
                : NaiveElements.cast(
                    operator.exact.apply((BigInteger) left.get(i), (BigInteger) right.get(i)),
                    dtype));
      }
      return NaiveArray.of(dtype, x.shape(), results);
    }

    private ModelledArray columnSums(ModelledArray x) {
      List<Object> sums = new ArrayList<>();
      for (long column = 0; column < x.shape().get(1); column++) {
        List<Object> elements = x.model().slice(1, column, 1, 1).elements();
        sums.add(
            elements.stream().map(BigInteger.class::cast).reduce(BigInteger.ZERO, BigInteger::add));
      }
      NaiveArray model = NaiveArray.of(dtype, x.shape().with(0, 1), sums).cast(dtype);
      return new ModelledArray(x.actual().sum(Axes.of(0).keepdims(), dtype), model);
    }
  }
}
