package org.ndcl.grad;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Autodiff;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.testing.NdAssertions;

/** The launches and the memory that gradients take. The arrays are too large for the heap. */
@Tag("host")
class TapeCostTest {
  private static final int SIZE = 1 << 16;
  private static final long BYTES = 8L * SIZE;

  private final Device device = Device.defaultDevice();
  private final NdArray x = Nd.linspace(0, 1, SIZE).eval();

  @Test
  void theBackwardPassOfAnExpressionIsOneKernel() {
    long[] afterForward = {0};
    NdArray cotangent = Nd.onesLike(x);
    Autodiff.vjp(
        v -> {
          NdArray y =
              v.multiply(2).add(v.square()).multiply(v.subtract(3)).maximum(-1).divide(7).eval();
          afterForward[0] = launches();
          return y;
        },
        x,
        cotangent);
    assertThat(launches() - afterForward[0]).isEqualTo(1);
  }

  @Test
  void theShiftedViewsOfAStencilTakeTwoPasses() {
    NdArray grid = x.reshape(256, 256);
    NdArray weights = grid.sin().eval();
    long[] costs = new long[2];
    for (int steps = 1; steps <= 2; steps++) {
      int count = steps;
      NdArray gradient =
          Autodiff.vjp(
                  u -> {
                    NdArray end = RecordedGradientsTest.diffuse(u, 0.1, count);
                    costs[count - 1] = -launches();
                    return end;
                  },
                  grid,
                  weights)
              .grad();
      costs[count - 1] += launches();
      // The function is linear, so the gradient and the function give one bilinear form.
      NdAssertions.assertThat(gradient.multiply(grid.cos()).sum())
          .isCloseTo(
              RecordedGradientsTest.diffuse(grid.cos(), 0.1, count).multiply(weights).sum(),
              1e-13,
              0);
    }
    assertThat(costs[1] - costs[0]).as("the launches of a further step").isEqualTo(2);
    Differences.assertHigherDerivatives(
        u ->
            Differences.weighted(RecordedGradientsTest.diffuse(u.copy(), u.get(9, 9), 2))
                .divide(256),
        weights);
  }

  @Test
  void aProductReadsItsSavedFactorsInPlace() {
    NdArray a = x.reshape(256, 256);
    long before = launches();
    Autodiff.vjp(w -> a.matmul(w.transpose()), a, a);
    assertThat(launches() - before).as("two products, and a copy of the cotangent").isEqualTo(3);
  }

  @Test
  void theTapeIsFreedOnReturnAndOnAThrowInEitherPass() {
    long before = inUse();
    try (Scope scope = Nd.scope()) {
      Autodiff.grad(v -> chain(v, 5).sum(), x);
      Autodiff.jvp(v -> chain(v, 5), x, x);
      Autodiff.hessian(v -> chain(x.multiply(v), 2).sum(), Differences.of(1));
      assertThatThrownBy(() -> Autodiff.grad(v -> chain(v, 5).reshape(7), x))
          .hasMessageContaining("reshape");
      assertThatThrownBy(() -> Autodiff.grad(v -> chain(v, 5), x))
          .hasMessageContaining("one real element");
      assertThatThrownBy(
              () -> Autodiff.grad(v -> chain(hook(chain(v, 5), () -> x.reshape(7)), 5).sum(), x))
          .hasMessageContaining("reshape");
    }
    assertThat(inUse()).isLessThanOrEqualTo(before);
  }

  @Test
  void savedValuesGoAsTheBackwardPassUsesThem() {
    List<Long> levels = new ArrayList<>();
    Runnable measure = () -> levels.add(inUse());
    try (Scope scope = Nd.scope()) {
      Autodiff.grad(v -> hook(chain(hook(v, measure), 40), measure).sum(), x);
    }
    assertThat(levels.get(0) - levels.get(1)).isGreaterThan(30 * BYTES);
  }

  @Test
  void aLoopOverRowsIsLinearInLaunchesAndMemory() {
    long[] few = costOfRows(100);
    long[] many = costOfRows(400);
    assertThat(many[0]).as("launches").isLessThan(few[0] * 9 / 2);
    assertThat(many[1]).as("memory").isLessThan(8 * 400 * 512 * 8L);
  }

  /**
   * The launches, and the most memory that was in use. Launches would not show a copy of the whole
   * cotangent for each row, but such a copy is in use when the next row's pullback runs.
   */
  private long[] costOfRows(int rows) {
    try (Scope scope = Nd.scope()) {
      NdArray at = Nd.ones(rows, 512);
      long launches = launches();
      long start = inUse();
      long[] most = {0};
      Runnable measure = () -> most[0] = Math.max(most[0], inUse() - start);
      Autodiff.grad(
          u -> {
            for (int i = 1; i < rows; i++) {
              u.at(i).set(hook(u.get(i - 1).multiply(u.get(i)).sin(), measure));
              u.at(new int[] {i}).add(u.get(new int[] {i - 1}));
            }
            return u.sum();
          },
          at);
      return new long[] {launches() - launches, most[0]};
    }
  }

  /** Steps that each save an array, of which only the tape has a reference. */
  private static NdArray chain(NdArray start, int steps) {
    try (Scope scope = Nd.scope()) {
      NdArray y = start;
      for (int i = 0; i < steps; i++) {
        y = y.sin().eval();
      }
      return scope.keep(y);
    }
  }

  /** The identity, with some work in the backward pass. */
  private static NdArray hook(NdArray y, Runnable work) {
    return Autodiff.custom(
        y,
        v -> v,
        (v, g) -> {
          v.release();
          g.eval();
          work.run();
          return g;
        });
  }

  private long launches() {
    return device.stats().kernelsLaunched();
  }

  private long inUse() {
    return device.stats().bytesInUse();
  }
}
