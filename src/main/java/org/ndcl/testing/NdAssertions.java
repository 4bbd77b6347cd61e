package org.ndcl.testing;

import java.util.function.Consumer;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.SoftAssertionsProvider;
import org.jspecify.annotations.Nullable;
import org.ndcl.NdArray;
import org.ndcl.SparseArray;

/**
 * AssertJ's assertions and those for arrays, under one import.
 *
 * <pre>{@code
 * import static org.ndcl.testing.NdAssertions.assertThat;
 *
 * NdArray x = Nd.asarray(new double[][] {{1, 2, 3}, {4, 5, 6}});
 *
 * // These pass.
 * assertThat(x.sum(0)).hasShape(3).hasDType(FLOAT64).isEqualTo(new int[] {5, 7, 9});
 * assertThat(x.size()).isEqualTo(6);
 *
 * // This fails: [1] is 5.0, expected 5.5.
 * assertThat(x.mean(1)).isCloseTo(new double[] {2, 5.5});
 * }</pre>
 */
public final class NdAssertions extends Assertions {
  private NdAssertions() {}

  /**
   * {@return the assertions for an array}
   *
   * @param actual the array under test, on any device
   */
  public static NdArrayAssert assertThat(@Nullable NdArray actual) {
    return new NdArrayAssert(actual);
  }

  /**
   * {@return the assertions for a sparse array}
   *
   * @param actual the matrix under test, on any device
   */
  public static SparseArrayAssert assertThat(@Nullable SparseArray actual) {
    return new SparseArrayAssert(actual);
  }

  /**
   * Runs all the assertions of a block, and then reports every one that failed.
   *
   * <pre>{@code
   * assertSoftly(softly -> {
   *   softly.assertThat(x).hasShape(2, 3).isFinite();
   *   softly.assertThat(x.ndim()).isEqualTo(2);
   * });
   * }</pre>
   *
   * @param block the assertions
   */
  public static void assertSoftly(Consumer<NdSoftAssertions> block) {
    SoftAssertionsProvider.assertSoftly(NdSoftAssertions.class, block);
  }
}
