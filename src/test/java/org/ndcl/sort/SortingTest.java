package org.ndcl.sort;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.support.RecordedCalls;
import org.ndcl.support.Samples;

class SortingTest {
  @TestFactory
  @Tag("sweep")
  @Tag("full-opencl")
  Stream<DynamicTest> matchesNumPy() {
    return RecordedCalls.replay("sorting");
  }

  @Test
  void sortsNanLast() {
    NdArray sorted = Nd.sort(Nd.asarray(new float[] {2, Float.NaN, -1, Float.POSITIVE_INFINITY}));
    Samples.assertArray(
        sorted, DType.FLOAT32, Shape.of(4), -1, 2, Double.POSITIVE_INFINITY, Double.NaN);
  }

  /** NumPy wraps the gap of 200 around, and gives -114. */
  @Test
  void interpolatesAcrossGapsThatOverflowTheDtype() {
    NdArray quartile = Nd.quantile(Nd.asarray(new byte[] {100, -100}), 0.25);
    Samples.assertArray(quartile, DType.FLOAT64, Shape.of(), -50);
  }

  @Test
  void namesTheFractionThatItRefuses() {
    NdArray x = Nd.asarray(new double[] {1, 2});
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.quantile(x, new double[] {0.5, 75}))
        .withMessageContaining("not at 75.0");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.quantile(x, Double.NaN))
        .withMessageContaining("not at NaN");
  }
}
