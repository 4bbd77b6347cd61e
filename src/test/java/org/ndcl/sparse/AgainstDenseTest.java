package org.ndcl.sparse;

import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.INT8;
import static org.ndcl.sparse.Matrices.assertHolds;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Sparse;
import org.ndcl.SparseArray;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;

/** Each function on random matrices, beside the same function of their dense forms. */
@Tag("full-opencl")
class AgainstDenseTest {
  private static final int[][] SIDES = {{0, 0}, {0, 3}, {4, 0}, {1, 1}, {1, 9}, {8, 1}, {23, 17}};

  private final Random random = new Random(1);

  @ParameterizedTest
  @Tag("host")
  @EnumSource
  void everyDTypeAgrees(DType dtype) {
    check(dtype, dtype, 11, 13, 0.3);
  }

  @Test
  void everyShapeAgreesWhetherEmptyOrFull() {
    for (int[] sides : SIDES) {
      for (double share : new double[] {0, 0.2, 1}) {
        check(FLOAT32, FLOAT32, sides[0], sides[1], share);
      }
    }
  }

  @ParameterizedTest
  @Tag("host")
  @CsvSource({"INT8, UINT8", "INT32, FLOAT32", "FLOAT32, COMPLEX64", "BOOL, FLOAT16"})
  void dtypesPromote(DType one, DType other) {
    check(one, other, 9, 7, 0.4);
  }

  @Test
  @Tag("large")
  void largeMatricesAgree() {
    check(FLOAT32, FLOAT32, 30, 1500, 0.9);
  }

  @Test
  void aProductTakesAnyView() {
    NdArray dense = Matrices.dense(random, FLOAT32, 0.4, 6, 5);
    SparseArray a = Sparse.fromDense(dense.transpose().copy().transpose());
    NdArray wide = Matrices.dense(random, FLOAT32, 1, 12, 12);
    for (NdArray x :
        List.of(
            wide.get("1:11:2, 3"),
            wide.get("9:4:-1, 2:9"),
            wide.get("2:7, ::-3"),
            wide.transpose().get("3:8"),
            wide.get("4, :5").add(1),
            Nd.broadcastTo(wide.get(2).astype(INT8), Shape.of(5, 12)),
            Nd.broadcastTo(wide.get(":5, :1"), Shape.of(5, 6)),
            wide.get(":5, :0"))) {
      assertThat(a.matmul(x)).isCloseTo(dense.matmul(x), 0, 0);
      assertThat(Sparse.matmul(x.transpose(), a.transpose()))
          .isCloseTo(dense.matmul(x).transpose(), 0, 0);
    }
  }

  @Test
  void duplicatesAddUpInAnyOrder() {
    int[] rows = random.ints(3000, 0, 4).toArray();
    int[] columns = random.ints(3000, 0, 90).map(column -> column * (column % 2)).toArray();
    NdArray values = Matrices.dense(random, FLOAT32, 1, 6000).get("::-2");
    NdArray sums = Nd.zeros(Shape.of(5, 90), FLOAT32);
    sums.at(rows, columns).add(values);

    assertHolds(Sparse.fromCoo(rows, columns, values, sums.shape()), sums);
  }

  @Test
  @Tag("large")
  void aProductWithManyTermsIsTakenInBands() {
    NdArray dense = Matrices.dense(random, FLOAT32, 0.95, 150, 150);
    SparseArray a = Sparse.fromDense(dense);

    assertHolds(a.matmul(a), dense.matmul(dense));
  }

  private void check(DType type, DType otherType, int m, int n, double share) {
    NdArray x = Matrices.dense(random, type, share, m, n);
    NdArray y = Matrices.dense(random, otherType, share, m, n);
    SparseArray a = Sparse.fromDense(x);
    SparseArray b = Sparse.fromDense(y);
    assertHolds(a, x);
    assertThat(a.nnz()).isEqualTo(Nd.countNonzero(x).getLong());
    assertHolds(a.astype(otherType), x.astype(otherType));
    assertHolds(a.add(b), x.add(y));
    assertHolds(a.add(a), x.add(x));
    if (type != BOOL) {
      assertHolds(a.subtract(b), x.subtract(y));
    }
    assertHolds(a.multiply(b), x.multiply(y));
    for (Object factor : List.of(2, y, y.sum(0), y.sum(Axes.of(1).keepdims()), y.sum())) {
      assertHolds(a.multiply(factor), x.multiply(factor));
    }
    for (Axes axes : List.of(Axes.ALL, Axes.of(0), Axes.of(-1).keepdims(), Axes.of())) {
      assertSame(a.sum(axes), x.sum(axes));
    }
    checkArranging(a, b, x, y);
    checkProducts(a, x, otherType);
  }

  private void checkArranging(SparseArray a, SparseArray b, NdArray x, NdArray y) {
    assertHolds(a.transpose(), x.transpose());
    assertHolds(Sparse.vstack(a, b, a), Nd.concat(List.of(x, y, x), 0));
    assertHolds(Sparse.hstack(a, b, a), Nd.concat(List.of(x, y, x), 1));
    for (int k : new int[] {0, 2, -3, 5000}) {
      assertSame(a.diagonal(k), Nd.diagonal(x, k));
    }
    for (String slice : List.of(":", "1:-1", "::-1", "2::3", "-2::-4", "5:2")) {
      assertHolds(a.get(slice, slice), x.get(slice, slice));
    }
    if (x.size() > 0) {
      long[] rows = random.longs(9, -a.shape(0), a.shape(0)).toArray();
      long[] columns = random.longs(12, -a.shape(1), a.shape(1)).toArray();
      NdArray mask = y.get(0).astype(BOOL);
      assertHolds(a.get(rows, columns), x.get(rows, ":").get(":", columns));
      assertHolds(a.get(-1, mask), x.get("-1:", mask));
      assertHolds(a.get(new int[0], 0), x.get(":0, :1"));
    }
    NdArray corner = y.get(":2, :3");
    NdArray blocks = x.get(":, None, :, None").multiply(corner.get("None, :, None, :"));
    assertHolds(
        Sparse.kron(a, Sparse.fromDense(corner)),
        blocks.reshape(x.shape(0) * corner.shape(0), x.shape(1) * corner.shape(1)));
  }

  private void checkProducts(SparseArray a, NdArray x, DType otherType) {
    NdArray right = Matrices.dense(random, otherType, 0.5, x.shape(1), 5);
    NdArray left = Matrices.dense(random, otherType, 0.5, 3, x.shape(0));
    assertSame(a.matmul(right), x.matmul(right));
    assertSame(a.matmul(right.get(":, 1")), x.matmul(right.get(":, 1")));
    assertSame(Sparse.matmul(left, a), left.matmul(x));
    assertSame(Sparse.matmul(left.get(1), a), left.get(1).matmul(x));
    assertHolds(a.matmul(Sparse.fromDense(right)), x.matmul(right));
  }

  private static void assertSame(NdArray actual, NdArray expected) {
    assertThat(actual).hasDType(expected.dtype()).isCloseTo(expected, 0, 0);
  }
}
