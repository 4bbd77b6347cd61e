package org.ndcl.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.Device;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Axes;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.core.LinalgException;
import org.ndcl.core.Shape;
import org.ndcl.core.SvdMode;
import org.ndcl.core.Triangle;
import org.ndcl.core.UsmType;
import org.ndcl.support.RecordedCalls;
import org.ndcl.support.Samples;
import org.ndcl.support.Sweep;

/** Singular values, eigenproblems, least squares and norms. Checks run on jvm, to save kernels. */
class SpectralTest {
  private static final Device JVM = Device.of("jvm");
  private static final Device SWEEPING = Sweep.device();

  @TestFactory
  @Tag("sweep")
  @Tag("full-opencl")
  Stream<DynamicTest> matchesNumPy() {
    return RecordedCalls.replay("spectral");
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64", "COMPLEX64", "COMPLEX128"})
  void singularFactorsGiveTheMatrixBack(DType dtype) {
    for (Shape shape : List.of(Shape.of(2, 5, 3), Shape.of(2, 3, 5))) {
      for (SvdMode mode : SvdMode.values()) {
        NdArray a = random(dtype, shape);
        Linalg.Svd svd = Linalg.svd(sent(a), mode);
        NdArray u = fetched(svd.U(), dtype);
        NdArray vh = fetched(svd.Vh(), dtype);
        assertThat(u.shape()).isEqualTo(shape.with(2, mode == SvdMode.FULL ? shape.get(1) : 3));
        assertThat(vh.shape()).isEqualTo(shape.with(1, mode == SvdMode.FULL ? shape.get(2) : 3));
        assertOrthonormal(u);
        assertOrthonormal(adjoint(vh));
        assertClose(Nd.matmul(scaled(u.get("..., :3"), svd.S()), vh.get(":, :3")), a);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64", "COMPLEX64", "COMPLEX128"})
  void eigenvectorsAreOnlyStretched(DType dtype) {
    NdArray a = random(dtype, Shape.of(2, 6, 6));
    Linalg.Eigen general = Linalg.eig(sent(a));
    NdArray vectors = fetched(general.eigenvectors(), Nd.resultType(dtype, DType.COMPLEX64));
    assertClose(Nd.matmul(a, vectors), scaled(vectors, general.eigenvalues()));
    assertClose(Linalg.vectorNorm(vectors, Axes.of(1)), Nd.ones(Shape.of(2, 6), JVM));
    assertClose(Linalg.eigvals(sent(a)).toDevice(JVM), general.eigenvalues().toDevice(JVM));

    NdArray hermitian = a.add(adjoint(a));
    for (Triangle half : Triangle.values()) {
      NdArray read = half == Triangle.LOWER ? Nd.tril(hermitian) : Nd.triu(hermitian);
      Linalg.Eigen eigen = Linalg.eigh(sent(read), half);
      NdArray basis = fetched(eigen.eigenvectors(), dtype);
      assertOrthonormal(basis);
      assertClose(Nd.matmul(hermitian, basis), scaled(basis, eigen.eigenvalues()));
    }
  }

  @Test
  void eigenvaluesThatCanBeExactAre() {
    assertThat(eigvals(new double[][] {{2, 0, 0}, {1, 2, 0}, {0, 1, 2}}))
        .containsOnly(new Complex(2, 0));
    assertThat(eigvals(new double[][] {{1, 1}, {-1, 3}})).containsOnly(new Complex(2, 0));
    assertThat(eigvals(new double[][] {{1, -1e-20}, {1e-20, 1e-300}}))
        .allMatch(value -> value.imag() == 0);
    assertThat(eigvals(new double[][] {{0, -1e-300}, {1e-300, 0}}))
        .containsExactly(new Complex(0, 1e-300), new Complex(0, -1e-300));
    assertThat(eigvals(new double[][] {{1, 0x1p700}, {0x1p-700, 1}}))
        .containsExactlyInAnyOrder(new Complex(0, 0), new Complex(2, 0));
  }

  @Test
  void resultsHaveTheUsmTypeOfTheInput() {
    NdArray a = Nd.asarray(new double[][] {{2, 1}, {1, 3}}, UsmType.HOST);
    assertThat(List.of(Linalg.svd(a).U(), Linalg.eigh(a).eigenvalues(), Linalg.eigvals(a)))
        .allMatch(result -> result.usmType() == UsmType.HOST);
  }

  @Test
  @Tag("large")
  void aLongStackTravelsInBatches() {
    int count = 30_000;
    double[] elements = IntStream.range(0, 4 * count).mapToDouble(i -> i % 2 * i).toArray();
    double[] values = Linalg.svdvals(Nd.asarray(elements, Shape.of(count, 2, 2))).toDoubleArray();
    assertThat(values).hasSize(2 * count);
    assertThat(
            IntStream.range(0, count)
                .filter(i -> Math.abs(values[2 * i] - Math.hypot(4 * i + 1, 4 * i + 3)) > 1e-9))
        .isEmpty();

    elements[4 * 29_000] = Double.NaN;
    NdArray spoiled = Nd.asarray(elements, Shape.of(count, 2, 2));
    assertThatThrownBy(() -> Linalg.svd(spoiled))
        .isInstanceOf(LinalgException.class)
        .hasMessageStartingWith(
            "svd: matrix [29000] of the stack has an element that is not finite");
  }

  @Test
  void aMatrixTooLargeForTheHeapIsRefused() {
    NdArray column = Nd.broadcastTo(Nd.asarray(1.0), Shape.of(10_000_000, 1));
    assertThatThrownBy(() -> Linalg.svd(column))
        .isInstanceOf(DeviceMemoryException.class)
        .hasMessageContainingAll("svd: ", "-Xmx", "SvdMode.REDUCED");
  }

  @Test
  void theRankSurvivesAValueThatOverflows() {
    NdArray a = Nd.asarray(new double[][] {{1.5e308, 1.5e308}, {1.5e308, -1.5e308}});
    assertThat(Linalg.matrixRank(a).getLong()).isEqualTo(2);
  }

  @Test
  @Tag("host")
  void withNoColumnsTheWholeRightHandSideIsLeftOver() {
    Linalg.Lstsq fit =
        Linalg.lstsq(Nd.zeros(Shape.of(2, 0), JVM), Nd.asarray(new double[] {3, 4}, JVM));
    Samples.assertArray(fit.x(), DType.FLOAT64, Shape.of(0));
    Samples.assertArray(fit.residuals(), DType.FLOAT64, Shape.of(1), 25);
  }

  /** Every binade in turn, so the elements lie on both sides of each limit between the sums. */
  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  void normsHoldOverTheWholeRange(DType dtype) {
    boolean isSingle = dtype == DType.FLOAT32;
    double[] scales =
        IntStream.range(isSingle ? -149 : -1074, isSingle ? 124 : 1020)
            .mapToDouble(exponent -> Math.scalb(1.0, exponent))
            .toArray();
    double[][] rows =
        Arrays.stream(scales)
            .mapToObj(s -> new double[] {3 * s, -4 * s, 12 * s})
            .toArray(double[][]::new);
    NdArray x = Nd.asarray(rows, dtype, isSingle ? SWEEPING : Device.defaultDevice());
    assertThat(Linalg.vectorNorm(x, Axes.of(1)).toDevice(JVM).toDoubleArray())
        .containsExactly(Arrays.stream(scales).map(s -> 13 * s).toArray());
    for (double ord : new double[] {7, -3, 0.75}) {
      double unit = Math.pow(Math.pow(3, ord) + Math.pow(4, ord) + Math.pow(12, ord), 1 / ord);
      double[] norms = Linalg.vectorNorm(x.toDevice(SWEEPING), Axes.of(1), ord).toDoubleArray();
      for (int i = 60; i < scales.length - 1; i++) {
        assertThat(norms[i] / scales[i]).isCloseTo(unit, withinPercentage(isSingle ? 1e-4 : 1e-12));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {3, 0x1p1000, 0x1.00001p-530, 0x1p-1000})
  @Tag("large")
  void aLongVectorIsScaledIfPlainSquaresFail(double element) {
    double[] elements = new double[301 * 301];
    Arrays.fill(elements, element);
    assertThat(Linalg.norm(Nd.asarray(elements, SWEEPING)).getDouble() / element)
        .isCloseTo(301, withinPercentage(1e-13));
  }

  private static Complex[] eigvals(double[][] matrix) {
    return Linalg.eigvals(Nd.asarray(matrix)).to(Complex[].class);
  }

  private static NdArray random(DType dtype, Shape shape) {
    Random random = new Random(shape.size());
    Complex[] elements = new Complex[(int) shape.size()];
    Arrays.setAll(elements, i -> new Complex(random.nextGaussian(), random.nextGaussian()));
    NdArray complex = Nd.asarray(elements, shape, JVM);
    boolean isReal = dtype == DType.FLOAT32 || dtype == DType.FLOAT64;
    return (isReal ? Nd.real(complex) : complex).astype(dtype);
  }

  private static NdArray sent(NdArray x) {
    return x.toDevice(Device.defaultDevice());
  }

  private static NdArray fetched(NdArray result, DType dtype) {
    assertThat(result.device()).isEqualTo(Device.defaultDevice());
    assertThat(result.dtype()).isEqualTo(dtype);
    return result.toDevice(JVM);
  }

  private static NdArray adjoint(NdArray x) {
    return Nd.conj(Nd.matrixTranspose(x));
  }

  private static NdArray scaled(NdArray columns, NdArray factors) {
    return Nd.multiply(columns, Nd.expandDims(factors.toDevice(JVM), -2));
  }

  private static void assertOrthonormal(NdArray q) {
    assertClose(Nd.matmul(adjoint(q), q), Nd.eye(q.shape().get(-1), JVM));
  }

  private static void assertClose(NdArray actual, NdArray expected) {
    assertThat(Nd.abs(Nd.subtract(actual, expected)).max().getDouble())
        .isLessThan(64 * Nd.finfo(actual.dtype()).eps());
  }
}
