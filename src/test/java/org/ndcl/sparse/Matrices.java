package org.ndcl.sparse;

import static org.ndcl.core.DType.COMPLEX128;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT64;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Sparse;
import org.ndcl.SparseArray;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.DTypeKind;
import org.ndcl.core.Shape;
import org.ndcl.support.Noise;

/** Inputs for the tests of sparse arrays. They are made on {@code jvm}, and so build no kernel. */
final class Matrices {
  private Matrices() {}

  /** Small whole numbers, of which about this share are not zero, so that all sums are exact. */
  static NdArray dense(Random random, DType dtype, double share, long... lengths) {
    Shape shape = Shape.of(lengths);
    Complex[] values = new Complex[(int) shape.size()];
    int lowest = Nd.isdtype(dtype, DTypeKind.UNSIGNED_INTEGER) ? 0 : -3;
    Arrays.setAll(
        values,
        i ->
            random.nextDouble() < share
                ? Complex.of(random.nextInt(lowest, 4), random.nextInt(-1, 2))
                : Complex.of(0, 0));
    NdArray onJvm = Nd.asarray(values, COMPLEX128, Device.of("jvm")).reshape(lengths);
    return onJvm.astype(dtype).eval().toDevice(Device.defaultDevice());
  }

  /** Rows of the given lengths, with values that round. */
  static SparseArray withRowLengths(DType dtype, long columns, int... lengths) {
    Random random = new Random(lengths.length);
    long[] indptr = new long[lengths.length + 1];
    LongStream.Builder indices = LongStream.builder();
    for (int row = 0; row < lengths.length; row++) {
      indptr[row + 1] = indptr[row] + lengths[row];
      random.longs(0, columns).distinct().limit(lengths[row]).forEach(indices);
    }
    return onJvm(
        () -> {
          NdArray data = noise(dtype, indptr[lengths.length]);
          return Sparse.fromCsr(
              data, indices.build().toArray(), indptr, Shape.of(lengths.length, columns));
        });
  }

  /** As {@link Noise}, but integers are not all zero. */
  static NdArray noise(DType dtype, long... lengths) {
    return dtype == INT64
        ? Noise.of(FLOAT64, lengths).multiply(1e12).astype(dtype)
        : Noise.of(dtype, lengths);
  }

  /** The five-point Laplacian of a square grid, whose eigenvalues come in pairs. */
  static SparseArray laplacian(int side) {
    return onJvm(
        () ->
            Sparse.kron(line(side), Sparse.eye(side))
                .add(Sparse.kron(Sparse.eye(side), line(side))));
  }

  static SparseArray line(int length) {
    return Sparse.diags(List.of(-1, 2, -1), new long[] {-1, 0, 1}, Shape.of(length, length));
  }

  static SparseArray diagonal(double... values) {
    return Sparse.diags(List.of(values), new long[] {0}, Shape.of(values.length, values.length));
  }

  static NdArray of(double... values) {
    return Nd.asarray(values);
  }

  /** Checks the values, the dtype, and that each row's columns rise. */
  static void assertHolds(SparseArray actual, NdArray expected) {
    assertThat(actual.toDense()).hasDType(expected.dtype()).isCloseTo(expected, 0, 0);
    long[] indptr = actual.indptr().toLongArray();
    long[] indices = actual.indices().toLongArray();
    assertThat(indptr).hasSize((int) actual.shape(0) + 1).startsWith(0).endsWith(actual.nnz());
    for (int row = 0; row + 1 < indptr.length; row++) {
      long[] columns = Arrays.copyOfRange(indices, (int) indptr[row], (int) indptr[row + 1]);
      assertThat(columns).isEqualTo(Arrays.stream(columns).sorted().distinct().toArray());
    }
  }

  static SparseArray onJvm(Supplier<SparseArray> maker) {
    SparseArray made;
    try (Device.Use use = Device.of("jvm").use()) {
      made = maker.get();
    }
    return made.toDevice(Device.defaultDevice());
  }
}
