package org.ndcl.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;

/**
 * Factors whose running products are exact, but whose products in any other order go out of range.
 */
public final class Factors {
  private Factors() {}

  /**
   * Rows of powers of two on {@code jvm}, whose running products jump about the whole range. Late
   * in each row, in turn: they overflow and would then vanish; they vanish and would then overflow;
   * they meet a zero; they meet an infinity; or they go on.
   */
  public static NdArray swinging(int rows, int length, DType type) {
    Random random = new Random(length);
    int limit = Math.getExponent(Nd.finfo(type).max());
    double[] factors = new double[rows * length];
    for (int row = 0; row < rows; row++) {
      int exponent = 0;
      for (int i = 0; i < length; i++) {
        int step = random.nextInt(2 * limit - 3) - limit + 2;
        step = Math.abs(exponent + step) < limit - 1 ? step : -step;
        exponent += step;
        factors[row * length + i] = Math.scalb(random.nextBoolean() ? 1.0 : -1.0, step);
      }
      int late = row * length + length / 2 + random.nextInt(length / 2 - 14);
      for (int i = 0; i < 12 && row % 5 < 2; i++) {
        factors[late + i] = Math.scalb(1.0, (i < 4) == (row % 5 == 0) ? limit - 1 : 1 - limit);
      }
      if (row % 5 == 2 || row % 5 == 3) {
        factors[late] = row % 5 == 2 ? 0 : Double.POSITIVE_INFINITY;
      }
    }
    NdArray real = Nd.asarray(factors, Shape.of(rows, length), Device.of("jvm"));
    boolean isComplex = type == DType.COMPLEX64 || type == DType.COMPLEX128;
    return (isComplex ? real.multiply(new Complex(0, 1)) : real).astype(type);
  }

  /** Equal values. Complex numbers that are not finite are all alike. */
  public static void assertSame(NdArray actual, NdArray expectedOnJvm) {
    NdArray got = actual.toDevice("jvm");
    boolean isComplex = got.dtype() == DType.COMPLEX64 || got.dtype() == DType.COMPLEX128;
    NdArray alike =
        isComplex
            ? got.isfinite().logicalOr(expectedOnJvm.isfinite()).logicalNot()
            : got.isnan().logicalAnd(expectedOnJvm.isnan());
    NdArray wrong = got.equal(expectedOnJvm).logicalOr(alike).logicalNot();
    assertThat(Nd.flatnonzero(wrong).get(":5").toLongArray())
        .as("the first wrong elements of %s %s", got.dtype(), got.shape())
        .isEmpty();
  }
}
