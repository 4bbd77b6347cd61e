package org.ndcl.testing;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import org.assertj.core.api.AbstractAssert;
import org.assertj.core.data.Offset;
import org.jspecify.annotations.Nullable;
import org.ndcl.Device;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.JavaScalars;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.host.ExactOverlap;

/**
 * Assertions for one array. {@link NdAssertions#assertThat(NdArray)} makes them.
 *
 * <p>An expected value is an array on any device, a scalar, or Java arrays and {@code List}s of
 * these; anything else is an {@code IllegalArgumentException}. Its shape must be the array's:
 * nothing broadcasts, except that {@code isCloseTo} and {@code isWithinUlpsOf} compare a Java
 * scalar with every element. Its dtype may differ. Neither side is converted to the other's, so 2.5
 * equals no integer, {@code 0.1} is not {@code 0.1f}, and a 64-bit integer keeps every digit.
 * {@code true} is 1 and {@code false} is 0.
 *
 * <p>Elements are compared on the host. An assertion computes an array that is still pending, but
 * builds no kernel of its own and leaves nothing allocated.
 */
public class NdArrayAssert extends AbstractAssert<NdArrayAssert, NdArray> {
  /**
   * For subclasses and for AssertJ's soft assertions; tests call {@code assertThat}.
   *
   * @param actual the array under test
   */
  public NdArrayAssert(@Nullable NdArray actual) {
    super(actual, NdArrayAssert.class);
  }

  /**
   * Verifies the length of every axis.
   *
   * @param dimensions the lengths; none for a 0-d array
   * @return this
   */
  public NdArrayAssert hasShape(long... dimensions) {
    return hasShape(Shape.of(dimensions));
  }

  /**
   * Verifies the shape.
   *
   * @param shape the shape
   * @return this
   */
  public NdArrayAssert hasShape(Shape shape) {
    return require(array().shape().equals(shape), "to have shape " + shape);
  }

  /**
   * Verifies the type of the elements.
   *
   * @param dtype the type
   * @return this
   */
  public NdArrayAssert hasDType(DType dtype) {
    return require(array().dtype() == dtype, "to have dtype " + dtype);
  }

  /**
   * Verifies where the array lives.
   *
   * @param device the device
   * @return this
   */
  public NdArrayAssert hasDevice(Device device) {
    return require(array().device().equals(device), "to be on " + device);
  }

  /**
   * Verifies the shape and every value. As in {@link Arrays#equals(double[], double[])}, NaN equals
   * NaN, and -0.0 differs from 0.0; {@code isCloseTo(expected, 0, 0)} ignores the sign of zero.
   *
   * <pre>{@code
   * assertThat(Nd.arange(3)).isEqualTo(List.of(0, 1, 2));            // passes
   * assertThat(Nd.arange(3)).isEqualTo(new double[] {0, 1, 2.5});    // fails
   * assertThat(Nd.zeros(3)).isEqualTo(0);                            // fails: the shapes differ
   * }</pre>
   *
   * @param expected the values
   * @return this
   */
  @Override
  public NdArrayAssert isEqualTo(@Nullable Object expected) {
    return expected == null
        ? require(actual == null, "to be null")
        : compare("isEqualTo", expected, new Criteria.Equal());
  }

  /**
   * Verifies that the shape or some value differs, by the rules of {@link #isEqualTo}.
   *
   * <pre>{@code
   * assertThat(x).isNotEqualTo(x.expandDims(0));   // passes
   * assertThat(x).isNotEqualTo(x.copy());          // fails
   * }</pre>
   *
   * @param other the values
   * @return this
   */
  @Override
  public NdArrayAssert isNotEqualTo(@Nullable Object other) {
    return require(!hasValuesOf("isNotEqualTo", other), "to differ from the given values");
  }

  /**
   * Verifies that the array equals one of the candidates, by the rules of {@link #isEqualTo}.
   *
   * @param candidates expected values
   * @return this
   */
  @Override
  public NdArrayAssert isIn(Object... candidates) {
    return isIn(Arrays.asList(candidates));
  }

  /**
   * Verifies that the array equals one of the candidates, by the rules of {@link #isEqualTo}.
   *
   * @param candidates expected values
   * @return this
   */
  @Override
  public NdArrayAssert isIn(Iterable<?> candidates) {
    return require(hasValuesOfAny("isIn", candidates), "to equal one of the candidates");
  }

  /**
   * Verifies that the array equals none of the candidates, by the rules of {@link #isEqualTo}.
   *
   * @param candidates other values
   * @return this
   */
  @Override
  public NdArrayAssert isNotIn(Object... candidates) {
    return isNotIn(Arrays.asList(candidates));
  }

  /**
   * Verifies that the array equals none of the candidates, by the rules of {@link #isEqualTo}.
   *
   * @param candidates other values
   * @return this
   */
  @Override
  public NdArrayAssert isNotIn(Iterable<?> candidates) {
    return require(!hasValuesOfAny("isNotIn", candidates), "to equal none of the candidates");
  }

  /**
   * Verifies closeness, with tolerances that suit the array's dtype.
   *
   * <table>
   *   <caption>The tolerances</caption>
   *   <tr><th>dtype<th>{@code rtol}<th>{@code atol}
   *   <tr><td>{@code FLOAT64}, {@code COMPLEX128}<td>1e-12<td>1e-13
   *   <tr><td>{@code FLOAT32}, {@code COMPLEX64}<td>1e-5<td>1e-6
   *   <tr><td>{@code FLOAT16}<td>1e-2<td>1e-3
   *   <tr><td>any other<td>0<td>0
   * </table>
   *
   * <pre>{@code
   * assertThat(Nd.asarray(0.1f)).isCloseTo(0.1);   // passes
   * assertThat(Nd.asarray(0.1)).isCloseTo(0.1f);   // fails
   * }</pre>
   *
   * @param expected the values, or one number for every element
   * @return this
   * @see #isCloseTo(Object, double, double)
   */
  public NdArrayAssert isCloseTo(Object expected) {
    return compareNear("isCloseTo", expected, Criteria.Close.suiting(array().dtype()));
  }

  /**
   * Verifies the shape, and that {@code |actual - expected| <= atol + rtol * |expected|} for every
   * element. NaN is close only to NaN, and an infinity only to itself.
   *
   * <pre>{@code
   * assertThat(Nd.asarray(101)).isCloseTo(100, 0.01, 0);   // passes
   * assertThat(Nd.asarray(101)).isCloseTo(100, 0, 0.01);   // fails
   * }</pre>
   *
   * @param expected the values, or one number for every element
   * @param rtol the relative tolerance
   * @param atol the absolute tolerance
   * @return this
   * @throws IllegalArgumentException if a tolerance is negative or not finite
   */
  public NdArrayAssert isCloseTo(Object expected, double rtol, double atol) {
    return compareNear("isCloseTo", expected, new Criteria.Close(rtol, atol));
  }

  /**
   * Verifies closeness with an absolute tolerance alone.
   *
   * <pre>{@code
   * assertThat(Nd.asarray(1.5)).isCloseTo(1, within(0.5));       // passes
   * assertThat(Nd.asarray(1.5)).isCloseTo(1, byLessThan(0.5));   // fails
   * }</pre>
   *
   * @param expected the values, or one number for every element
   * @param offset the tolerance
   * @return this
   */
  public NdArrayAssert isCloseTo(Object expected, Offset<?> offset) {
    double atol = offset.value.doubleValue();
    return isCloseTo(expected, 0, offset.strict ? Math.nextDown(atol) : atol);
  }

  /**
   * Verifies the shape, and each element's error in units in the last place. A unit is the spacing
   * of the array's dtype at the expected value, which may be more precise than the array; for
   * integers it is 1. The parts of a complex number are measured one by one. NaN is close only to
   * NaN, and an infinity only to itself.
   *
   * <pre>{@code
   * assertThat(Nd.asarray(0.1f)).isWithinUlpsOf(0.1, 0.5);                // passes
   * assertThat(Nd.asarray(Math.nextUp(0.1f))).isWithinUlpsOf(0.1, 0.5);   // fails
   * }</pre>
   *
   * @param expected the values, or one number for every element
   * @param ulps the largest error allowed; 0.5 asks for correct rounding
   * @return this
   * @throws IllegalArgumentException if {@code ulps} is negative or not finite
   */
  public NdArrayAssert isWithinUlpsOf(Object expected, double ulps) {
    return compareNear("isWithinUlpsOf", expected, new Criteria.WithinUlps(ulps));
  }

  /**
   * Verifies that no element is NaN or infinite.
   *
   * <pre>{@code
   * assertThat(Nd.ones(3).log()).isFinite();    // passes
   * assertThat(Nd.zeros(3).log()).isFinite();   // fails
   * }</pre>
   *
   * @return this
   */
  public NdArrayAssert isFinite() {
    return compare("isFinite", array(), new Criteria.Finite());
  }

  /**
   * Verifies that the arrays have an element's memory in common, as {@code numpy.shares_memory}
   * does.
   *
   * <pre>{@code
   * assertThat(x.transpose()).sharesMemoryWith(x);              // passes
   * assertThat(x.get("::2")).sharesMemoryWith(x.get("1::2"));   // fails
   * }</pre>
   *
   * @param other an array
   * @return this
   * @throws IllegalArgumentException if both arrays are shared with another library, in memory that
   *     the host cannot address, so that there is no telling
   */
  public NdArrayAssert sharesMemoryWith(NdArray other) {
    return require(
        ExactOverlap.exists("sharesMemoryWith", tensor(array()), tensor(other)),
        "to share memory with " + summary(other));
  }

  /**
   * Verifies the opposite of {@link #sharesMemoryWith}.
   *
   * @param other an array
   * @return this
   */
  public NdArrayAssert doesNotShareMemoryWith(NdArray other) {
    return require(
        !ExactOverlap.exists("doesNotShareMemoryWith", tensor(array()), tensor(other)),
        "to share no memory with " + summary(other));
  }

  /**
   * Refuses a comparator, which the comparisons of this class would ignore.
   *
   * @param comparator not used
   * @param description not used
   * @return never
   * @throws UnsupportedOperationException always
   */
  @Override
  public NdArrayAssert usingComparator(
      Comparator<? super NdArray> comparator, @Nullable String description) {
    throw new UnsupportedOperationException(
        "usingComparator: arrays are compared by value; use isCloseTo, or matches with a predicate");
  }

  /** As {@link #compare}, but a Java scalar stands for every element. */
  private NdArrayAssert compareNear(String function, Object expected, Criterion criterion) {
    if (JavaScalars.typeOf(expected) == null) {
      return compare(function, expected, criterion);
    }
    try (Tensor number = ExpectedValues.load(function, expected);
        Tensor wanted = Views.broadcastTo(number, array().shape())) {
      return requireMatch(tensor(array()), wanted, criterion);
    }
  }

  private NdArrayAssert compare(String function, Object expected, Criterion criterion) {
    Tensor found = tensor(array());
    try (Tensor wanted = ExpectedValues.load(function, expected)) {
      return requireMatch(found, wanted, criterion);
    }
  }

  private NdArrayAssert requireMatch(Tensor found, Tensor wanted, Criterion criterion) {
    String goal = "to be " + criterion.goal();
    if (!wanted.shape().equals(found.shape())) {
      throw unmet(goal + ", but their shape is " + wanted.shape() + ", and nothing broadcasts");
    }
    Optional<String> report = Mismatches.report(found, wanted, criterion);
    if (report.isPresent()) {
      throw unmet(goal + ", but " + report.get());
    }
    return this;
  }

  private boolean hasValuesOf(String function, @Nullable Object other) {
    if (other == null) {
      return actual == null;
    }
    Tensor found = tensor(array());
    try (Tensor wanted = ExpectedValues.load(function, other)) {
      return wanted.shape().equals(found.shape())
          && Mismatches.areAbsent(found, wanted, new Criteria.Equal());
    }
  }

  private boolean hasValuesOfAny(String function, Iterable<?> candidates) {
    boolean hasRival = false;
    for (Object candidate : candidates) {
      if (hasValuesOf(function, candidate)) {
        return true;
      }
      if (candidate != null) {
        try (Tensor values = ExpectedValues.load(function, candidate)) {
          hasRival |= values.ndim() == array().ndim();
        }
      }
    }
    // Java spreads a nested array or a list into its rows, none of which could ever match.
    if (!hasRival) {
      throw new IllegalArgumentException(
          function
              + ": no candidate has as many axes as the array; for one value, use isEqualTo or isNotEqualTo");
    }
    return false;
  }

  private NdArray array() {
    isNotNull();
    return actual;
  }

  private NdArrayAssert require(boolean holds, String goal) {
    if (!holds) {
      throw unmet(goal);
    }
    return this;
  }

  private AssertionError unmet(String goal) {
    return failure("%nExpecting %s %s", summary(array()), goal);
  }

  private static String summary(NdArray x) {
    return x.dtype() + " " + x.shape() + " on " + x.device();
  }

  private static Tensor tensor(NdArray x) {
    return ArrayAccess.get().tensorOf(x);
  }
}
