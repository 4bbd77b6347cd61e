package org.ndcl.grad;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.Special;
import org.ndcl.core.Axes;
import org.ndcl.core.Index;
import org.ndcl.core.Shape;
import org.ndcl.internal.lazy.DefersTinyWork;

/** Random programs of views, writes and operators, against finite differences. */
@Tag("host")
class RandomGradientsTest {
  /** The large side reaches memory outside the heap, and the merging of shifted views. */
  @ParameterizedTest
  @CsvSource({"4, 256, 80", "4, 0, 50", "24, 256, 30", "200, 256, 4"})
  void matchFiniteDifferences(int side, int eagerLimit, int programs) {
    NdArray x = Differences.sample(0, Shape.of(side, side));
    DefersTinyWork.Setting.withLimit(
        eagerLimit,
        () -> {
          for (int i = 0; i < programs; i++) {
            long seed = 1000L * side + eagerLimit + i;
            UnaryOperator<NdArray> loss = v -> new Run(seed, v).loss();
            try (Scope scope = Nd.scope()) {
              if (side == 4) {
                Differences.assertGradient(v -> loss.apply(v.copy()), x);
              }
              Differences.assertHigherDerivatives(loss, x);
            } catch (AssertionError | RuntimeException e) {
              throw new AssertionError("the program of seed " + seed, e);
            }
          }
        });
  }

  /** Large reductions are pending, and those of rows run band by band with what uses them. */
  @Test
  void matchThemWherePendingReductionsMeetWrites() {
    DefersTinyWork.Setting.withReductionsFrom(1 << 12, () -> matchFiniteDifferences(96, 256, 12));
  }

  /** One run of a program. Its choices depend on the seed and on shapes, and never on values. */
  private static final class Run {
    private final Random random;
    private final long side;
    private final List<NdArray> squares = new ArrayList<>();

    Run(long seed, NdArray x) {
      this.random = new Random(seed * 0x9E3779B97F4A7C15L);
      this.side = x.shape(0);
      squares.add(x);
      squares.add(Differences.sample(seed, x.shape()));
    }

    NdArray loss() {
      for (int i = 0; i < 10; i++) {
        try (Scope scope = Nd.scope()) {
          step();
          squares.forEach(
              square -> {
                if (random.nextInt(8) == 0) {
                  square.eval();
                }
              });
          if (random.nextInt(3) == 0) {
            squares.add(scope.keep(combined(Shape.of(side, side))));
          }
        }
        if (random.nextInt(3) == 0) {
          squares.add(combined(Shape.of(side, side)));
        }
        if (squares.size() > 3 && random.nextInt(3) == 0) {
          squares.remove(2).release();
        }
      }
      NdArray total = Nd.zeros(1);
      for (NdArray square : squares) {
        total = total.add(Differences.weighted(square).divide(side));
      }
      return total;
    }

    private void step() {
      Shape shape = Shape.of(length(), length());
      NdArray target = view(shape);
      int[] rows = random.ints(3, 0, (int) shape.get(0)).toArray();
      switch (random.nextInt(10)) {
        case 0 -> target.assign(view(shape));
        case 1 -> target.assign(combined(shape));
        case 2 -> target.addInPlace(view(shape));
        case 3 -> target.subtractInPlace(combined(shape).multiply(0.25));
        case 4 -> target.multiplyInPlace(operand(shape).cos());
        case 5 -> target.fill(0.5);
        case 6 -> target.at(rows).set(view(shape).get(rows).flip(0));
        case 7 -> target.at(rows).add(view(shape).get(0));
        case 8 ->
            target
                .at(Nd.arange(shape.get(1)).remainder(2).equal(0).broadcastTo(shape))
                .multiply(pick().get(1, 2).sin());
        default -> target.at(0, -1).set(view(shape).mean());
      }
    }

    private NdArray combined(Shape shape) {
      NdArray a = view(shape);
      return switch (random.nextInt(6)) {
        case 0 -> a.add(operand(shape));
        case 1 -> a.multiply(operand(shape)).sin();
        case 2 -> a.tanh().subtract(operand(shape));
        case 3 -> a.matmul(view(Shape.of(shape.get(1), shape.get(1)))).divide(side).sin();
        case 4 -> a.add(view(shape)).subtract(view(shape).multiply(2)).negative();
        default -> a.copy();
      };
    }

    private NdArray operand(Shape shape) {
      return switch (random.nextInt(6)) {
        case 0 -> view(shape).get(0);
        case 2 -> Special.softmax(view(shape), Axes.of(1));
        case 3 -> view(shape).var(random.nextBoolean() ? Axes.ALL : Axes.of(0));
        case 1 -> view(shape).mean(Axes.of(1).keepdims());
        default -> view(shape);
      };
    }

    private NdArray view(Shape shape) {
      NdArray square = pick();
      square =
          switch (random.nextInt(8)) {
            case 0 -> square.transpose();
            case 1 -> square.flip(random.nextInt(2));
            default -> square;
          };
      return square.get(range(shape.get(0)), range(shape.get(1)));
    }

    private Index range(long length) {
      long step = 2 * length <= side && random.nextBoolean() ? 2 : 1;
      long start = random.nextLong(side - step * length + 1);
      return Index.range(start, start + step * length).step(step);
    }

    private long length() {
      return random.nextInt(4) == 0 ? 1 + random.nextLong(side) : side - random.nextInt(3);
    }

    private NdArray pick() {
      return squares.get(random.nextInt(squares.size()));
    }
  }
}
