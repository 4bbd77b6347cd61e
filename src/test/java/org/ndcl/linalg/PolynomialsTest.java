package org.ndcl.linalg;

import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.support.RecordedCalls;

class PolynomialsTest {
  @TestFactory
  @Tag("sweep")
  @Tag("full-opencl")
  Stream<DynamicTest> matchesNumPy() {
    return RecordedCalls.replay("polynomials");
  }

  /** NumPy's cut-off is 0.024 here, and drops the smallest singular value. */
  @Test
  @Tag("host")
  void fitsManyPointsOfSinglePrecision() {
    NdArray x = Nd.linspace(1, 2, 200_000, DType.FLOAT32);
    double[] p = {2, -3, 0.5, 1};
    assertThat(Nd.polyfit(x, Nd.polyval(p, x), 3)).isCloseTo(Nd.asarray(p), 0, 1e-9);
  }

  @Test
  @Tag("host")
  void findsRootsOfVeryDifferentSizes() {
    NdArray p =
        Nd.convolve(Nd.asarray(new double[] {1, -1e8}), Nd.asarray(new double[] {1, -3, 2}));
    assertThat(Nd.sort(Nd.roots(p))).isCloseTo(Nd.asarray(new double[] {1, 2, 1e8}), 1e-10, 0);
  }
}
