package org.ndcl;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;

class SortingTest {
  @TestFactory
  @Tag("kernels")
  Stream<DynamicTest> matchesNumPy() {
    return RecordedCalls.replay("sorting");
  }

  @Test
  void sortsNanLast() {
    NdArray sorted = Nd.sort(Nd.asarray(new float[] {2, Float.NaN, -1, Float.POSITIVE_INFINITY}));
    Samples.assertArray(
        sorted, DType.FLOAT32, Shape.of(4), -1, 2, Double.POSITIVE_INFINITY, Double.NaN);
  }
}
