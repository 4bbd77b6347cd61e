package org.ndcl.reduce;

import static org.assertj.core.api.Assertions.assertThat;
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

class ScansTest {
  @TestFactory
  @Tag("sweep")
  Stream<DynamicTest> matchesNumPy() {
    return RecordedCalls.replay("scan");
  }

  @Test
  void carriesNaN() {
    NdArray sums = Nd.cumulativeSum(Nd.asarray(new double[] {1, Double.NaN, 2}));
    Samples.assertArray(sums, DType.FLOAT64, Shape.of(3), 1, Double.NaN, Double.NaN);
  }

  @Test
  void asksForAnAxisAboveOneDimension() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.cumulativeSum(Samples.counting(2, 3)))
        .withMessageContainingAll("cumulativeSum: ", "(2, 3)", "Axes.ALL");
  }

  @Test
  void widensBooleansInTheSamePass() {
    NdArray mask = Nd.asarray(new boolean[] {true, false, true});
    long before = mask.device().stats().kernelsLaunched();
    NdArray counts = Nd.cumulativeSum(mask);
    assertThat(mask.device().stats().kernelsLaunched() - before).isEqualTo(1);
    Samples.assertArray(counts, DType.INT64, Shape.of(3), 1, 1, 2);
  }
}
