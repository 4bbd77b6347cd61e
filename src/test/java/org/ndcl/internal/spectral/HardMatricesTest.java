package org.ndcl.internal.spectral;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.complex.Complex;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.ndcl.core.LinalgException;
import org.ndcl.support.HardMatrices;

/** Residuals and orthogonality, which prove a decomposition right without another to compare. */
@Tag("host")
class HardMatricesTest {
  private static final int[] SIZES = {1, 2, 3, 4, 5, 8, 17, 30, 64};
  private static final int SMALL_MATRICES = 3000;

  /** Such leaves bring small matrices through every step of divide and conquer. */
  private static final int[] LEAF_SIZES = {2, 11};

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

  /** The remainder of a large low-rank matrix ends up like this. */
  @Test
  void aBlockOfSubnormalNumbersKeepsItsVectorsOrthogonal() {
    Matrix a = Matrix.identity(12, 12, false);
    for (int k = 1; k < 12; k++) {
      a.set(k, k, k % 3 * Double.MIN_VALUE, 0);
      a.set(k, k - 1, 5 * Double.MIN_VALUE, 0);
    }
    checkHermitian("lower", a);
    checkSingular("upper", a.adjoint());
  }

  @Test
  void anIterationThatNeverConvergesEnds() {
    Deflation deflation = new Deflation(1);
    assertThatThrownBy(() -> IntStream.range(0, 2000).forEach(sweep -> deflation.count(3)))
        .isInstanceOf(LinalgException.class);
  }

  private static Stream<DynamicTest> sweep(boolean anyShape, BiConsumer<String, Matrix> check) {
    return HardMatrices.names().stream()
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

  private static Matrix make(String family, int rows, int columns, boolean isComplex) {
    var elements = HardMatrices.elements(family, rows, columns, isComplex);
    Matrix a = new Matrix(rows, columns, isComplex);
    for (int at = 0; at < elements.length; at++) {
      a.set(at / columns, at % columns, elements[at].real(), elements[at].imag());
    }
    return a;
  }

  private static void checkSingular(String what, Matrix a) {
    SingularTriplets triplets = new SingularTriplets(copy(a), true, Products.HOST);
    Matrix values = new SingularTriplets(copy(a), false, Products.HOST).values();
    assertThat(values.column(0).real).isEqualTo(triplets.values().column(0).real);
    checkSingular(what, a, triplets);
    for (int leaf : LEAF_SIZES) {
      Division division = new Division(leaf, Products.HOST);
      checkSingular(
          what + ", leaves of " + leaf, a, new SingularTriplets(copy(a), true, 1.2, division));
    }
  }

  private static void checkSingular(String what, Matrix a, SingularTriplets triplets) {
    Matrix u = triplets.leftVectors(true);
    Matrix v = triplets.rightVectors(true);
    double[] values = triplets.values().column(0).real;
    assertThat(IntStream.range(0, values.length).mapToDouble(i -> 0 - values[i]).toArray())
        .as(what)
        .isSorted();
    assertThat(Arrays.stream(values).allMatch(value -> Math.copySign(1, value) > 0))
        .as(what)
        .isTrue();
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
    HermitianEigen eigen = new HermitianEigen(copy(lower), true, Products.HOST);
    Matrix values = new HermitianEigen(copy(a), false, Products.HOST).values();
    assertThat(values.column(0).real).isEqualTo(eigen.values().column(0).real);
    checkHermitian(what, a, eigen);
    for (int leaf : LEAF_SIZES) {
      Division division = new Division(leaf, Products.HOST);
      checkHermitian(
          what + ", leaves of " + leaf, a, new HermitianEigen(copy(lower), true, division));
    }
  }

  private static void checkHermitian(String what, Matrix a, HermitianEigen eigen) {
    double[] values = eigen.values().column(0).real;
    assertThat(IntStream.range(0, values.length).mapToDouble(i -> values[i] + 0).toArray())
        .as(what)
        .isSorted();
    Matrix vectors = eigen.vectors();
    assertOrthonormal(what, vectors);
    assertMaps(what, a, vectors, eigen.values(), vectors);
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
        worst = Math.max(worst, q.column(i).dot(q.column(j), 0).subtract(i == j ? 1 : 0).abs());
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
