package org.ndcl.reduce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT64;
import static org.ndcl.core.DType.INT8;
import static org.ndcl.support.Samples.assertArray;
import static org.ndcl.support.Samples.counting;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Axes;
import org.ndcl.core.Complex;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;

class ReductionsTest {
  private static final Shape SCALAR = Shape.of();
  private static final double NAN = Double.NaN;

  @Test
  void axesShapeTheResult() {
    NdArray x = counting(Shape.of(2, 1, 3), UsmType.SHARED);
    assertArray(x.sum(), INT64, SCALAR, 15);
    assertArray(Nd.sum(x, -1, 1), INT64, Shape.of(2), 3, 12);
    assertArray(x.sum(Axes.of(0).keepdims()), INT64, Shape.of(1, 1, 3), 3, 5, 7);
    assertArray(x.sum(Axes.ALL.keepdims()), INT64, Shape.of(1, 1, 1), 15);
    assertArray(x.sum(Axes.of()), INT64, x.shape(), 0, 1, 2, 3, 4, 5);
    assertArray(Nd.asarray(7).sum(), INT64, SCALAR, 7);
    assertThat(x.sum().usmType()).isEqualTo(UsmType.SHARED);
    assertThatIndexOutOfBoundsException().isThrownBy(() -> x.sum(3)).withMessageContaining("sum");
    assertThatIllegalArgumentException().isThrownBy(() -> x.mean(0, -3));
  }

  @Test
  void noElementsGiveTheIdentityOrAnError() {
    NdArray empty = Nd.zeros(0, 2);
    assertArray(empty.sum(0), FLOAT64, Shape.of(2), 0, 0);
    assertArray(empty.prod(), FLOAT64, SCALAR, 1);
    assertArray(empty.all(), BOOL, SCALAR, 1);
    assertArray(empty.any(), BOOL, SCALAR, 0);
    assertArray(empty.mean(), FLOAT64, SCALAR, NAN);
    assertArray(empty.var(0), FLOAT64, Shape.of(2), NAN, NAN);
    assertArray(empty.max(1), FLOAT64, Shape.of(0));
    assertThatIllegalArgumentException().isThrownBy(empty::min).withMessageContaining("(0, 2)");
    assertThatIllegalArgumentException().isThrownBy(() -> empty.argmax(0));
  }

  @Test
  void aDtypeConvertsEachElementFirst() {
    assertArray(Nd.asarray(new double[] {100.9, 100.9}).sum(Axes.ALL, INT8), INT8, SCALAR, -56);
  }

  @Test
  void theCorrectionComesOffTheCount() {
    NdArray x = Nd.asarray(new double[] {1, 3, NAN});
    assertArray(x.get(":2").var(Axes.ALL, 1), FLOAT64, SCALAR, 2);
    assertArray(x.get(":2").var(Axes.ALL, 2), FLOAT64, SCALAR, NAN);
    assertArray(x.nanstd(Axes.ALL, 1.5), FLOAT64, SCALAR, 2);
  }

  @Test
  void aLongHalfPrecisionSum() {
    assertArray(Nd.ones(Shape.of(10000), FLOAT16).sum(), FLOAT16, SCALAR, 10000);
  }

  @Test
  void varianceSurvivesALargeMean() {
    NdArray variance = Nd.asarray(new float[] {100001, 100002, 100003}).var();
    assertArray(variance, FLOAT32, SCALAR, 0.6666666865348816);
    // Here the mean itself is no FLOAT32.
    assertThat(Nd.asarray(new float[] {1e8f, 1e8f, 1e8f + 8}).var().getDouble())
        .isCloseTo(128.0 / 9, withinPercentage(1e-4));
    assertThat(Nd.asarray(new float[] {-3e38f, 3e38f}).var().getDouble()).isInfinite();
  }

  @Test
  @Tag("full-opencl")
  void aProductOverflowsOnlyIfItsValueDoes() {
    assertThat(Nd.arange(1000.0).prod().getDouble()).isZero();
    assertThat(product(1000, 0x1p1023, Double.MIN_VALUE, 0x1p51, -1)).isEqualTo(1);
    assertThat(product(1, 0x1p1000, 0x1p23)).isEqualTo(0x1p1023);
    assertThat(product(1, 0x1p-1000, -0x1p-74)).isEqualTo(-Double.MIN_VALUE);
    assertThat(product(99, -1e300)).isEqualTo(Double.NEGATIVE_INFINITY);
    assertThat(product(99, 1e-300)).isZero();
    assertThat(product(9, 1e-300, Double.POSITIVE_INFINITY)).isInfinite();
    assertThat(product(1, 0, Double.POSITIVE_INFINITY)).isNaN();
    float[] floats = {0x1p127f, Float.MIN_VALUE, 0x1p22f, 1};
    assertThat(Nd.asarray(floats).broadcastTo(Shape.of(500, 4)).prod().getDouble()).isEqualTo(1);
    Complex[] turns = {new Complex(0x1p600, 0x1p600), new Complex(0x1p-601, -0x1p-601)};
    assertThat(Nd.asarray(turns).broadcastTo(Shape.of(500, 2)).prod().getComplex().real())
        .isEqualTo(1);
  }

  private static double product(int repeats, double... factors) {
    return Nd.asarray(factors).broadcastTo(Shape.of(repeats, factors.length)).prod().getDouble();
  }

  @Test
  void argmaxMeetsNanAndInfinity() {
    assertArray(Nd.asarray(new double[] {1, NAN, 9, NAN}).argmax(), INT64, SCALAR, 1);
    assertArray(Nd.full(Shape.of(3), Double.NEGATIVE_INFINITY).argmax(), INT64, SCALAR, 0);
  }

  @Test
  @Tag("full-opencl")
  void wholeArraysCompare() {
    NdArray x = Nd.asarray(new double[] {1, NAN});
    assertThat(Nd.arrayEqual(counting(2), Nd.arange(2.0))).isTrue();
    assertThat(Nd.arrayEqual(counting(2), counting(1, 2))).isFalse();
    assertThat(Nd.arrayEqual(counting(0), counting(0))).isTrue();
    assertThat(Nd.arrayEqual(x, x)).isFalse();
    assertThat(Nd.arrayEqual(x, x, true)).isTrue();
    assertThat(Nd.allclose(x.get(":1"), 1 + 1e-6)).isTrue();
    assertThat(Nd.allclose(x.get(":1"), 1 + 1e-6, 1e-7, 0)).isFalse();
    assertThat(Nd.allclose(x, x)).isFalse();
    assertThat(Nd.allclose(x, x, 0, 0, true)).isTrue();
  }
}
