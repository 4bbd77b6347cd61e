package org.ndcl.internal.ops.sparse;

import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.host.Printing;
import org.ndcl.internal.ops.index.IndexArrays;

/**
 * A sparse matrix inside the library, in compressed sparse row form. Row {@code r} has the entries
 * from {@code indptr[r]} up to {@code indptr[r + 1]}, and their {@code indices} rise.
 *
 * <p>It holds one reference to each vector. They are in memory, contiguous from the start of their
 * storage, and never written, so matrices may share them, and kernels may trust the indices.
 */
public record Csr(Shape shape, Tensor indptr, Tensor indices, Tensor data)
    implements AutoCloseable {
  private static final int PRINTED_ENTRIES = 10;

  /**
   * A matrix with references of its own to valid vectors that nobody will write. They may be
   * pending, and the indices may have any integer type.
   */
  static Csr of(Shape shape, Tensor indptr, Tensor indices, Tensor data) {
    long largest = Math.max(Math.max(shape.get(0), shape.get(1)), data.size());
    DType indexType = largest <= Integer.MAX_VALUE ? DType.INT32 : DType.INT64;
    try (Temporaries temporaries = new Temporaries()) {
      Tensor bounds = stored(indptr, indexType, temporaries);
      Tensor columns = stored(indices, indexType, temporaries);
      Tensor values = stored(data, data.dtype(), temporaries);
      return new Csr(
          shape, Temporaries.keep(bounds), Temporaries.keep(columns), Temporaries.keep(values));
    }
  }

  /** The matrix of a public sparse array, for code outside {@code org.ndcl}. */
  public static Csr unwrap(Object sparseArray) {
    return (Csr) ArrayAccess.get().matrixOf(sparseArray);
  }

  /** A vector in memory, contiguous from the start of its storage: itself, or else a copy. */
  static Tensor stored(Tensor vector, DType dtype, Temporaries owner) {
    Layout layout = vector.layout();
    return vector.dtype() == dtype && layout.offset() == 0 && layout.isContiguous(Order.C)
        ? Planner.materialize(vector)
        : owner.own(Copying.dense(vector, dtype));
  }

  public long rows() {
    return shape.get(0);
  }

  public long columns() {
    return shape.get(1);
  }

  public long nnz() {
    return data.size();
  }

  public DType dtype() {
    return data.dtype();
  }

  public List<Tensor> tensors() {
    return List.of(indptr, indices, data);
  }

  /** Makes this matrix a temporary, and returns it. */
  public Csr ownedBy(Temporaries owner) {
    tensors().forEach(owner::own);
    return this;
  }

  /** The same places with other values, which nobody will write. */
  public Csr with(Tensor values) {
    return of(shape, indptr, indices, values);
  }

  /** The same places with a copy of other values. */
  public Csr withCopyOf(Object given) {
    String function = "withData";
    try (Temporaries temporaries = new Temporaries()) {
      Tensor values = IndexArrays.onDeviceOf(function, data, given, temporaries);
      if (!values.shape().equals(data.shape())) {
        throw new IllegalArgumentException(
            "%s: the values have shape %s; give one for each stored entry, in shape %s"
                .formatted(function, values.shape(), data.shape()));
      }
      return with(temporaries.own(Copying.dense(values, values.dtype())));
    }
  }

  /** This matrix with the dtype and on the device that the options name. */
  public Csr convert(Options options) {
    options.allow(Options.Key.DTYPE, Options.Key.DEVICE);
    try (EntryLists lists = new EntryLists(options.function())) {
      Tensor values = lists.converted(data, options);
      Options device = new Options(options.function()).add(values.backend());
      return of(shape, lists.converted(indptr, device), lists.converted(indices, device), values);
    }
  }

  /** The dtype, shape and count, and a line for each of the first entries. It runs no kernel. */
  @Override
  public String toString() {
    if (data.isReleased()) {
      return "<released sparse " + dtype() + " " + shape + ">";
    }
    StringBuilder text = new StringBuilder("sparse " + dtype() + " " + shape + ", " + nnz());
    text.append(nnz() == 1 ? " stored entry" : " stored entries");
    try (Temporaries temporaries = new Temporaries()) {
      for (long entry = 0; entry < Math.min(nnz(), PRINTED_ENTRIES); entry++) {
        text.append("\n  (" + rowOf(entry) + ", " + ElementReads.getLong(indices, entry) + ")  ");
        text.append(Printing.format(temporaries.element(data, entry)));
      }
    }
    return text.append(nnz() > PRINTED_ENTRIES ? "\n  ..." : "").toString();
  }

  /** The row of one entry, by a search on the host. */
  public long rowOf(long entry) {
    long low = 0;
    for (long high = rows() - 1; low < high; ) {
      long middle = (low + high) >>> 1;
      if (ElementReads.getLong(indptr, middle + 1) <= entry) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  @Override
  public void close() {
    data.close();
    indices.close();
    indptr.close();
  }
}
