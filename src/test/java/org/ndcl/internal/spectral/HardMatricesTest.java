package org.ndcl.internal.spectral;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.complex.Complex;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.ndcl.core.LinalgException;

/** Residuals and orthogonality, which prove a decomposition right without another to compare. */
@Tag("host")
class HardMatricesTest {
  private static final int[] SIZES = {1, 2, 3, 4, 5, 8, 17, 30, 64};
  private static final int SMALL_MATRICES = 3000;

  @TestFactory
  Stream<DynamicTest> singularValues() {
    return sweep(true, HardMatricesTest::checkSingular);
  }

  @TestFactory
  Stream<DynamicTest> hermitianEigenproblems() {
    return sweep(false, HardMatricesTest::checkHermitian);
  }

  @TestFactory
  Stream<DynamicTest> generalEigenproblems() {
    return sweep(false, HardMatricesTest::checkGeneral);
  }

  /** These are full of the ties, zeros and defective values on which shifts go round in circles. */
  @Test
  void smallMatricesOfSignsAndZeros() {
    Random random = new Random(1);
    for (int trial = 0; trial < SMALL_MATRICES; trial++) {
      int n = 2 + trial % 5;
      Matrix a = new Matrix(n, n, trial % 3 == 0);
      for (int filled = random.nextInt(n * n + n); filled >= 0; filled--) {
        a.set(random.nextInt(n), random.nextInt(n), random.nextInt(3) - 1, random.nextInt(3) - 1);
      }
      checkSingular("trial " + trial, a);
      checkHermitian("trial " + trial, a);
      checkGeneral("trial " + trial, a);
    }
  }

  @Test
  void anIterationThatNeverConvergesEnds() {
    Deflation deflation = new Deflation(1);
    assertThatThrownBy(() -> IntStream.range(0, 2000).forEach(sweep -> deflation.count(3)))
        .isInstanceOf(LinalgException.class);
  }

  private static Map<String, DoubleBinaryOperator> families(int n) {
    Random random = new Random(n);
    Map<String, DoubleBinaryOperator> all = new LinkedHashMap<>();
    all.put("random", (i, j) -> random.nextGaussian());
    all.put("huge", (i, j) -> random.nextGaussian() * 1e300);
    all.put("tiny", (i, j) -> random.nextGaussian() * 1e-300);
    all.put("zero", (i, j) -> 0);
    all.put("ones", (i, j) -> 1);
    all.put("checkerboard", (i, j) -> (i + j) % 2);
    all.put("rank one", (i, j) -> (i + 1) * (j + 1));
    all.put("Hilbert", (i, j) -> 1 / (i + j + 1));
    all.put("cycle", (i, j) -> one((i + 1) % n == j));
    all.put("reversal", (i, j) -> one(i + j == n - 1));
    all.put("Jordan", (i, j) -> one(i == j) + one(i + 1 == j));
    all.put("nilpotent", (i, j) -> one(i == j + 1));
    all.put("skew", (i, j) -> one(i == j + 1) - one(i + 1 == j));
    all.put("Wilkinson", (i, j) -> one(i == j) * Math.abs(i - n / 2.0) + one(Math.abs(i - j) == 1));
    all.put("Frank", (i, j) -> one(i <= j + 1) * (n - Math.max(i, j)));
    all.put("repeated", (i, j) -> one(i == j) - 2.0 / n);
    all.put("nearly identity", (i, j) -> one(i == j) + 1e-15 * random.nextGaussian());
    all.put("weakly joined swaps", (i, j) -> one(((int) i ^ 1) == j) + 1e-9 * one(i == j + 1));
    all.put("subnormal column", (i, j) -> j == 0 ? 1e-320 * (i + 1) : random.nextGaussian());
    all.put("graded down", (i, j) -> random.nextGaussian() * Math.pow(1e-160, (i + j) / n));
    all.put("graded up", (i, j) -> random.nextGaussian() * Math.pow(1e160, (i + j) / n - 2));
    all.put("graded band", (i, j) -> one(Math.abs(i - j) < 2) * Math.pow(1e140, (i + j) / n - 2));
    all.put("unbalanced", (i, j) -> random.nextGaussian() * Math.pow(1e100, (i - j) / n));
    return all;
  }

  private static double one(boolean condition) {
    return condition ? 1 : 0;
  }

  private static Stream<DynamicTest> sweep(boolean anyShape, BiConsumer<String, Matrix> check) {
    return families(1).keySet().stream()
        .map(
            family ->
                DynamicTest.dynamicTest(
                    family,
                    () -> {
                      for (int n : SIZES) {
                        for (int rows : anyShape ? new int[] {n, n / 2, n + 3} : new int[] {n}) {
                          String what = family + ", " + rows + " x " + n;
                          check.accept("real " + what, make(family, rows, n, false));
                          check.accept("complex " + what, make(family, rows, n, true));
                        }
                      }
                    }));
  }

  /** The complex form is unitarily similar to a multiple of the real one, and so just as hard. */
  private static Matrix make(String family, int rows, int columns, boolean isComplex) {
    DoubleBinaryOperator element = families(columns).get(family);
    Matrix a = new Matrix(rows, columns, isComplex);
    for (int i = 0; i < rows; i++) {
      for (int j = 0; j < columns; j++) {
        double value = element.applyAsDouble(i, j);
        double angle = isComplex ? i * i - j * j + (family.equals("random") ? value : 0.5) : 0;
        a.set(i, j, value * Math.cos(angle), value * Math.sin(angle));
      }
    }
    return a;
  }

  private static void checkSingular(String what, Matrix a) {
    SingularTriplets triplets = new SingularTriplets(copy(a), true);
    Matrix u = triplets.leftVectors(true);
    Matrix v = triplets.rightVectors(true);
    double[] values = triplets.values().column(0).real;
    assertThat(IntStream.range(0, values.length).mapToDouble(i -> 0 - values[i]).toArray())
        .as(what)
        .isSorted();
    assertThat(values.length == 0 || values[values.length - 1] >= 0).as(what).isTrue();
    assertThat(new SingularTriplets(copy(a), false).values().column(0).real).isEqualTo(values);
    assertOrthonormal(what, u);
    assertOrthonormal(what, v);
    assertMaps(what, a, v, triplets.values(), u);
  }

  private static void checkHermitian(String what, Matrix lower) {
    Matrix a = copy(lower);
    for (int j = 0; j < a.rows(); j++) {
      for (int i = 0; i <= j; i++) {
        a.set(i, j, a.real(j, i), i == j ? 0 : -a.imag(j, i));
      }
    }
    HermitianEigen eigen = new HermitianEigen(copy(lower), true);
    double[] values = eigen.values().column(0).real;
    assertThat(IntStream.range(0, values.length).mapToDouble(i -> values[i] + 0).toArray())
        .as(what)
        .isSorted();
    assertThat(new HermitianEigen(copy(a), false).values().column(0).real).isEqualTo(values);
    assertOrthonormal(what, eigen.vectors());
    assertMaps(what, a, eigen.vectors(), eigen.values(), eigen.vectors());
  }

  private static void checkGeneral(String what, Matrix a) {
    int n = a.rows();
    GeneralEigen eigen = new GeneralEigen(copy(a), true);
    Matrix values = eigen.values();
    Matrix vectors = eigen.vectors();
    Complex excess = Complex.ZERO;
    for (int k = 0; k < n; k++) {
      assertThat(Math.abs(vectors.column(k).norm() - 1)).as(what).isLessThan(tolerance(a));
      excess = excess.add(values.get(k, 0).subtract(a.get(k, k)));
      if (!a.isComplex() && values.imag(k, 0) > 0) {
        assertThat(values.get(k + 1, 0)).as(what).isEqualTo(values.get(k, 0).conjugate());
      }
    }
    assertThat(excess.abs()).as(what + ": trace").isLessThanOrEqualTo(tolerance(a) * norm(a));
    assertMaps(what, a.isComplex() ? a : a.extended(n, n, true), vectors, values, vectors);
  }

  /** Checks that {@code a @ from[:, k]} is {@code factors[k] * to[:, k]}, or 0 past the factors. */
  private static void assertMaps(String what, Matrix a, Matrix from, Matrix factors, Matrix to) {
    double worst = 0;
    for (int k = 0; k < from.columns(); k++) {
      Column residual = new Column(a.rows(), a.isComplex());
      for (int j = 0; j < a.columns(); j++) {
        residual.add(from.get(j, k), a.column(j), 0, a.rows());
      }
      if (k < factors.rows()) {
        residual.add(factors.get(k, 0).negate(), to.column(k), 0, a.rows());
      }
      worst = Math.max(worst, residual.norm());
    }
    assertThat(worst).as(what + ": residual").isLessThanOrEqualTo(tolerance(a) * norm(a));
  }

  private static void assertOrthonormal(String what, Matrix q) {
    double worst = 0;
    for (int j = 0; j < q.columns(); j++) {
      for (int i = 0; i <= j; i++) {
        worst = Math.max(worst, q.column(i).dot(q.column(j), 0).subtract(one(i == j)).abs());
      }
    }
    assertThat(worst).as(what + ": orthogonality").isLessThan(tolerance(q));
  }

  private static double tolerance(Matrix a) {
    return (20 + 2 * Math.max(a.rows(), a.columns())) * Deflation.EPSILON;
  }

  /** Frobenius's, but no less than where doubles begin to lose digits. */
  private static double norm(Matrix a) {
    return IntStream.range(0, a.columns())
        .mapToDouble(j -> a.column(j).norm())
        .reduce(Double.MIN_NORMAL, Math::hypot);
  }

  private static Matrix copy(Matrix a) {
    return a.adjoint().adjoint();
  }
}
