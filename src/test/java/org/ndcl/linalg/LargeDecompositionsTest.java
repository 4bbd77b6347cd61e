package org.ndcl.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.ndcl.core.DType.COMPLEX128;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;

import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.ndcl.Device;
import org.ndcl.Generator;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.LinalgException;
import org.ndcl.core.Shape;
import org.ndcl.core.SvdMode;
import org.ndcl.support.HardMatrices;
import org.ndcl.testing.NdAssertions;

/** Matrices that need several cores, divide and conquer, and the device. Checks run on jvm. */
class LargeDecompositionsTest {
  private static final Device JVM = Device.of("jvm");

  static Set<String> families() {
    return HardMatrices.names();
  }

  @ParameterizedTest
  @CsvSource({
    "random, FLOAT64",
    "random, COMPLEX128",
    "random, COMPLEX64",
    "glued Wilkinson, FLOAT64",
    "graded up, FLOAT64",
    "checkerboard, FLOAT64",
    "repeated, FLOAT64"
  })
  @Tag("host")
  void hardMatrices(String family, DType dtype) {
    checkHermitian(make(family, 190, 190, dtype));
    checkSingular(make(family, 170, 180, dtype), SvdMode.FULL);
    checkSingular(make(family, 110, 450, dtype).transpose(), SvdMode.REDUCED);
  }

  @ParameterizedTest
  @MethodSource("families")
  @Tag("host")
  @Tag("full")
  void allHardMatrices(String family) {
    checkHermitian(make(family, 601, 601, FLOAT64));
    checkHermitian(make(family, 270, 270, COMPLEX128));
    checkSingular(make(family, 530, 530, FLOAT64), SvdMode.FULL);
    checkSingular(make(family, 150, 400, COMPLEX128), SvdMode.FULL);
  }

  @Test
  @Tag("host")
  @Tag("full")
  void theWidestStripsOfReflectors() {
    checkHermitian(make("random", 1100, 1100, FLOAT64));
  }

  /** Single precision reaches a device without doubles too. */
  @Test
  @Tag("schedules")
  @Tag("large")
  void theDeviceTakesTheProducts() {
    checkHermitian(make("random", 190, 190, FLOAT32));
    checkSingular(make("random", 450, 110, FLOAT32), SvdMode.REDUCED);
  }

  @Test
  @Tag("host")
  void aBlockOnTheDiagonalKeepsItsDigitsBesideALargerOne() {
    NdArray block = hermitian(make("random", 90, 90, FLOAT64)).add(Nd.eye(90).multiply(50));
    NdArray a = Nd.zeros(Shape.of(120, 120));
    a.at(":30, :30").set(block.get(":30, :30"));
    a.at("30:, 30:").set(block.multiply(1e-40));
    NdArray expected = Linalg.eigvalsh(block).multiply(1e-40);
    NdAssertions.assertThat(Linalg.eigh(a).eigenvalues().get(":90")).isCloseTo(expected, 1e-13, 0);
    NdAssertions.assertThat(Linalg.svd(a).S().get("30:").flip()).isCloseTo(expected, 1e-13, 0);
  }

  @Test
  @Tag("host")
  void aMatrixHasTheSameBitsInAStackAsAlone() {
    NdArray stack = Generator.of(1).random(Shape.of(9, 70, 67));
    NdArray all = Linalg.svd(stack).Vh();
    for (int i = 0; i < 9; i += 4) {
      NdAssertions.assertThat(all.get(i)).isEqualTo(Linalg.svd(stack.get(i)).Vh());
    }
  }

  @Test
  @Tag("host")
  void theFirstMatrixThatFailsIsNamedWhicheverCoreFindsIt() {
    NdArray stack = Nd.ones(Shape.of(2000, 4, 4));
    stack.at("990:, 3, 0").set(Double.POSITIVE_INFINITY);
    assertThatThrownBy(() -> Linalg.eigh(stack))
        .isInstanceOf(LinalgException.class)
        .hasMessageStartingWith("eigh: matrix [990] of the stack");
  }

  private static NdArray make(String family, int rows, int columns, DType dtype) {
    boolean isReal = dtype == FLOAT32 || dtype == FLOAT64;
    NdArray a =
        Nd.asarray(
            HardMatrices.elements(family, rows, columns, !isReal), Shape.of(rows, columns), JVM);
    return (isReal ? Nd.real(a) : a).astype(dtype);
  }

  private static void checkHermitian(NdArray lower) {
    NdArray a = hermitian(lower);
    NdArray sent = lower.toDevice(Device.defaultDevice());
    Linalg.Eigen eigen = Linalg.eigh(sent);
    NdArray values = eigen.eigenvalues().toDevice(JVM);
    NdArray vectors = widened(eigen.eigenvectors());
    double norm = largest(values);
    assertThat(values.toDoubleArray())
        .usingElementComparator((x, y) -> Double.compare(x + 0, y + 0))
        .isSorted();
    assertSmall(a, values.subtract(widened(Linalg.eigvalsh(sent))), norm);
    assertOrthonormal(a, vectors);
    assertSmall(a, a.matmul(vectors).subtract(vectors.multiply(values)), norm);
  }

  private static void checkSingular(NdArray a, SvdMode mode) {
    NdArray sent = a.toDevice(Device.defaultDevice());
    Linalg.Svd svd = Linalg.svd(sent, mode);
    NdArray s = svd.S().toDevice(JVM);
    NdArray u = widened(svd.U());
    NdArray vh = widened(svd.Vh());
    double norm = largest(s);
    assertThat(s.flip().toDoubleArray()).isSorted();
    assertThat(s.min().getDouble()).isNotNegative();
    assertSmall(a, s.subtract(widened(Linalg.svdvals(sent))), norm);
    assertOrthonormal(a, u);
    assertOrthonormal(a, adjoint(vh));
    String first = ":" + s.size();
    assertSmall(a, u.get(":", first).multiply(s).matmul(vh.get(first)).subtract(a), norm);
  }

  private static void assertOrthonormal(NdArray a, NdArray q) {
    assertSmall(a, adjoint(q).matmul(q).subtract(Nd.eye(q.shape(1), JVM)), 1);
  }

  /** Single precision only rounds the results of double precision. */
  private static void assertSmall(NdArray a, NdArray errors, double norm) {
    double epsilon = Nd.finfo(a.dtype()).eps();
    double epsilons = epsilon > 1e-10 ? 2 : Math.max(a.shape(0), a.shape(1)) / 2.0;
    assertThat(largest(errors)).isLessThanOrEqualTo(epsilons * epsilon * norm);
  }

  private static double largest(NdArray x) {
    return Nd.abs(x).max().getDouble();
  }

  private static NdArray widened(NdArray result) {
    return result.toDevice(JVM).astype(Nd.resultType(result.dtype(), FLOAT64));
  }

  private static NdArray hermitian(NdArray lower) {
    NdArray below = Nd.tril(lower, -1);
    return below.add(adjoint(below)).add(Nd.real(Nd.triu(Nd.tril(lower))));
  }

  private static NdArray adjoint(NdArray x) {
    return Nd.conj(Nd.matrixTranspose(x));
  }
}
