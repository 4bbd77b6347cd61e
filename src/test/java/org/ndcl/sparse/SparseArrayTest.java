package org.ndcl.sparse;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.core.DType.INT64;
import static org.ndcl.core.DType.INT8;
import static org.ndcl.sparse.Matrices.of;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.Sparse;
import org.ndcl.SparseArray;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.testing.NdAssertions;
import org.ndcl.testing.OnEachDevice;

/** What a sparse array promises besides its values: checks, immutability, lifetime and size. */
@Tag("full-opencl")
class SparseArrayTest {
  private static final long WIDE = 5_000_000_000L;

  private final SparseArray a = Sparse.fromDense(Nd.asarray(new double[][] {{1, 0, 2}, {0, 3, 0}}));

  @OnEachDevice
  void duplicatesAddUpOutOfOrder() {
    NdArray rows = Nd.asarray(new int[] {2, 0, 2});
    NdArray columns = Nd.asarray(new int[] {1, 0, 1});
    assertThat(Sparse.fromCoo(rows, columns, of(1, 2, 3), Shape.of(3, 2)).toDense())
        .hasDType(FLOAT64)
        .isEqualTo(new double[][] {{2, 0}, {0, 0}, {0, 4}});
  }

  @OnEachDevice
  void whatIsNotStoredNeverMeetsInfinity() {
    NdArray x = of(1, Double.POSITIVE_INFINITY);
    assertThat(Sparse.eye(2).matmul(x)).hasDType(FLOAT64).isEqualTo(x);
    assertThat(Sparse.matmul(x, Sparse.eye(2))).isEqualTo(x);
  }

  @Test
  void anIndexOutsideTheShapeIsRefused() {
    Shape shape = Shape.of(2, 2);
    for (long index : new long[] {2, -1, 1L << 32}) {
      long[] bad = {index};
      for (Supplier<?> call :
          List.<Supplier<?>>of(
              () -> Sparse.fromCoo(Nd.asarray(bad), Nd.asarray(new int[] {0}), of(1), shape),
              () -> Sparse.fromCoo(new int[] {0}, bad, 1.0, shape),
              () -> Sparse.fromCsr(of(1), bad, new int[] {0, 0, 1}, shape))) {
        assertThatThrownBy(call::get)
            .isInstanceOf(IndexOutOfBoundsException.class)
            .hasMessageContaining(index + " is outside shape (2, 2)");
      }
    }
    assertThatThrownBy(() -> a.get(":", new int[] {3}))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> a.get(-3, ":")).isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> a.sum(2)).isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void mistakesNameTheFunctionAndTheValues() {
    int[] two = {0, 1};
    Shape shape = Shape.of(3, 3);
    refuses(() -> Sparse.fromCsr(two, two, new int[] {0, 2, 1, 2}, shape), "falls from 2 to 1");
    refuses(() -> Sparse.fromCsr(two, two, new int[] {1, 1, 1, 2}, shape), "runs from 1 to 2");
    refuses(() -> Sparse.fromCsr(two, two, new int[] {0, 1, 1, 9}, shape), "runs from 0 to 9");
    refuses(() -> Sparse.fromCsr(two, two, new int[] {0, 2}, shape), "one longer than axis 0");
    refuses(() -> Sparse.fromCoo(two, two, of(1), shape), "(2,), (2,) and (1,)");
    refuses(() -> Sparse.fromCoo(of(0, 1), two, two, shape), "the rows must be integers");
    refuses(() -> Sparse.fromCoo(two, two, two, Shape.of(3)), "two axes, not shape (3,)");
    refuses(() -> Sparse.fromDense(of(1)), "Sparse.fromDense: a sparse array has two axes");
    refuses(() -> Sparse.eye(2, Order.F), "does not apply");
    refuses(() -> Sparse.diags(List.of(1, 2), new long[] {0, 0}, shape), "offset of its own");
    refuses(() -> Sparse.diags(List.of(two), new long[] {0}, shape), "a vector of 3");
    refuses(() -> Sparse.diags(List.of(1), new long[] {4}, shape), "offset 4 is outside");
    refuses(() -> Sparse.vstack(a, a.transpose()), "the same number of columns");
    refuses(() -> Sparse.hstack(), "at least one");
    refuses(() -> a.matmul(of(1, 2)), "inner lengths 3 and 2");
    refuses(() -> a.matmul(a), "inner lengths 3 and 2");
    refuses(() -> a.matmul(Nd.ones(3, 3, 3)), "a vector or a matrix");
    refuses(() -> a.add(a.transpose()), "add: two sparse arrays must have one shape");
    refuses(() -> a.multiply(Nd.ones(2, 2, 3)), "multiply");
    refuses(() -> a.withData(of(1)), "one for each stored entry");
    refuses(() -> a.get(new boolean[3], ":"), "a mask of its length");
  }

  @Test
  void noLaterWriteChangesAMatrix() {
    // Arrays of this size can be pending.
    NdArray values = Nd.ones(400).eval();
    NdArray places = Nd.arange(401, INT32).eval();
    NdArray columns = places.get(":400");
    Shape shape = Shape.of(400, 400);
    SparseArray eye = Sparse.eye(400);
    List<SparseArray> made =
        List.of(
            Sparse.fromCoo(columns, columns, values, shape),
            Sparse.fromCsr(values, columns, places, shape),
            Sparse.diags(List.of(values), new long[] {0}, shape),
            eye.withData(values),
            eye.multiply(values),
            eye.get(columns, columns));
    SparseArray row = Sparse.fromDense(values.reshape(1, 400));
    values.fill(7);
    places.fill(1 << 30);
    eye.diagonal().fill(7);

    assertThat(made).allSatisfy(each -> assertThat(each).isEqualTo(Sparse.eye(400)));
    assertThat(row).isEqualTo(Nd.ones(1, 400));
    for (NdArray part : List.of(eye.data(), eye.indices(), eye.indptr())) {
      assertThatIllegalStateException().isThrownBy(() -> part.get("1:").fill(0));
      part.release();
    }
    assertThat(eye.sum().getDouble()).isEqualTo(400);
  }

  @Test
  void aScopeOwnsAMatrixAsItDoesAnArray() {
    SparseArray kept;
    SparseArray dropped;
    try (Scope scope = Nd.scope()) {
      dropped = a.multiply(2);
      kept = dropped.multiply(2);
      NdArray x = of(1, 1, 1);
      scope.releaseAllBut(kept, x);
      assertThatIllegalStateException().isThrownBy(dropped::nnz).withMessageContaining("Scope");
      assertThat(kept.matmul(x)).isEqualTo(of(12, 12));
      refuses(() -> releaseAllButAList(scope), "pass each array by itself");
      scope.keep(kept);
    }
    NdArray data = kept.data();
    a.release();

    assertThat(kept).isEqualTo(new double[][] {{4, 0, 8}, {0, 12, 0}});
    kept.release();
    assertThatIllegalStateException().isThrownBy(kept::transpose).withMessageContaining("release");
    assertThat(kept).hasToString("<released sparse FLOAT64 (2, 3)>");
    assertThat(data).isEqualTo(of(4, 8, 12));
  }

  @Test
  void aMatrixOutlivesTheOneWhoseMemoryItShares() {
    NdArray dense = a.toDense();
    List<SparseArray> sharing =
        List.of(a.astype(FLOAT64), a.toDevice(a.device()), a.get(":", ":"), a.withData(a.data()));
    a.release();
    a.release();

    assertThat(sharing).allSatisfy(each -> assertThat(each).isEqualTo(dense));
  }

  @Test
  @Tag("large")
  void everyFunctionReleasesItsTemporaries() {
    Device device = Device.defaultDevice();
    SparseArray grid = Matrices.laplacian(190);
    NdArray x = Nd.ones(grid.shape(0)).eval();
    long before = device.stats().bytesInUse();
    try (Scope scope = Nd.scope()) {
      SparseArray turned = grid.get("::-1", Nd.arange(x.size())).transpose().multiply(x);
      Sparse.hstack(turned.add(grid), Sparse.vstack(grid.matmul(grid))).sum(0);
      Sparse.fromCoo(grid.indices(), turned.indices(), 1, grid.shape()).diagonal();
      Sparse.matmul(x, grid.astype(FLOAT32));
      assertThat(device.stats().bytesInUse()).isGreaterThan(before);
    }

    assertThat(device.stats().bytesInUse()).isLessThanOrEqualTo(before);
    assertThat(grid.matmul(x).sum().getDouble()).isEqualTo(4 * 190);
  }

  @Test
  void columnsMayPassTheRangeOfAnInt() {
    long[] columns = {WIDE - 1, 7, 1L << 31, WIDE - 1};
    SparseArray wide =
        Sparse.fromCoo(new int[] {1, 0, 1, 1}, columns, of(1, 2, 3, 4), Shape.of(3, WIDE));

    assertThat(a.indices()).hasDType(INT32);
    assertThat(wide.indices()).hasDType(INT64).isEqualTo(new long[] {7, 1L << 31, WIDE - 1});
    assertThat(wide.matmul(Nd.broadcastTo(of(2), Shape.of(WIDE)))).isEqualTo(of(4, 16, 0));
    assertThat(wide.matmul(Nd.broadcastTo(of(1).astype(INT8), Shape.of(WIDE, 1))).ravel())
        .isEqualTo(wide.sum(1));
    assertThat(wide.add(wide.get("::-1", ":")).get(":", new long[] {-1, 7}))
        .isEqualTo(new double[][] {{0, 2}, {10, 0}, {0, 2}});
    assertThat(wide.get(1, "-2:")).isEqualTo(new double[][] {{0, 5}});
    assertThat(a.matmul(wide).indices()).isEqualTo(wide.indices());
    assertThat(Sparse.hstack(wide, wide).indices().max().getLong()).isEqualTo(2 * WIDE - 1);
    assertThat(Sparse.kron(wide, a).multiply(Nd.broadcastTo(of(2), Shape.of(6, 3 * WIDE))).sum())
        .isEqualTo(120);
    assertThat(wide.diagonal(7)).isEqualTo(of(2, 0, 0));
  }

  @Test
  void theWidestShapeStillSorts() {
    long width = Long.MAX_VALUE / 3;
    long[] columns = {width - 1, 0, width - 1, 5};
    SparseArray widest =
        Sparse.fromCoo(new int[] {2, 2, 0, 2}, columns, of(1, 2, 3, 4), Shape.of(3, width));

    assertThat(widest.data()).isEqualTo(of(3, 2, 4, 1));
    assertThat(widest.indices()).isEqualTo(new long[] {width - 1, 0, 5, width - 1});
    assertThat(widest.indptr()).isEqualTo(new long[] {0, 1, 1, 4});
  }

  @Test
  void optionsChooseTheDTypeAndTheDevice() {
    Device jvm = Device.of("jvm");
    int[] zero = {0};
    Shape shape = Shape.of(1, 1);

    assertThat(Sparse.eye(2, 3, INT8, jvm)).hasDType(INT8).hasDevice(jvm).hasNnz(2);
    assertThat(Sparse.fromCoo(Nd.asarray(zero, jvm), zero, true, shape))
        .hasDType(BOOL)
        .hasDevice(jvm);
    assertThat(Sparse.fromCoo(zero, zero, of(1), shape, FLOAT32, jvm))
        .hasDType(FLOAT32)
        .hasDevice(jvm);
    assertThat(Sparse.diags(List.of(Nd.ones(1, FLOAT32), 2.5), new long[] {0, 1}, shape))
        .hasDType(FLOAT32);
    assertThat(Sparse.diags(List.of(2), new long[] {0}, shape, INT32)).hasDType(INT32);
    assertThat(Sparse.diags(List.of(), new long[0], shape)).hasNnz(0);
    assertThat(Sparse.eye(2, 2, Long.MIN_VALUE)).hasNnz(0);
    assertThat(a.withData(new int[] {4, 5, 6})).hasDType(INT32);
  }

  @Test
  void printingShowsTheFirstEntries() {
    assertThat(a)
        .hasToString(
            "sparse FLOAT64 (2, 3), 3 stored entries\n  (0, 0)  1.0\n  (0, 2)  2.0\n  (1, 1)  3.0");
    assertThat(Sparse.eye(0)).hasToString("sparse FLOAT64 (0, 0), 0 stored entries");
    assertThat(Sparse.eye(99, 99, -5, INT8).toString())
        .hasLineCount(12)
        .endsWith("(14, 9)  1\n  ...");
  }

  @Test
  void assertionsCompareElementsAndNameTheirPlaces() {
    SparseArray other = a.add(Sparse.eye(2, 3, -1).multiply(1e-9));

    assertThat(a.multiply(-0.0)).hasNnz(3).isEqualTo(a.subtract(a)).isNotEqualTo(a).isFinite();
    assertThat(other).hasShape(2, 3).isCloseTo(a, 0, 1e-8).isNotEqualTo(a.transpose());
    assertThatThrownBy(() -> assertThat(a).isCloseTo(other))
        .hasMessageContainingAll("sparse FLOAT64 (2, 3)", "[1, 0] is 0.0, expected 1e-09");
    assertThatThrownBy(() -> assertThat(a).isEqualTo(of(1))).hasMessageContaining("shape is (1,)");
    assertThatThrownBy(() -> assertThat(a).isNotEqualTo(a.toDense()))
        .hasMessageContaining("differ");
    assertThatThrownBy(() -> assertThat(a.multiply(Double.NaN)).isFinite())
        .hasMessageContaining("nan");
    assertThatThrownBy(
            () ->
                NdAssertions.assertSoftly(softly -> softly.assertThat(a).hasNnz(2).hasDType(INT8)))
        .hasMessageContainingAll("to store 2 entries", "to have dtype INT8");
  }

  private static Scope releaseAllButAList(Scope scope) {
    scope.releaseAllBut(List.of());
    return scope;
  }

  private static void refuses(Supplier<?> call, String message) {
    assertThatIllegalArgumentException().isThrownBy(call::get).withMessageContaining(message);
  }
}
