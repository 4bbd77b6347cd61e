package org.ndcl.testing;

import org.assertj.core.api.SoftAssertions;
import org.jspecify.annotations.Nullable;
import org.ndcl.NdArray;

/**
 * AssertJ's soft assertions, which collect their failures, and those for arrays. Get one from
 * {@link NdAssertions#assertSoftly} or from AssertJ's {@code SoftAssertionsExtension}.
 */
public final class NdSoftAssertions extends SoftAssertions {
  /** Starts with no failures. Call {@link #assertAll()} at the end. */
  public NdSoftAssertions() {}

  /**
   * {@return the assertions for an array}
   *
   * @param actual the array under test, on any device
   */
  public NdArrayAssert assertThat(@Nullable NdArray actual) {
    return proxy(NdArrayAssert.class, NdArray.class, actual);
  }
}
