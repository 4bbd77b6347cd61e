package org.ndcl.elementwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.core.DType.INT8;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.ndcl.Autodiff;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Special;
import org.ndcl.core.DType;
import org.ndcl.io.Npz;

/** The values on {@code jvm}. {@link ElementwiseBitsTest} holds other devices to the same bits. */
@Tag("host")
class SpecialFunctionsTest {
  static final List<String> NAMES = Functions.SPECIAL;

  private static final double ZETA_3 = 1.2020569031595942;

  @ParameterizedTest
  @FieldSource("NAMES")
  void staysWithinItsBoundOverTheWholeRange(String name) throws IOException {
    Map<String, NdArray> recorded;
    try (InputStream in = getClass().getResourceAsStream("/fixtures/special.npz")) {
      recorded = Npz.load(in);
    }
    for (String type : List.of("float32", "float64")) {
      NdArray rows = recorded.get(name + " " + type);
      Object[] operands = LongStream.range(0, rows.shape(0) - 2).mapToObj(rows::get).toArray();
      NdArray actual = Functions.callStatic(name, operands);

      assertThat(actual).hasDType(rows.dtype());
      assertThat(
              IntStream.range(0, (int) actual.size())
                  .filter(
                      i ->
                          !Accuracy.allows(
                              name,
                              rows.dtype(),
                              actual.getDouble(i),
                              rows.getDouble(-2, i),
                              rows.getDouble(-1, i)))
                  .mapToObj(i -> actual.getDouble(i) + " for " + rows.get(":, " + i))
                  .toList())
          .as(type)
          .isEmpty();
    }
  }

  @Test
  void factorialsAreExactWhileTheTypeHoldsThem() {
    Map.of(FLOAT32, 14, FLOAT64, 23)
        .forEach(
            (type, last) -> {
              NdArray n = Nd.arange(1, last, 1, type);
              assertThat(Special.gamma(n.add(1))).isEqualTo(Nd.cumulativeProd(n));
            });
  }

  @ParameterizedTest
  @FieldSource("NAMES")
  void otherRealTypesAreConvertedAndComplexOnesRefused(String name) {
    NdArray halves = Nd.linspace(-3, 12, 61, FLOAT16);
    NdArray whole = Nd.arange(-2, 30, 1, INT8);

    assertThat(call(name, halves)).isEqualTo(call(name, halves.astype(FLOAT32)).astype(FLOAT16));
    assertThat(call(name, whole)).isEqualTo(call(name, whole.astype(FLOAT32)));
    assertThat(call(name, whole.astype(INT32))).isEqualTo(call(name, whole.astype(FLOAT64)));
    assertThat(call(name, Nd.zeros(0, 3, DType.BOOL))).hasDType(FLOAT32).hasShape(0, 3);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> call(name, Nd.ones(2, COMPLEX64)))
        .withMessageContainingAll(name + ": ", "COMPLEX64", "real numbers");
  }

  @Test
  void slopesKeepTheirDigitsInTheTails() {
    assertSlope(Special::expit, 50, Math.exp(-50));
    assertSlope(Special::expit, -50, Math.exp(-50));
    assertSlope(Special::expit, -1000, 0);
    assertSlope(Special::ndtr, 20, Math.exp(-200) / Math.sqrt(2 * Math.PI));
    assertSlope(Special::logit, 1e-200, 1e200);
    assertSlope(Special::digamma, 1e200, 1e-200);
  }

  @Test
  void higherDerivativesAreRightAtZerosAndSeams() {
    assertSlope(Special::digamma, 1, Math.PI * Math.PI / 6);
    assertSlope(Special::digamma, -0.5, Math.PI * Math.PI / 2 + 4);
    assertSlope(slope(Special::digamma), 1, -2 * ZETA_3);
    assertSlope(slope(Special::digamma), -0.5, 16 - 14 * ZETA_3);
    assertSlope(slope(slope(Special::expit)), 0, -0.125);
    assertSlope(slope(Special::i0), 0, 0.5);
    for (double at : new double[] {-3, 8, Math.nextUp(8.0), -30, 700}) {
      // Bessel's equation.
      NdArray x = Nd.asarray(new double[] {at});
      NdArray curvature = Special.i0(x).subtract(slope(Special::i0).apply(x).divide(x));
      assertSlope(slope(Special::i0), at, curvature.getDouble(0));
    }
  }

  @Test
  void xlogyOfZeroDoesNotChangeWithY() {
    assertSlope(y -> Special.xlogy(0, y), 0, 0);
    assertSlope(x -> Special.xlogy(x, 2), 0, Math.log(2));
    assertSlope(x -> slope(y -> Special.xlogy(x, y)).apply(Nd.asarray(new double[] {4})), 0, 0.25);
  }

  private static NdArray call(String name, NdArray x) {
    return Functions.callStatic(
        name, Stream.of(x, x).limit(name.equals("xlogy") ? 2 : 1).toArray());
  }

  private static UnaryOperator<NdArray> slope(UnaryOperator<NdArray> f) {
    return x -> Autodiff.grad(v -> f.apply(v).sum(), x);
  }

  private static void assertSlope(UnaryOperator<NdArray> f, double at, double expected) {
    assertThat(slope(f).apply(Nd.asarray(new double[] {at})))
        .as("at " + at)
        .isCloseTo(new double[] {expected}, 1e-13, 0);
  }
}
