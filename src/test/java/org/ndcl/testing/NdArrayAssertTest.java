package org.ndcl.testing;

import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.byLessThan;
import static org.assertj.core.api.Assertions.within;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT64;
import static org.ndcl.core.DType.UINT8;
import static org.ndcl.testing.NdAssertions.assertSoftly;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.assertj.core.api.ThrowableAssertAlternative;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;

@Tag("host")
class NdArrayAssertTest {
  private static final long BEYOND_DOUBLE = (1L << 53) + 1;

  private final NdArray x = Nd.asarray(new double[][] {{1, 2, 3}, {4, 5, 6}});

  @Test
  void checksShapeDTypeAndDevice() {
    assertThat(x).hasShape(2, 3).hasDType(FLOAT64).hasDevice(Device.defaultDevice());
    assertThat(x.sum()).hasShape();
    fails(() -> assertThat(x).hasShape(3, 2)).withMessageContainingAll("(2, 3)", "shape (3, 2)");
    fails(() -> assertThat(x).hasDType(INT64)).withMessageContainingAll("FLOAT64", "dtype INT64");
  }

  @ParameterizedTest
  @EnumSource
  void readsEveryDType(DType dtype) {
    NdArray bits = Nd.asarray(new int[] {1, 0, 1}, dtype);
    assertEqual(bits, List.of(true, false, true));
    assertUnequal(bits, new int[] {1, 0, 0});
    assertThat(bits).isFinite().isCloseTo(new int[] {1, 0, 1}).isWithinUlpsOf(bits, 0);
    fails(() -> assertThat(bits).isCloseTo(new double[] {1, 0, 1.25}));
  }

  @Test
  void equalityIsByValueAndNeverByIdentity() {
    assertEqual(x, x.copy());
    assertEqual(x, List.of(x.get(0), new int[] {4, 5, 6}));
    assertEqual(x.transpose(), new Integer[][] {{1, 4}, {2, 5}, {3, 6}});
    assertUnequal(x, x.flip(0));
    assertThat(x).isIn(x.flip(0), x.copy()).isNotIn(List.of(x.flip(0), 1));
    fails(() -> assertThat(x).isNotIn(x.flip(0), x.copy()));
    fails(() -> assertThat(x).isIn(List.of(x.flip(0))));
    assertThatExceptionOfType(UnsupportedOperationException.class)
        .isThrownBy(() -> assertThat(x).usingComparator((a, b) -> 1));
    assertThatExceptionOfType(UnsupportedOperationException.class)
        .isThrownBy(() -> assertThat(x).usingEquals((a, b) -> false));
  }

  @Test
  void nothingBroadcasts() {
    assertUnequal(Nd.ones(3), 1);
    assertUnequal(Nd.ones(1), 1);
    assertUnequal(Nd.ones(2, 1), new int[] {1, 1});
    assertUnequal(Nd.ones(0, 3), new double[0][3]);
    assertEqual(Nd.ones(0, 0), new double[0][3]);
    fails(() -> assertThat(Nd.ones(3)).isCloseTo(Nd.asarray(1)))
        .withMessageContaining("their shape is ()");
  }

  @Test
  void everyElementCanBeCloseToOneNumber() {
    NdArray x = Nd.asarray(new double[][] {{1, 1.25}, {0.75, 1}});
    assertThat(x).isCloseTo(1, within(0.25)).isCloseTo(1, 0.25, 0);
    assertThat(Nd.ones(3)).isCloseTo(1).isWithinUlpsOf(1, 0);
    fails(() -> assertThat(x).isCloseTo(1))
        .withMessageContainingAll("2 of 4 elements", "[0, 1] is 1.25", "[1, 0] is 0.75");
    fails(() -> assertThat(x).isWithinUlpsOf(1, 4));
  }

  @Test
  void nanEqualsNanAndZerosHaveSigns() {
    assertEqual(Nd.asarray(Float.NaN), Double.longBitsToDouble(-1));
    assertUnequal(Nd.asarray(NaN), 0);
    assertUnequal(Nd.asarray(-0.0), 0.0);
    assertUnequal(Nd.asarray(new Complex(1, -0.0)), 1);
    assertThat(Nd.asarray(-0.0)).isCloseTo(0.0, 0, 0).isWithinUlpsOf(0, 0);
  }

  @Test
  void neitherSideIsConverted() {
    assertUnequal(Nd.asarray(2), 2.5);
    assertUnequal(Nd.asarray(0), NaN);
    assertUnequal(Nd.asarray(true), 2);
    assertUnequal(Nd.asarray(0.1f), 0.1);
    assertUnequal(Nd.asarray(255, UINT8), -1);
    assertUnequal(Nd.asarray(1.0), new Complex(1, 1));
    assertUnequal(Nd.asarray(Float.POSITIVE_INFINITY), 1e300);
    fails(() -> assertThat(Nd.asarray(2)).isCloseTo(2.5, 0, 0.4));
  }

  @Test
  void longsKeepEveryDigit() {
    NdArray big = Nd.asarray(BEYOND_DOUBLE);
    assertEqual(big, BigInteger.valueOf(BEYOND_DOUBLE));
    assertUnequal(big, BEYOND_DOUBLE - 1);
    assertUnequal(big, 0x1p53);
    assertUnequal(Nd.asarray(Long.MAX_VALUE), 0x1p63);
    assertEqual(Nd.asarray(Long.MIN_VALUE), -0x1p63);
    assertUnequal(Nd.asarray(BigInteger.TWO.pow(64).subtract(BigInteger.ONE)), -1L);
    assertThat(Nd.asarray(Long.MAX_VALUE)).isCloseTo(Long.MAX_VALUE - 3, 0, 3);
    fails(() -> assertThat(Nd.asarray(Long.MAX_VALUE)).isCloseTo(Long.MAX_VALUE - 3, 0, 2));
    fails(() -> assertThat(Nd.asarray(Long.MAX_VALUE)).isCloseTo(Long.MIN_VALUE, 0, 2));
  }

  @Test
  void expectedValuesThatWouldRoundAreRefused() {
    NdArray rounded = Nd.asarray(new double[] {0x1p53, 0.5});
    assertEqual(rounded, List.of(BEYOND_DOUBLE - 1, new BigDecimal("0.5")));
    for (Object first :
        List.of(BEYOND_DOUBLE, Nd.asarray(BEYOND_DOUBLE), BigDecimal.valueOf(BEYOND_DOUBLE))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> assertThat(rounded).isEqualTo(List.of(first, 0.5)))
          .withMessageContaining("would round");
    }
  }

  @Test
  void badArgumentsNeverPass() {
    List<Object> endless = new ArrayList<>();
    endless.add(endless);
    endless.add(endless);
    for (Object bad : List.of("text", new int[][] {{1}, {2, 3}}, endless)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> assertThat(x).isNotEqualTo(bad))
          .withMessageStartingWith("isNotEqualTo: ");
    }
    assertThatIllegalArgumentException().isThrownBy(() -> assertThat(x).isCloseTo(x, NaN, 0));
    assertThatIllegalArgumentException().isThrownBy(() -> assertThat(x).isCloseTo(x, 0, -1));
    assertThatIllegalArgumentException().isThrownBy(() -> assertThat(x).isWithinUlpsOf(x, -1));
    assertThatIllegalArgumentException().isThrownBy(() -> assertThat(x).isNotIn(List.of()));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> assertThat(Nd.arange(3)).isNotIn(List.of(0, 1, 2)));
    assertUnequal(x, null);
    fails(() -> assertThat((NdArray) null).isEqualTo(x)).withMessageContaining("not to be null");
    x.release();
    assertThatIllegalStateException().isThrownBy(() -> assertThat(x).isNotEqualTo(1));
  }

  @Test
  void toleranceIsRelativeToTheExpectedValue() {
    assertThat(Nd.asarray(1.0)).isCloseTo(2, 0.5, 0).isCloseTo(2, 0.25, 0.5);
    fails(() -> assertThat(Nd.asarray(2.0)).isCloseTo(1, 0.5, 0));
    assertThat(Nd.asarray(1.5)).isCloseTo(1, within(0.5));
    fails(() -> assertThat(Nd.asarray(1.5)).isCloseTo(1, byLessThan(0.5)));
    assertThat(Nd.asarray(new Complex(3, 4))).isCloseTo(0, 0, 5);
    fails(() -> assertThat(Nd.asarray(new Complex(3, 4))).isCloseTo(0, 0, 4.9));
  }

  @Test
  void defaultTolerancesFollowTheDType() {
    assertThat(Nd.asarray(1, FLOAT64)).isCloseTo(1 + 1e-12);
    fails(() -> assertThat(Nd.asarray(1, FLOAT64)).isCloseTo(1 + 2e-12));
    assertThat(Nd.asarray(1, COMPLEX64)).isCloseTo(1 + 1e-5);
    fails(() -> assertThat(Nd.asarray(1, FLOAT32)).isCloseTo(1 + 2e-5));
    assertThat(Nd.asarray(1, FLOAT16)).isCloseTo(1.01);
    fails(() -> assertThat(Nd.asarray(1, FLOAT16)).isCloseTo(1.02));
    fails(() -> assertThat(Nd.asarray(1L << 60)).isCloseTo((1L << 60) + 1));
  }

  @Test
  void onlyTheSameNonFiniteValueIsClose() {
    double[] values = {NaN, POSITIVE_INFINITY, NEGATIVE_INFINITY, Double.MAX_VALUE};
    for (double actual : values) {
      for (double expected : values) {
        if (Double.compare(actual, expected) == 0) {
          assertThat(Nd.asarray(actual)).isCloseTo(expected).isWithinUlpsOf(expected, 0);
        } else {
          fails(() -> assertThat(Nd.asarray(actual)).isCloseTo(expected, 9, 9));
          fails(() -> assertThat(Nd.asarray(actual)).isWithinUlpsOf(expected, 9));
        }
      }
    }
    NdArray far = Nd.asarray(new Complex(POSITIVE_INFINITY, 1));
    fails(() -> assertThat(far).isCloseTo(new Complex(POSITIVE_INFINITY, 2)));
    NdArray huge = Nd.asarray(new Complex(1.7e308, 1e308));
    fails(() -> assertThat(huge).isCloseTo(new Complex(1.7e308, 1.7e308)));
  }

  @Test
  void ulpsAreThoseOfTheActualDType() {
    assertThat(Nd.asarray(0.1f)).isWithinUlpsOf(0.1, 0.5);
    fails(() -> assertThat(Nd.asarray(Math.nextUp(0.1f))).isWithinUlpsOf(0.1, 0.5));
    assertUlps(Nd.asarray(1 + 3 * 0x1p-52), 1, 3);
    assertUlps(Nd.asarray(Double.MIN_VALUE), -Double.MIN_VALUE, 2);
    assertUlps(Nd.asarray(2 * Float.MIN_VALUE), 0, 2);
    assertUlps(Nd.asarray(2048, FLOAT16), 2051, 1.5);
    assertUlps(Nd.asarray(0x1p-24, FLOAT16), 0, 1);
    assertUlps(Nd.asarray(new Complex(8, 1 + 0x1p-22), COMPLEX64), new Complex(8, 1), 2);
    assertUlps(Nd.asarray(BEYOND_DOUBLE), BEYOND_DOUBLE - 1, 1);
  }

  @Test
  void finitenessLooksAtBothParts() {
    fails(() -> assertThat(Nd.asarray(new Complex(1, NaN))).isFinite());
    fails(() -> assertThat(Nd.asarray(new float[] {0, 1, 0}).log()).isFinite())
        .withMessageContainingAll("finite, but 2 of 3 elements", "[0] is -inf", "[2] is -inf");
  }

  @Test
  void aFailureShowsTheFirstFewAndTheWorst() {
    NdArray expected = Nd.zeros(1000, 1000).at("2:").set(1).at(700, 31).set(9);
    NdArray zeros = Nd.asarray(0.0).broadcastTo(Shape.of(1000, 1000));
    String message =
        """
        [100% zeros]\s
        Expecting FLOAT64 (1000, 1000) on DEVICE to be equal to the expected values, but \
        998,000 of 1,000,000 elements are not:
          [2, 0] is 0.0, expected 1.0 (off by 1.00)
          [2, 1] is 0.0, expected 1.0 (off by 1.00)
          [2, 2] is 0.0, expected 1.0 (off by 1.00)
          [2, 3] is 0.0, expected 1.0 (off by 1.00)
          [2, 4] is 0.0, expected 1.0 (off by 1.00)
          and 997,995 more
        The worst:
          [700, 31] is 0.0, expected 9.0 (off by 9.00)"""
            .replace("DEVICE", zeros.device().id())
            .replace("\n", System.lineSeparator());
    fails(() -> assertThat(zeros).as("100%% %s", "zeros").isEqualTo(expected)).withMessage(message);
  }

  @Test
  void aFailureTellsAFloatFromADouble() {
    fails(() -> assertThat(Nd.asarray(0.1f)).isEqualTo(0.1))
        .withMessageContaining("is 0.10000000149011612, expected 0.1 ");
    fails(() -> assertThat(x).withFailMessage("mine").isEqualTo(0)).withMessage("mine");
  }

  @Test
  void softAssertionsCollectEachFailureOnce() {
    assertSoftly(softly -> softly.assertThat(x).isEqualTo(x.copy()).isCloseTo(x, within(0)));
    fails(
            () ->
                assertSoftly(
                    softly -> {
                      softly
                          .assertThat(x)
                          .as("named")
                          .hasShape(9)
                          .isFinite()
                          .isNotEqualTo(x.copy());
                      softly.assertThat(x).isCloseTo(x.add(1), within(0.5));
                      softly.assertThat((NdArray) null).hasDType(FLOAT64);
                      softly.assertThat(x.ndim()).isEqualTo(3);
                    }))
        .withMessageContainingAll("5 failures", "[named]", "shape (9,)", "to differ", "6 of 6");
  }

  private static void assertEqual(NdArray actual, Object expected) {
    assertThat(actual).isEqualTo(expected);
    fails(() -> assertThat(actual).isNotEqualTo(expected));
  }

  private static void assertUnequal(NdArray actual, Object other) {
    assertThat(actual).isNotEqualTo(other);
    fails(() -> assertThat(actual).isEqualTo(other));
  }

  private static void assertUlps(NdArray actual, Object expected, double ulps) {
    assertThat(actual).isWithinUlpsOf(expected, ulps);
    fails(() -> assertThat(actual).isWithinUlpsOf(expected, Math.nextDown(ulps)));
  }

  static ThrowableAssertAlternative<AssertionError> fails(ThrowingCallable assertion) {
    return assertThatExceptionOfType(AssertionError.class).isThrownBy(assertion);
  }
}
