package org.ndcl.elementwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;

/**
 * Holds the real functions against {@link StrictMath} on every path. {@link ElementwiseBitsTest}
 * carries the result over to the kernels.
 */
@Tag("host")
class RealFunctionsTest {
  private static final int COUNT = 20_000;

  private static final Map<String, DoubleUnaryOperator> UNARY =
      Map.ofEntries(
          Map.entry("cbrt", StrictMath::cbrt),
          Map.entry("exp", StrictMath::exp),
          Map.entry("exp2", x -> StrictMath.pow(2, x)),
          Map.entry("expm1", StrictMath::expm1),
          Map.entry("log", StrictMath::log),
          Map.entry("log10", StrictMath::log10),
          Map.entry("log1p", StrictMath::log1p),
          Map.entry("sin", StrictMath::sin),
          Map.entry("cos", StrictMath::cos),
          Map.entry("tan", StrictMath::tan),
          Map.entry("asin", StrictMath::asin),
          Map.entry("acos", StrictMath::acos),
          Map.entry("atan", StrictMath::atan),
          Map.entry("sinh", StrictMath::sinh),
          Map.entry("cosh", StrictMath::cosh),
          Map.entry("tanh", StrictMath::tanh));

  private static final Map<String, DoubleBinaryOperator> BINARY =
      Map.of(
          "atan2", StrictMath::atan2,
          "hypot", StrictMath::hypot,
          "pow", (x, y) -> x == 1 || (x == -1 && Double.isInfinite(y)) ? 1 : StrictMath.pow(x, y),
          "remainder", RealFunctionsTest::remainder);

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  void staysWithinItsBounds(DType type) {
    double[] x = HardNumbers.of(type, 1, COUNT);
    double[] y = HardNumbers.of(type, 2, COUNT);
    UNARY.forEach((name, exact) -> check(name, type, (a, b) -> exact.applyAsDouble(a), x));
    BINARY.forEach((name, exact) -> check(name, type, exact, x, y));
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  void wholeResultsAreExact(DType type) {
    NdArray n = Nd.arange(-250, 251).astype(type).eval();
    NdArray cubes = n.square().multiply(n).eval();
    assertThat(n.pow(Nd.fullLike(n, 3).eval())).isEqualTo(cubes);
    assertThat(cubes.cbrt()).isEqualTo(n);
    NdArray k = n.get("250:261");
    double[] tens = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10};
    assertThat(Nd.asarray(tens).astype(type).eval().log10()).isEqualTo(k);
    assertThat(Nd.pow(10, k)).isEqualTo(Nd.asarray(tens).astype(type));
    assertThat(n.get("101:378").exp2().log2()).isEqualTo(n.get("101:378"));
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  void aRemainderIsExactNearWholeQuotientsOfAnySize(DType type) {
    Random random = new Random(1);
    double[] dividends = new double[COUNT];
    double[] divisors = new double[COUNT];
    for (int i = 0; i < COUNT; i++) {
      divisors[i] = rounded(Math.scalb(random.nextGaussian(), random.nextInt(-150, 60)), type);
      double quotient = Math.rint(Math.scalb(random.nextGaussian(), random.nextInt(64)));
      dividends[i] = rounded(divisors[i] * quotient, type);
    }
    check("remainder", type, RealFunctionsTest::remainder, dividends, divisors);
  }

  private static void check(String name, DType type, DoubleBinaryOperator exact, double[]... in) {
    Object[] operands = new Object[in.length];
    for (int i = 0; i < in.length; i++) {
      operands[i] = Nd.asarray(in[i]).astype(type);
    }
    double[] actual = Functions.callStatic(name, operands).astype(FLOAT64).toDoubleArray();
    List<String> faults = new ArrayList<>();
    for (int i = 0; i < actual.length && faults.size() < 5; i++) {
      double x = in[0][i];
      double y = in[in.length - 1][i];
      double expected = rounded(exact.applyAsDouble(x, y), type);
      if (!Accuracy.allows(name, type, actual[i], expected)) {
        faults.add(x + ", " + y + " gives " + actual[i] + " for " + expected);
      }
    }
    assertThat(faults).as(name).isEmpty();
  }

  private static double remainder(double x, double y) {
    double rest = x % y;
    return rest == 0 ? Math.copySign(0, y) : (rest < 0) == (y < 0) ? rest : rest + y;
  }

  private static double rounded(double x, DType type) {
    return type == FLOAT32 ? (float) x : x;
  }
}
