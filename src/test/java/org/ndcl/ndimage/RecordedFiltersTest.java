package org.ndcl.ndimage;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.ndcl.support.RecordedCalls;

/** The answers that {@code make_ndimage_fixtures.py} recorded from SciPy. */
@Tag("sweep")
@Tag("full-opencl")
class RecordedFiltersTest {
  @TestFactory
  Stream<DynamicTest> matchesSciPy() {
    return RecordedCalls.replay("ndimage");
  }
}
