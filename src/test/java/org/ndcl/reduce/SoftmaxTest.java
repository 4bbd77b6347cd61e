package org.ndcl.reduce;

import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.UINT8;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Autodiff;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Special;
import org.ndcl.core.Axes;
import org.ndcl.core.Shape;
import org.ndcl.internal.ops.Devices;
import org.ndcl.support.SameBits;

class SoftmaxTest {
  private static final double LN_2 = Math.log(2);
  private static final double TINY = Math.exp(-40);

  /** A row of two, its softmax, its logSoftmax and its logsumexp. */
  private static final double[][] EXTREMES = {
    {1000, 1000, 0.5, 0.5, -LN_2, -LN_2, 1000 + LN_2},
    {-1000, -2000, 1, 0, 0, -1000, -1000},
    {0, -40, 1, TINY, -TINY, -40, TINY},
    {NEGATIVE_INFINITY, 1, 0, 1, NEGATIVE_INFINITY, 0, 1},
    {NEGATIVE_INFINITY, NEGATIVE_INFINITY, NaN, NaN, NaN, NaN, NEGATIVE_INFINITY},
    {POSITIVE_INFINITY, 1, NaN, NaN, NaN, NEGATIVE_INFINITY, POSITIVE_INFINITY},
    {POSITIVE_INFINITY, POSITIVE_INFINITY, NaN, NaN, NaN, NaN, POSITIVE_INFINITY},
    {NaN, POSITIVE_INFINITY, NaN, NaN, NaN, NaN, NaN}
  };

  @Test
  void extremeRowsNeitherOverflowNorLoseASmallTerm() {
    for (NdArray table : List.of(Nd.asarray(EXTREMES, FLOAT32), Nd.asarray(EXTREMES))) {
      NdArray x = table.get(":, :2");

      assertThat(Special.softmax(x, 1)).isWithinUlpsOf(table.get(":, 2:4"), 2);
      assertThat(Special.logSoftmax(x, 1)).isWithinUlpsOf(table.get(":, 4:6"), 2);
      assertThat(Special.logsumexp(x, 1)).isWithinUlpsOf(table.get(":, 6"), 2);
    }
  }

  @Test
  @Tag("host")
  void anyAxesOfAViewAgreeWithTheDefinition() {
    NdArray x = Nd.arange(120).sin().reshape(4, 5, 6).transpose().get("::-2");
    for (Axes axes : List.of(Axes.ALL, Axes.of(), Axes.of(0), Axes.of(-1), Axes.of(2, 0))) {
      NdArray total = x.exp().sum(axes.keepdims());

      assertThat(Special.softmax(x, axes)).isCloseTo(x.exp().divide(total), 1e-14, 0);
      assertThat(Special.logSoftmax(x, axes)).isCloseTo(x.subtract(total.log()), 0, 1e-14);
      assertThat(Special.logsumexp(x, axes.keepdims())).isCloseTo(total.log(), 0, 1e-14);
      assertThat(Special.logsumexp(x, axes)).isCloseTo(x.exp().sum(axes).log(), 0, 1e-14);
    }
    assertThat(Special.logsumexp(x.get(":1, :1"), 1)).hasShape(1, 4);
    assertThat(Special.logsumexp(x.get(0, 0, 0))).isEqualTo(x.get(0, 0, 0));
  }

  @Test
  @Tag("host")
  void narrowTypesAreComputedInSinglePrecision() {
    NdArray bytes = Nd.asarray(new int[] {0, 250, 255}, UINT8);
    NdArray halves = Nd.zeros(1 << 17, FLOAT16);

    assertThat(Special.softmax(bytes)).isEqualTo(Special.softmax(bytes.astype(FLOAT32)));
    assertThat(Special.logSoftmax(bytes)).isEqualTo(Special.logSoftmax(bytes.astype(FLOAT32)));
    assertThat(Special.logsumexp(Nd.arange(3))).hasDType(FLOAT64);
    assertThat(Special.softmax(halves)).isEqualTo(halves.add(0x1p-17));
    assertThat(Special.logsumexp(halves)).isEqualTo(halves.get(0).add(17 * LN_2));
  }

  @Test
  @Tag("host")
  void emptyAxesAndBadArgumentsAreAsInSciPy() {
    NdArray empty = Nd.zeros(2, 0);

    assertThat(Special.logsumexp(empty, 1)).isEqualTo(Nd.zeros(2).log());
    assertThat(Special.softmax(empty, 0)).hasShape(2, 0);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Special.softmax(empty, 1))
        .withMessageStartingWith("softmax: an axis of length 0");
    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> Special.logSoftmax(empty, 2))
        .withMessageStartingWith("logSoftmax: ");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Special.logsumexp(Nd.ones(2, COMPLEX64)))
        .withMessageContainingAll("logsumexp: ", "real numbers");
  }

  @Test
  @Tag("host")
  void derivativesAreRightAtTiesAndMasks() {
    NdArray x = Nd.asarray(new double[] {700, 700, NEGATIVE_INFINITY});

    assertThat(Autodiff.grad(Special::logsumexp, x)).isEqualTo(new double[] {0.5, 0.5, 0});
    assertThat(Autodiff.grad(v -> Special.logSoftmax(v).get(0), x))
        .isCloseTo(new double[] {0.5, -0.5, 0}, 0, 0);
    assertThat(Autodiff.grad(v -> Special.softmax(v).get(0), x))
        .isCloseTo(new double[] {0.25, -0.25, 0}, 0, 0);
    assertThat(Autodiff.hessian(Special::logsumexp, x))
        .isCloseTo(new double[][] {{0.25, -0.25, 0}, {-0.25, 0.25, 0}, {0, 0, 0}}, 0, 0);
    assertThat(Autodiff.grad(Special::logsumexp, x.get("2:"))).isCloseTo(new double[] {0}, 0, 0);
  }

  @Test
  @Tag("full-opencl")
  void givesTheSameBitsOnEveryCpu() {
    assumeTrue(Devices.current().usesCpuSchedule(), "a GPU has its own order");
    SameBits.check(
        "softmax",
        "rows",
        () -> {
          NdArray x = Generator.of(1).normal(0, 9, Shape.of(7, 300), FLOAT32);
          return Nd.concat(
              List.of(
                  Special.softmax(x, 1),
                  Special.logSoftmax(x, 1),
                  Special.logsumexp(x, Axes.of(0).keepdims())));
        });
  }
}
