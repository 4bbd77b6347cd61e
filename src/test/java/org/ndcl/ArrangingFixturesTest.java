package org.ndcl;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

@Tag("kernels")
class ArrangingFixturesTest {
  @TestFactory
  Stream<DynamicTest> matchesNumPy() {
    return RecordedCalls.replay("arranging");
  }
}
