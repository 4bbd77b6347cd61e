package org.ndcl.testing;

import java.util.List;
import java.util.Optional;
import org.assertj.core.api.AbstractAssert;
import org.jspecify.annotations.Nullable;
import org.ndcl.Device;
import org.ndcl.SparseArray;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.sparse.Csr;
import org.ndcl.internal.ops.sparse.SparseArithmetic;
import org.ndcl.internal.ops.sparse.SparseCreation;
import org.ndcl.internal.tracking.Tracking;

/**
 * Assertions about a sparse array, on any device. They compare the matrices' elements, so a stored
 * zero of either sign equals one that is not stored. They run no kernel, and make no dense copy.
 *
 * <p>The expected values are a {@link SparseArray}, or dense ones as {@link NdArrayAssert} takes.
 */
public class SparseArrayAssert extends AbstractAssert<SparseArrayAssert, SparseArray> {
  /**
   * Prefer {@link NdAssertions#assertThat(SparseArray)}.
   *
   * @param actual the matrix under test
   */
  public SparseArrayAssert(@Nullable SparseArray actual) {
    super(actual, SparseArrayAssert.class);
  }

  /**
   * {@return this, if the matrix has a shape}
   *
   * @param dimensions the numbers of rows and of columns
   */
  public SparseArrayAssert hasShape(long... dimensions) {
    return hasShape(Shape.of(dimensions));
  }

  /**
   * {@return this, if the matrix has a shape}
   *
   * @param shape the shape
   */
  public SparseArrayAssert hasShape(Shape shape) {
    return require(matrix().shape().equals(shape), "to have shape " + shape);
  }

  /**
   * {@return this, if the matrix has a dtype}
   *
   * @param dtype the dtype
   */
  public SparseArrayAssert hasDType(DType dtype) {
    return require(matrix().dtype() == dtype, "to have dtype " + dtype);
  }

  /**
   * {@return this, if the matrix is on a device}
   *
   * @param device the device
   */
  public SparseArrayAssert hasDevice(Device device) {
    return require(matrix().device().equals(device), "to be on " + device);
  }

  /**
   * {@return this, if the matrix stores so many entries}
   *
   * @param nnz the number, stored zeros included
   */
  public SparseArrayAssert hasNnz(long nnz) {
    return require(matrix().nnz() == nnz, "to store " + nnz + " entries");
  }

  /** Passes if the shapes and the elements are equal, whatever the dtypes. NaN equals NaN. */
  @Override
  public SparseArrayAssert isEqualTo(@Nullable Object expected) {
    return expected == null
        ? require(actual == null, "to be null")
        : compare("isEqualTo", expected, new Criteria.Equal());
  }

  /** Passes if {@link #isEqualTo} would fail. */
  @Override
  public SparseArrayAssert isNotEqualTo(@Nullable Object other) {
    boolean differs =
        other == null
            ? actual != null
            : mismatches("isNotEqualTo", other, new Criteria.Equal()).isPresent();
    return require(differs, "to differ from the given values");
  }

  /**
   * {@return this, if the elements are close, within the tolerances of {@link
   * NdArrayAssert#isCloseTo(Object)}}
   *
   * @param expected the values
   */
  public SparseArrayAssert isCloseTo(Object expected) {
    return compare("isCloseTo", expected, Criteria.Close.suiting(matrix().dtype()));
  }

  /**
   * {@return this, if each element is within {@code atol + rtol * |expected|} of the expected one}
   *
   * @param expected the values
   * @param rtol the relative tolerance
   * @param atol the absolute tolerance
   */
  public SparseArrayAssert isCloseTo(Object expected, double rtol, double atol) {
    return compare("isCloseTo", expected, new Criteria.Close(rtol, atol));
  }

  /** {@return this, if no stored value is NaN or infinite} */
  public SparseArrayAssert isFinite() {
    return compare("isFinite", matrix(), new Criteria.Finite());
  }

  private SparseArrayAssert compare(String function, Object expected, Criterion criterion) {
    Optional<String> report = mismatches(function, expected, criterion);
    return require(report.isEmpty(), "to be " + criterion.goal() + ", but " + report.orElse(""));
  }

  private Optional<String> mismatches(String function, Object expected, Criterion criterion) {
    return Tracking.untracked(() -> mismatchesOnJvm(function, expected, criterion));
  }

  /** Compares the places that either matrix stores. */
  private Optional<String> mismatchesOnJvm(String function, Object expected, Criterion criterion) {
    Options onJvm = new Options(function).add(JvmBackend.INSTANCE);
    try (Temporaries temporaries = new Temporaries()) {
      Tensor dense =
          expected instanceof SparseArray
              ? null
              : temporaries.own(ExpectedValues.load(function, expected));
      Shape shape = dense == null ? ((SparseArray) expected).shape() : dense.shape();
      if (!shape.equals(matrix().shape())) {
        return Optional.of("their shape is " + shape + ", and nothing broadcasts");
      }
      try (Csr found = Csr.unwrap(actual).convert(onJvm);
          Csr wanted =
              dense == null
                  ? Csr.unwrap(expected).convert(onJvm)
                  : SparseCreation.fromDense(dense, onJvm)) {
        List<Csr> both = SparseArithmetic.inSamePlaces(function, found, wanted, temporaries);
        Csr places = both.get(0);
        return Mismatches.report(
            withUnsignedZeros(places.data(), temporaries),
            withUnsignedZeros(both.get(1).data(), temporaries),
            criterion,
            entry ->
                new long[] {places.rowOf(entry), ElementReads.getLong(places.indices(), entry)});
      }
    }
  }

  private static Tensor withUnsignedZeros(Tensor values, Temporaries owner) {
    return Kind.isFloating(values.dtype()) ? owner.own(Arithmetic.ADD.apply(values, 0)) : values;
  }

  private SparseArray matrix() {
    isNotNull();
    return actual;
  }

  private SparseArrayAssert require(boolean holds, String goal) {
    if (!holds) {
      SparseArray a = matrix();
      throw failure(
          "%nExpecting sparse %s %s with %s entries on %s %s",
          a.dtype(), a.shape(), a.nnz(), a.device(), goal);
    }
    return this;
  }
}
