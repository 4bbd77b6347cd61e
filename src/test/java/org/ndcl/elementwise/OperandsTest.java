package org.ndcl.elementwise;

import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.COMPLEX128;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.core.DType.INT64;
import static org.ndcl.core.DType.INT8;
import static org.ndcl.core.DType.UINT64;
import static org.ndcl.core.DType.UINT8;
import static org.ndcl.support.Samples.assertArray;

import java.math.BigInteger;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.Shape;
import org.ndcl.internal.lazy.DefersTinyWork;
import org.ndcl.support.Samples;

/** Scalars, Java data and mixed dtypes as operands, and the functions with more than two. */
class OperandsTest {
  private static final Shape THREE = Shape.of(3);

  private final NdArray bytes = Nd.asarray(new byte[] {-128, 0, 127});

  @Test
  void aScalarStandsOnEitherSide() {
    NdArray x = Nd.asarray(new float[] {1, 2, 4});
    assertArray(Nd.subtract(1, x).divide(0.5).add(true), FLOAT32, THREE, 1, -1, -5);
    assertThat(Nd.multiply(Complex.of(0, 1), x).getComplex(2)).isEqualTo(Complex.of(0, 4));
  }

  @Test
  void aScalarIsRoundedToTheArraysType() {
    assertThat(Nd.asarray(0.1f).equal(0.1).getBoolean()).isTrue();
    assertThat(Nd.full(Shape.of(), 2048, FLOAT16).add(1.0004).getDouble()).isEqualTo(2048);
  }

  @Test
  void longsNeverPassThroughDouble() {
    long odd = (1L << 53) + 1;
    assertThat(Nd.asarray(2L).add(odd).getLong()).isEqualTo(odd + 2);
    assertThat(Nd.ones(1, UINT64).add(Nd.iinfo(UINT64).max()).getLong()).isZero();
  }

  @Test
  void anEarlierCallWithTheSameTypesDecidesNothingThatDependsOnAValue() {
    NdArray bytes = Nd.asarray(new byte[] {1, 100});
    for (int round = 0; round < 2; round++) {
      assertThat(bytes.less(50).toIntArray()).containsExactly(1, 0);
      assertThat(bytes.less(300).toIntArray()).containsExactly(1, 1);
      assertThat(bytes.less(-300).toIntArray()).containsExactly(0, 0);
      assertThat(bytes.clip(2, 50).toIntArray()).containsExactly(2, 50);
      assertThat(bytes.clip(2, 300).toIntArray()).containsExactly(2, 100);
      assertThat(bytes.add(3).toIntArray()).containsExactly(4, 103);
      assertThatIllegalArgumentException().isThrownBy(() -> bytes.add(300));
      assertThat(bytes.add(0.5).toDoubleArray()).containsExactly(1.5, 100.5);
      assertThatIllegalArgumentException().isThrownBy(() -> bytes.addInPlace(0.5));
    }
  }

  @Test
  void anIntegerThatDoesNotFitIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bytes.add(128))
        .withMessageContainingAll("add", "128", "INT8");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.multiply(-1, Nd.ones(1, UINT64)))
        .withMessageContainingAll("multiply", "-1", "UINT64");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.where(bytes, bytes, 300))
        .withMessageContainingAll("where", "300", "INT8");
  }

  @Test
  void comparisonsAndDivisionTakeAnyInteger() {
    assertArray(bytes.less(128), BOOL, THREE, 1, 1, 1);
    assertArray(bytes.less(-129), BOOL, THREE, 0, 0, 0);
    assertArray(Nd.less(BigInteger.TEN.pow(30).negate(), bytes), BOOL, THREE, 1, 1, 1);
    assertArray(bytes.equal(256), BOOL, THREE, 0, 0, 0);
    assertArray(bytes.divide(256), FLOAT64, THREE, -0.5, 0, 127 / 256.0);
  }

  @Test
  void signedAndUnsignedLongsCompareExactly() {
    NdArray signed = Nd.asarray(new long[] {-1, Long.MAX_VALUE, Long.MAX_VALUE, 5, -1});
    long[] bits = {-1, Long.MIN_VALUE, Long.MAX_VALUE - 1, 5, 0};
    NdArray unsigned = Nd.asarray(bits, UINT64);
    assertArray(signed.less(unsigned), BOOL, Shape.of(5), 1, 1, 0, 0, 1);
    assertArray(unsigned.equal(signed), BOOL, Shape.of(5), 0, 0, 0, 1, 0);
  }

  @Test
  void javaDataKeepsItsOwnType() {
    assertArray(bytes.add(new int[] {-1, 0, 1}), INT32, THREE, -129, 0, 128);
  }

  @Test
  void clipTakesMissingAndOversizedBounds() {
    assertArray(bytes.clip(-1000, 5), INT8, THREE, -128, 0, 5);
    assertArray(bytes.clip(-5, 1000), INT8, THREE, -5, 0, 127);
    assertArray(bytes.clip(9, 3), INT8, THREE, 3, 3, 3);
    assertArray(bytes.clip(null, 0.5), FLOAT64, THREE, -128, 0, 0.5);
    assertArray(Nd.clip(bytes, 1, null), INT8, THREE, 1, 1, 127);
    assertArray(bytes.clip(null, null), INT8, THREE, -128, 0, 127);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bytes.clip(1000, null))
        .withMessageContainingAll("clip", "1000", "INT8");
  }

  @Test
  void clipPropagatesNanFromAnyOperand() {
    NdArray x = Nd.asarray(new double[] {NaN, 5, 5, 5});
    NdArray clipped = x.clip(new double[] {0, NaN, 0, 0}, new double[] {1, 1, NaN, 1});
    assertArray(clipped, FLOAT64, Shape.of(4), NaN, NaN, NaN, 1);
  }

  @Test
  void whereBroadcastsAllThreeOperands() {
    NdArray rows = Nd.asarray(new boolean[][] {{true}, {false}});
    assertArray(Nd.where(rows, bytes, 7), INT8, Shape.of(2, 3), -128, 0, 127, 7, 7, 7);
    assertArray(Nd.where(bytes, 1, 2), INT64, THREE, 1, 2, 1);
    assertThat(Nd.where(bytes, 1, 0.5).dtype()).isEqualTo(FLOAT64);
  }

  @Test
  void nanToNumTakesItsSubstitutes() {
    NdArray x = Nd.asarray(new double[] {NaN, POSITIVE_INFINITY, NEGATIVE_INFINITY, 4});
    assertArray(Nd.nanToNum(x, 1, 2, 3), FLOAT64, Shape.of(4), 1, 2, 3, 4);
    assertThat(Nd.nanToNum(Nd.asarray(Complex.of(NaN, NEGATIVE_INFINITY)), 9).getComplex())
        .isEqualTo(Complex.of(9, -Double.MAX_VALUE));
  }

  @Test
  void iscloseScalesItsToleranceByTheSecondOperand() {
    NdArray a = Nd.asarray(new double[] {9, 10, NaN, 0.5});
    NdArray b = Nd.asarray(new double[] {10, 9, NaN, 0});
    assertArray(Nd.isclose(a, b, 0.1, 0), BOOL, Shape.of(4), 1, 0, 0, 0);
    assertArray(a.isclose(b, 0, 0.5), BOOL, Shape.of(4), 0, 0, 0, 1);
    assertArray(Nd.isclose(a, b, 0.1, 0, true), BOOL, Shape.of(4), 1, 0, 1, 0);
  }

  @Test
  void rewrittenPowersKeepTheSpecialCases() {
    NdArray x = Nd.asarray(new double[] {-0.0, NEGATIVE_INFINITY, 4, -4, NaN});
    Shape five = Shape.of(5);
    assertArray(x.pow(2), FLOAT64, five, 0, POSITIVE_INFINITY, 16, 16, NaN);
    assertArray(x.pow(0.5), FLOAT64, five, 0, POSITIVE_INFINITY, 2, NaN, NaN);
    assertArray(x.pow(-1), FLOAT64, five, NEGATIVE_INFINITY, -0.0, 0.25, -0.25, NaN);
  }

  @Test
  void oneNegativeExponentAmongManyIsRefusedAndNothingIsWritten() {
    long last = 2L * Samples.POOLED;
    NdArray bases = Nd.full(Shape.of(last + 1), 2);
    NdArray pending = Nd.subtract(last - 1, Nd.arange(last + 1));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bases.pow(pending))
        .withMessageContainingAll("pow: ", "no power -1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bases.powInPlace(pending.eval()))
        .withMessageContainingAll("powInPlace: ", "no power -1");
    assertThat(bases.min().getLong()).isEqualTo(2);
    assertThat(bases.get(":-1").pow(pending.get(":-1")).getLong(-4)).isEqualTo(8);
  }

  @Test
  @Tag("host")
  void onlyANegativeExponentThatMeetsAnIntegerIsRefused() {
    byte[] exponents = {2, -1, 0};
    for (NdArray base : List.of(bytes, bytes.astype(UINT8), bytes.astype(BOOL), Nd.asarray(1))) {
      assertThatIllegalArgumentException().isThrownBy(() -> base.pow(exponents));
    }
    NdArray e = Nd.asarray(exponents);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.pow(2, e.broadcastTo(Shape.of(1L << 40, 3))));
    assertArray(Nd.pow(2, Nd.where(e.less(0), 1, e)), INT8, THREE, 4, 2, 1);
    assertArray(Nd.pow(2, e.get(e.greaterEqual(0))), INT8, Shape.of(2), 4, 1);
    assertArray(Nd.pow(2.0, e), FLOAT64, THREE, 4, 0.5, 1);
    assertArray(Nd.asarray(2, UINT64).pow(e), FLOAT64, THREE, 4, 0.5, 1);
    assertArray(Nd.zeros(0, 1, INT8).pow(e), INT8, Shape.of(0, 3));
  }

  @Test
  @DefersTinyWork
  void aPowerThatCannotBeRefusedStaysPending() {
    NdArray unsigned = Nd.asarray(new int[] {1, 2, 3}, UINT8).eval();
    NdArray reals = Nd.asarray(new float[] {1, -2, 3});
    long before = bytes.device().stats().kernelsLaunched();
    assertThat(List.of(bytes.pow(2), bytes.pow(5), bytes.pow(unsigned), bytes.pow(reals)))
        .allMatch(power -> power.shape().equals(THREE));
    assertThat(reals.pow(bytes).dtype()).isEqualTo(FLOAT32);
    assertThat(bytes.device().stats().kernelsLaunched()).isEqualTo(before);
  }

  @Test
  @Tag("host")
  void twoScalarsKeepTheirPrecisionInWhere() {
    assertArray(Nd.where(bytes, 0.1f, 0), FLOAT32, THREE, 0.1f, 0, 0.1f);
    assertArray(Nd.where(bytes, true, 0.5f), FLOAT32, THREE, 1, 0.5, 1);
    assertArray(Nd.where(bytes, 1f, 0.1), FLOAT64, THREE, 1, 0.1, 1);
    assertThat(Nd.where(bytes, 1f, Complex.of(0, 1)).dtype()).isEqualTo(COMPLEX128);
    assertThat(Nd.where(bytes, 1f, bytes.astype(FLOAT16)).dtype()).isEqualTo(FLOAT16);
  }

  @Test
  void aNegativeScalarPowerOfIntegersIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bytes.pow(-1))
        .withMessageContainingAll("pow", "-1.0");
  }

  @Test
  @Tag("opencl")
  void aChangingScalarBuildsNoKernel() {
    NdArray x = Nd.asarray(new double[] {1, 2, 3});
    x.pow(2.25).multiply(1).clip(0, 1).eval();
    long built = x.device().stats().kernelsBuilt();
    for (Number value : List.<Number>of(0, 1, 5L, -7.5, 0.1f)) {
      x.pow(value).multiply(value).clip(value, 9).eval();
    }
    assertThat(x.device().stats().kernelsBuilt()).isEqualTo(built);
  }

  @Test
  void anInPlaceOperatorNarrowsWithinAKindAndWritesThroughViews() {
    bytes.get("1:").addInPlace(Nd.asarray(257L));
    assertArray(bytes, INT8, THREE, -128, 1, -128);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bytes.divideInPlace(2))
        .withMessageContainingAll("divideInPlace", "FLOAT64", "INT8", "call Nd.divide");
  }

  @Test
  void anInPlaceOperatorNeedsAWritableArrayOfTheFullShape() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bytes.addInPlace(Nd.ones(2, 3, INT8)))
        .withMessageContainingAll("addInPlace", "(2, 3)", "(3,)");
    assertThatIllegalStateException()
        .isThrownBy(() -> bytes.broadcastTo(Shape.of(2, 3)).addInPlace(1))
        .withMessageContainingAll("addInPlace", "read-only");
  }

  @Test
  void aWrongDtypeIsNamedWithTheWayOut() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.ones(1, UINT8).bitwiseAnd(0.5))
        .withMessageContainingAll("bitwiseAnd", "UINT8 and the scalar 0.5", "astype");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.ones(1, BOOL).negative())
        .withMessageContainingAll("negative", "BOOL", "logicalNot");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.ones(1, COMPLEX128).floor())
        .withMessageContainingAll("floor", "COMPLEX128", "real()");
  }

  @Test
  @SuppressWarnings("NullAway") // Callers without a null checker can pass it.
  void whatIsNoOperandIsRefusedByTheCall() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.ones(2, 3).add(Nd.ones(4)))
        .withMessage("add: shapes (2, 3) and (4,) do not broadcast");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.add(1, 2))
        .withMessageContainingAll("add", "Nd.asarray");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bytes.add("1"))
        .withMessageContainingAll("add", "String");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bytes.add(null))
        .withMessageContainingAll("add", "null");
    bytes.release();
    assertThatIllegalStateException().isThrownBy(() -> Nd.add(1, bytes));
  }

  @Test
  @Tag("opencl")
  void operandsOnTwoDevicesAreRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bytes.add(bytes.toDevice("jvm")))
        .withMessageContainingAll("add", bytes.device().id(), "jvm", "toDevice");
  }
}
