package org.ndcl.testing;

import org.assertj.core.api.SoftAssertions;
import org.jspecify.annotations.Nullable;
import org.ndcl.NdArray;
import org.ndcl.SparseArray;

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

  /**
   * {@return the assertions for a sparse array, whose failures are collected}
   *
   * @param actual the matrix under test, on any device
   */
  public SparseArrayAssert assertThat(@Nullable SparseArray actual) {
    return proxy(SparseArrayAssert.class, SparseArray.class, actual);
  }
}
