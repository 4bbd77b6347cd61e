package org.ndcl.arrange;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.ndcl.support.RecordedCalls;

@Tag("sweep")
@Tag("full-opencl")
class EverydayFixturesTest {
  @TestFactory
  Stream<DynamicTest> matchesNumPy() {
    return RecordedCalls.replay("everyday");
  }
}
