package org.ndcl.linalg;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Generator;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.LinalgException;
import org.ndcl.core.Shape;

/** The accuracy of fits, and the default cut-offs for singular values. */
class LeastSquaresTest {
  /**
   * The responses of Wampler4, from NIST's Statistical Reference Datasets (StRD), for x from 0 to
   * 20. The certified fit is {@code 1 + x + ... + x^5}. Wampler3 has a hundredth of its residuals.
   */
  private static final double[] WAMPLER4 = {
    75901, -204794, 204863, -204436, 253665, -200894, 214131, -185192, 221249, -138370, 315911,
    -27644, 455253, 197434, 783995, 608816, 1370781, 1303798, 2205519, 2408860, 3444321
  };

  /** The digits are those that NumPy 2 gets. */
  @ParameterizedTest
  @CsvSource({"100, 9.0", "1, 7.7"})
  void fitsWamplersPolynomialsAsWellAsNumPy(int divisor, double digits) {
    double[][] powers = new double[WAMPLER4.length][6];
    double[] y = new double[WAMPLER4.length];
    for (int i = 0; i < y.length; i++) {
      double x = i;
      Arrays.setAll(powers[i], power -> Math.pow(x, power));
      double exact = Arrays.stream(powers[i]).sum();
      y[i] = exact + (WAMPLER4[i] - exact) / divisor;
    }
    assertThat(Linalg.lstsq(Nd.asarray(powers), Nd.asarray(y)).x())
        .hasShape(6)
        .isCloseTo(1, within(Math.pow(10, -digits)));
  }

  @ParameterizedTest
  @CsvSource({"FLOAT32, 2000", "FLOAT64, 2e6"})
  @Tag("host")
  void manyRowsCostNoSingularValue(DType dtype, double offset) {
    NdArray t = Nd.arange(100_000).remainder(21).add(offset).astype(dtype);
    NdArray a = Nd.stack(List.of(Nd.onesLike(t), t), 1);
    assertThat(Linalg.matrixRank(a)).isEqualTo(2);
    assertThat(Linalg.matrixRank(a.transpose())).isEqualTo(2);
    assertThat(Linalg.lstsq(a, t).rank()).isEqualTo(2);
    assertThat(Linalg.pinv(a).astype(FLOAT64).matmul(t.subtract(offset)))
        .isCloseTo(new double[] {-offset, 1}, 1e-5, 0);
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64", "COMPLEX64", "COMPLEX128"})
  @Tag("host")
  void roundingNoiseAddsNoRank(DType dtype) {
    Generator random = Generator.of(1);
    Object unit = Nd.isdtype(dtype, FLOAT32, FLOAT64) ? 1 : Complex.of(0.6, 0.8);
    for (long[] sizes :
        new long[][] {{2, 1, 2}, {5, 2, 3}, {20_000, 2, 4}, {3, 2, 500}, {60, 30, 40}}) {
      NdArray left = random.normal(0, 1, Shape.of(sizes[0], sizes[1])).multiply(unit).astype(dtype);
      NdArray a = left.matmul(random.normal(0, 1, Shape.of(sizes[1], sizes[2])).astype(dtype));
      NdArray b = random.normal(0, 1, Shape.of(sizes[0])).astype(dtype);
      Linalg.Lstsq fit = Linalg.lstsq(a, b);
      assertThat(Linalg.matrixRank(a)).isEqualTo(sizes[1]);
      assertThat(fit.rank()).isEqualTo(sizes[1]);
      assertThat(fit.x()).isCloseTo(Linalg.pinv(a).matmul(b), 1e-4, 1e-5);
    }
  }

  /** Equal terms are the worst case of a sum in sequence, as their errors do not cancel. */
  @Test
  @Tag("host")
  void longConstantColumnsHaveRankOne() {
    NdArray a = Nd.asarray(new double[] {0.1, 0.7, 1.3}).broadcastTo(Shape.of(1_000_000, 3));
    assertThat(Linalg.matrixRank(a)).isEqualTo(1);
  }

  /** Up to as many sides as columns go through the reflectors, and more are multiplied by U. */
  @ParameterizedTest
  @CsvSource({"FLOAT64, FLOAT64", "COMPLEX128, FLOAT64", "FLOAT64, COMPLEX128", "INT32, COMPLEX64"})
  @Tag("host")
  void residualsAreOrthogonalToTheColumns(DType ofMatrix, DType ofSides) {
    for (int[] sizes :
        new int[][] {{9, 3, 2}, {9, 3, 4}, {700, 100, 40}, {8192 * 17 + 2, 3, 1}, {9000, 60, 3}}) {
      NdArray a = random(ofMatrix, sizes[0], sizes[1]);
      NdArray b = random(ofSides, sizes[0], sizes[2]);
      Linalg.Lstsq fit = Linalg.lstsq(a, b);
      NdArray errors = b.subtract(a.matmul(fit.x()));
      assertThat(Nd.abs(Nd.conj(a).transpose().matmul(errors)))
          .isCloseTo(0, within(1e-13 * sizes[0]));
      assertThat(fit.residuals()).isCloseTo(Nd.abs(errors).pow(2).sum(0), 1e-12, 0);
    }
  }

  @Test
  @Tag("host")
  void eachRightHandSideHasItsOwnScaleAndItsOwnNan() {
    NdArray a = Nd.asarray(new double[][] {{1, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}});
    double[][] b = {{1.5e308, 4e-300, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, Double.NaN}};
    NdArray x = Linalg.lstsq(a, Nd.asarray(b)).x();
    assertThat(x.get("0, :2")).isCloseTo(new double[] {7.5e307, 2e-300}, 1e-15, 0);
    assertThat(Nd.isnan(x).sum(0)).isEqualTo(new long[] {0, 0, 3});
  }

  /** Such a system is shortened block by block, and each block has a scale of its own. */
  @Test
  @Tag("transfers")
  @Tag("large")
  void aLongFitHandlesExtremeElementsAsAShortOneDoes() {
    double[][] a = new double[40_000][];
    Arrays.setAll(a, i -> new double[] {i < 20_000 ? 1e-300 : 1e300, i % 2 * 1e300});
    double[] b = Arrays.stream(a).mapToDouble(row -> 2 * row[0] - 3 * row[1]).toArray();
    NdArray sides = Nd.asarray(b);
    assertThat(Linalg.lstsq(Nd.asarray(a), sides).x()).isCloseTo(new double[] {2, -3}, 1e-13, 0);

    Arrays.setAll(a, i -> new double[] {1, i % 2});
    Arrays.setAll(b, i -> i % 4 < 2 ? 1e308 : -1e308);
    assertThat(Linalg.lstsq(Nd.asarray(a), Nd.asarray(b)).x()).isCloseTo(0, within(1e295));

    Arrays.setAll(b, i -> i == 30_000 ? Double.NaN : i % 2);
    NdArray twoSides = Nd.stack(List.of(Nd.asarray(b), Nd.ones(Shape.of(b.length))), 1);
    NdArray x = Linalg.lstsq(Nd.asarray(a), twoSides).x();
    assertThat(Nd.isnan(x).sum(0)).isEqualTo(new long[] {2, 0});

    Arrays.setAll(a, i -> new double[] {1e308, i % 2 * 1e308});
    assertThat(Linalg.lstsq(Nd.asarray(a), sides).rank()).isEqualTo(2);

    a[30_000][1] = Double.NaN;
    assertThatThrownBy(() -> Linalg.lstsq(Nd.asarray(a), sides))
        .isInstanceOf(LinalgException.class)
        .hasMessageStartingWith("lstsq: the matrix has an element that is not finite");
  }

  /** The elements are small integers times a power of two, so the scaled system is exact. */
  @ParameterizedTest
  @CsvSource({
    "FLOAT64, 900, 3, 1",
    "FLOAT64, 900, 3, 4",
    "FLOAT64, 40000, 2, 2",
    "FLOAT64, 3, 900, 2",
    "COMPLEX128, 30, 30, 2"
  })
  @Tag("host")
  void aFitDoesNotDependOnTheScaleOfTheData(DType dtype, int rows, int columns, int sides) {
    NdArray a = Nd.round(random(dtype, rows, columns));
    NdArray b = Nd.round(Nd.abs(random(dtype, rows, sides + 1))).get(":", "1:");
    Linalg.Lstsq fit = Linalg.lstsq(a, b);
    for (double[] scales :
        new double[][] {
          {0x1p1019, 0x1p1019}, {0x1p-1074, 0x1p-1074}, {0x1p1019, 0x1p400}, {0x1p400, 0x1p1019}
        }) {
      Linalg.Lstsq scaled = Linalg.lstsq(a.multiply(scales[0]), b.multiply(scales[1]));
      assertThat(scaled.x().multiply(scales[0] / scales[1])).isCloseTo(fit.x(), 1e-12, 1e-15);
      assertThat(scaled.s()).isCloseTo(fit.s().multiply(scales[0]), 1e-12, Double.MIN_VALUE);
      assertThat(scaled.residuals())
          .isCloseTo(fit.residuals().multiply(scales[1]).multiply(scales[1]), 1e-12, 0);
    }
  }

  @Test
  void aSinglePrecisionFitKeepsColumnsThatAreMerelySmall() {
    float[][] powers = new float[50][];
    Arrays.setAll(powers, i -> new float[] {1, 1000f * i, 1e6f * i * i});
    float[] y = new float[powers.length];
    for (int i = 0; i < y.length; i++) {
      y[i] = 3 + 2 * i + i * i;
    }
    assertThat(Linalg.lstsq(Nd.asarray(powers), Nd.asarray(y)).x())
        .hasDType(FLOAT32)
        .isCloseTo(new double[] {3, 2e-3, 1e-6}, 1e-3, 0);
  }

  private static NdArray random(DType dtype, int rows, int columns) {
    Generator random = Generator.of(columns);
    NdArray x = random.normal(0, 3, Shape.of(rows, columns));
    return (Nd.isdtype(dtype, DType.COMPLEX64, DType.COMPLEX128)
            ? x.add(random.normal(0, 3, x.shape()).multiply(Complex.of(0, 1)))
            : x)
        .astype(dtype);
  }
}
