package org.ndcl;

import static org.ndcl.Adapter.parse;

import org.ndcl.core.ArrayOption;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Index;
import org.ndcl.core.Shape;
import org.ndcl.internal.lazy.ScopeState;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.AxisArguments;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.sparse.Csr;
import org.ndcl.internal.ops.sparse.SparseArithmetic;
import org.ndcl.internal.ops.sparse.SparseArranging;
import org.ndcl.internal.ops.sparse.SparseIndexing;
import org.ndcl.internal.ops.sparse.SparseProducts;
import org.ndcl.internal.tracking.Tracking;

/**
 * An immutable matrix on a {@link Device} that stores only some entries, as SciPy's {@code
 * csr_array} does. Each row's columns are sorted, with no duplicates. {@link Sparse} makes one.
 *
 * <pre>{@code
 * SparseArray a = Sparse.diags(List.of(-1, 2, -1), new long[] {-1, 0, 1}, Shape.of(100, 100));
 * NdArray y = a.matmul(Nd.ones(100));
 * }</pre>
 *
 * <p>Time and memory follow the entries and the rows, never rows times columns. Dtypes promote, and
 * mistakes throw, as for an {@link NdArray}. In a matrix product an entry that is not stored takes
 * no part, so it makes no NaN with an infinity. Memory is freed when the matrix is unreachable, or
 * sooner through {@link #release()} or a {@link Scope}. {@code equals} is identity.
 */
public final class SparseArray {
  private final Csr csr;

  SparseArray(Csr csr) {
    this.csr = csr;
    csr.tensors().forEach(ScopeState::adopt);
    Tracking.noteNew(csr.data());
  }

  /** {@return the numbers of rows and of columns} */
  public Shape shape() {
    return csr().shape();
  }

  /**
   * {@return the length of one axis}
   *
   * @param axis 0 for the rows, 1 for the columns
   */
  public long shape(int axis) {
    return shape().get(axis);
  }

  /** {@return the type of the values} */
  public DType dtype() {
    return csr().dtype();
  }

  /** {@return the device on which the matrix lives} */
  public Device device() {
    return new Device(csr.data().backend());
  }

  /** {@return the number of stored entries, zeros among them included} */
  public long nnz() {
    return csr().nnz();
  }

  /** {@return a read-only view of the stored values, row by row} */
  public NdArray data() {
    return readOnly(csr.data());
  }

  /**
   * {@return a read-only view of each stored value's column} It is {@code INT32}, or {@code INT64}
   * if a side or the number of entries is 2³¹ or more.
   */
  public NdArray indices() {
    return readOnly(csr.indices());
  }

  /**
   * {@return a read-only view of where each row starts among the entries, and then their number} It
   * has the dtype of {@link #indices()}.
   */
  public NdArray indptr() {
    return readOnly(csr.indptr());
  }

  /**
   * {@return a matrix with other values in the same places} It shares this one's indices.
   *
   * @param values a vector of any dtype with one value for each stored entry, which is copied
   */
  public SparseArray withData(Object values) {
    return new SparseArray(csr().withCopyOf(values));
  }

  /** {@return a new array with the stored values, and zeros elsewhere} */
  public NdArray toDense() {
    return new NdArray(SparseArranging.toDense(csr()));
  }

  /**
   * {@return the matrix on a device} It shares this one's memory if it is there already.
   *
   * @param device the device
   */
  public SparseArray toDevice(Device device) {
    return new SparseArray(csr().convert(parse("toDevice", new ArrayOption[] {device})));
  }

  /**
   * {@return the matrix with its values converted} Those that become zero stay stored.
   *
   * @param dtype the new type
   */
  public SparseArray astype(DType dtype) {
    return new SparseArray(csr().convert(parse("astype", new ArrayOption[] {dtype})));
  }

  /** {@return the transpose} It sorts the entries, so a loop should make it once. */
  public SparseArray transpose() {
    return new SparseArray(SparseArranging.transpose(csr()));
  }

  /** {@return the main diagonal, as a new dense vector} */
  public NdArray diagonal() {
    return diagonal(0);
  }

  /**
   * {@return a diagonal, as a new dense vector}
   *
   * @param k positive above the main diagonal, and negative below it
   */
  public NdArray diagonal(long k) {
    return new NdArray(SparseArranging.diagonal(csr(), k));
  }

  /**
   * {@return the dense sums along axes, in the dtype that {@link NdArray#sum} gives}
   *
   * @param axes 0 for a sum of each column, 1 for one of each row; none for the total
   */
  public NdArray sum(int... axes) {
    return sum(AxisArguments.orAll(axes));
  }

  /**
   * {@return the dense sums along axes}
   *
   * @param axes the axes, and whether to keep them
   */
  public NdArray sum(Axes axes) {
    return new NdArray(SparseArithmetic.sum(csr(), axes));
  }

  /**
   * {@return the matrix of some rows and some columns} Each index is a slice, such as {@code "1:"}
   * or an {@link Index}; an integer, which keeps its axis; a vector of integers; or a mask. The two
   * select independently, as with NumPy's {@code ix_}, and two vectors are not paired.
   *
   * @param rows the rows, in the order wanted
   * @param columns the columns, in the order wanted
   */
  public SparseArray get(Object rows, Object columns) {
    return new SparseArray(SparseIndexing.get(csr(), rows, columns));
  }

  /**
   * {@return the product with a dense vector or matrix}
   *
   * @param x has a row for each of this matrix's columns
   */
  public NdArray matmul(NdArray x) {
    return new NdArray(SparseProducts.matmul(csr(), x.tensor()));
  }

  /**
   * {@return the matrix product, which stores no zeros}
   *
   * @param other has a row for each of this matrix's columns
   */
  public SparseArray matmul(SparseArray other) {
    return new SparseArray(SparseProducts.matmul(csr(), other.csr()));
  }

  /**
   * {@return the sum, which stores no zeros}
   *
   * @param other a matrix of the same shape
   */
  public SparseArray add(SparseArray other) {
    return new SparseArray(SparseArithmetic.combine(Arithmetic.ADD, csr(), other.csr()));
  }

  /**
   * {@return the difference, which stores no zeros}
   *
   * @param other a matrix of the same shape
   */
  public SparseArray subtract(SparseArray other) {
    return new SparseArray(SparseArithmetic.combine(Arithmetic.SUBTRACT, csr(), other.csr()));
  }

  /**
   * {@return the element-wise product} A number or an array scales the stored entries, and no
   * others. The product of two sparse arrays stores no zeros.
   *
   * @param factor a number, an array that broadcasts to this shape, or a sparse array of this shape
   */
  public SparseArray multiply(Object factor) {
    return new SparseArray(
        factor instanceof SparseArray other
            ? SparseArithmetic.combine(Arithmetic.MULTIPLY, csr(), other.csr())
            : SparseArithmetic.scale(csr(), factor));
  }

  /**
   * Releases this matrix now. Views from {@link #data()} and matrices that share its memory stay
   * valid. Releasing twice has no effect.
   */
  public void release() {
    csr.close();
  }

  /** {@return the dtype, the shape, the number of entries, and the first ten of them} */
  @Override
  public String toString() {
    return csr.toString();
  }

  Csr csr() {
    csr.data().requireLive();
    return csr;
  }

  private static NdArray readOnly(Tensor vector) {
    return new NdArray(vector.readOnlyView(vector.layout()));
  }
}
