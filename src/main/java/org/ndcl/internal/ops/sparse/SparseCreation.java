package org.ndcl.internal.ops.sparse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.JavaScalars;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.create.Creation;
import org.ndcl.internal.ops.elementwise.Comparisons;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.host.JavaData;
import org.ndcl.internal.ops.index.IndexArrays;
import org.ndcl.internal.ops.sort.Searching;
import org.ndcl.internal.tracking.Tracking;

/** Makes sparse matrices from a caller's data, which it checks and copies. */
public final class SparseCreation {
  private SparseCreation() {}

  public static Csr fromCoo(
      Object rowData, Object columnData, Object valueData, Shape shape, Options options) {
    try (EntryLists lists = open(shape, options)) {
      preferDeviceOf(Arrays.asList(valueData, rowData, columnData), options);
      Tensor values = tensorOf(valueData, options, lists);
      Tensor rows = integers("the rows", rowData, values.backend(), lists);
      Tensor columns = integers("the columns", columnData, values.backend(), lists);
      if (values.ndim() == 0) {
        values = lists.own(Views.broadcastTo(values, rows.shape()));
      }
      if (!columns.shape().equals(rows.shape()) || !values.shape().equals(rows.shape())) {
        throw options.error(
            "the rows, columns and values have shapes %s, %s and %s; give vectors of one length"
                .formatted(rows.shape(), columns.shape(), values.shape()));
      }
      return new Entries(
              shape, checked(rows, shape, 0, lists), checked(columns, shape, 1, lists), values)
          .summed(lists);
    }
  }

  /** {@code indptr} bounds the entries of each row if the axis is 0, and of each column if 1. */
  public static Csr fromCompressed(
      int axis,
      Object valueData,
      Object indexData,
      Object boundData,
      Shape shape,
      Options options) {
    try (EntryLists lists = open(shape, options)) {
      preferDeviceOf(Arrays.asList(valueData, indexData, boundData), options);
      Tensor values = tensorOf(valueData, options, lists);
      Tensor indices = integers("indices", indexData, values.backend(), lists);
      Tensor given = integers("indptr", boundData, values.backend(), lists);
      if (!values.shape().equals(indices.shape()) || given.size() - 1 != shape.get(axis)) {
        throw options.error(
            ("data, indices and indptr have shapes %s, %s and %s; the first two must be equal, and"
                    + " indptr must be one longer than axis %s of shape %s")
                .formatted(values.shape(), indices.shape(), given.shape(), axis, shape));
      }
      Tensor indptr = lists.own(Copying.dense(given, DType.INT64));
      requireBounds(indptr, values.size(), lists);
      Tensor minor = checked(indices, shape, 1 - axis, lists);
      Tensor major = lists.segmentsOf(indptr, values.size());
      return new Entries(shape, axis == 0 ? major : minor, axis == 0 ? minor : major, values)
          .summed(lists);
    }
  }

  public static Csr fromDense(Tensor given, Options options) {
    // The zeros have a gradient too, which no sparse matrix could pass on.
    Tracking.refuse(given);
    try (EntryLists lists = open(given.shape(), options)) {
      Tensor flat = lists.owner.reshape(lists.converted(given, options), given.size());
      Tensor places = lists.nonzero(flat);
      long width = given.shape().get(1);
      Tensor rows = lists.compute(DType.INT64, in -> in[0].over(in[1]), places, width);
      Tensor columns = lists.affine(rows, -width, places);
      return new Entries(given.shape(), rows, columns, lists.take(flat, places)).inOrder(lists);
    }
  }

  public static Csr eye(Shape shape, long k, Options options) {
    try (EntryLists lists = open(shape, options)) {
      Tensor ones = lists.own(Creation.constant(Shape.of(diagonalLength(shape, k)), 1, options));
      return diagonal(shape, k, ones, lists).inOrder(lists);
    }
  }

  public static Csr diags(List<?> diagonals, long[] offsets, Shape shape, Options options) {
    if (diagonals.size() != offsets.length
        || Arrays.stream(offsets).distinct().count() != offsets.length) {
      throw options.error(
          "there are %s diagonals and the offsets %s; give each diagonal an offset of its own"
              .formatted(diagonals.size(), Arrays.toString(offsets)));
    }
    try (EntryLists lists = open(shape, options)) {
      preferDeviceOf(diagonals, options);
      // The dtype may choose the device, so Java data is first read on the host.
      Options onJvm = new Options(options.function()).add(JvmBackend.INSTANCE);
      List<@Nullable Tensor> arrays = new ArrayList<>();
      for (Object given : diagonals) {
        Tensor array = tensorOrNull(given);
        boolean isJavaData = array == null && JavaScalars.typeOf(given) == null;
        arrays.add(isJavaData ? tensorOf(given, onJvm, lists) : array);
      }
      DType dtype = options.dtype(typeOfDiagonals(diagonals, arrays));
      Options like = new Options(options.function()).add(dtype).add(options.deviceOrDefault(dtype));
      // In the order of their offsets, the diagonals give each row rising columns.
      Map<Long, Entries> parts = new TreeMap<>();
      Tensor none = lists.own(Creation.empty(Shape.of(0), like));
      parts.put(Long.MIN_VALUE, diagonal(shape, 0, none, lists));
      for (int i = 0; i < offsets.length; i++) {
        Tensor array = arrays.get(i);
        Tensor given =
            array != null
                ? lists.converted(array, like)
                : lists.own(Creation.full(Shape.of(), diagonals.get(i), like));
        Tensor values = fitted(given, shape, offsets[i], lists);
        parts.put(offsets[i], diagonal(shape, offsets[i], values, lists));
      }
      Entries all = Entries.join(shape, List.copyOf(parts.values()), lists);
      return SparseArithmetic.withoutZeros(lists.own(all.groupedByRows(lists)), lists);
    }
  }

  /** The number of elements of a diagonal, which is 0 for one outside the shape. */
  static long diagonalLength(Shape shape, long k) {
    long length =
        k >= 0
            ? Math.min(shape.get(0), shape.get(1) - k)
            : Math.min(shape.get(0) + k, shape.get(1));
    return Math.max(length, 0);
  }

  private static Entries diagonal(Shape shape, long k, Tensor values, EntryLists lists) {
    Tensor steps = lists.owner.counting(values, values.size());
    return new Entries(
        shape,
        lists.affine(steps, 1, Math.max(-k, 0)),
        lists.affine(steps, 1, Math.max(k, 0)),
        values);
  }

  /** As in SciPy, one value is repeated, and what a vector has beyond the diagonal is left out. */
  private static Tensor fitted(Tensor given, Shape shape, long k, EntryLists lists) {
    if (k < -shape.get(0) || k > shape.get(1)) {
      throw new IllegalArgumentException(
          "%s: the offset %s is outside shape %s".formatted(lists.function, k, shape));
    }
    long length = diagonalLength(shape, k);
    if (given.ndim() > 1 || (given.size() != 1 && given.size() < length)) {
      throw new IllegalArgumentException(
          "%s: the diagonal at offset %s of shape %s needs one value or a vector of %s, not shape %s"
              .formatted(lists.function, k, shape, length, given.shape()));
    }
    return given.size() == 1
        ? lists.own(Views.broadcastTo(given, Shape.of(length)))
        : lists.owner.slice(given, 0, 0, length);
  }

  /** Scalars bring only their kind, and integers become FLOAT64, as in SciPy. */
  private static DType typeOfDiagonals(List<?> diagonals, List<@Nullable Tensor> arrays) {
    List<DType> types = arrays.stream().filter(Objects::nonNull).map(Tensor::dtype).toList();
    DType dtype = types.isEmpty() ? DType.FLOAT64 : Promotion.promote(types);
    for (Object given : diagonals) {
      DType ofScalar = JavaScalars.typeOf(given);
      dtype = ofScalar == null ? dtype : Promotion.withScalar(dtype, ofScalar);
    }
    return Kind.isFloating(dtype) ? dtype : DType.FLOAT64;
  }

  private static EntryLists open(Shape shape, Options options) {
    options.allow(Options.Key.DTYPE, Options.Key.DEVICE);
    if (shape.ndim() != 2) {
      throw options.error("a sparse array has two axes, not shape " + shape);
    }
    return new EntryLists(options.function());
  }

  /** Unless the options name a device, the arrays among the arguments choose it. */
  private static void preferDeviceOf(List<?> arguments, Options options) {
    Tensor first = null;
    for (Object argument : arguments) {
      Tensor array = tensorOrNull(argument);
      if (array != null && !options.has(Options.Key.DEVICE)) {
        first = first == null ? array : first;
        Devices.requireSame(options.function(), first, array);
        options.preferring(first.backend());
      }
    }
  }

  private static @Nullable Tensor tensorOrNull(@Nullable Object data) {
    return data instanceof Tensor tensor ? tensor : ArrayAccess.get().tensorIfArray(data);
  }

  private static Tensor tensorOf(Object data, Options options, EntryLists lists) {
    Tensor array = tensorOrNull(data);
    return array != null
        ? lists.converted(array, options)
        : lists.own(JavaData.load(data, null, options));
  }

  private static Tensor integers(String role, Object data, Backend device, EntryLists lists) {
    Tensor vector = tensorOf(data, new Options(lists.function).add(device), lists);
    Searching.requireVector(lists.function, role, vector);
    if (!Kind.isInteger(vector.dtype()) && vector.size() > 0) {
      throw new IllegalArgumentException(
          "%s: %s must be integers, not %s; convert with astype(INT64)"
              .formatted(lists.function, role, vector.dtype()));
    }
    return vector;
  }

  /**
   * Checks indices of one axis. The result is clamped too, so that not even a write that races with
   * the check can make a kernel leave its memory.
   */
  private static Tensor checked(Tensor indices, Shape shape, int axis, EntryLists lists) {
    if (indices.size() > 0) {
      IndexArrays.Range range = IndexArrays.rangeOf(lists.function, indices);
      if (range.lowest() < 0 || range.highest() >= shape.get(axis)) {
        throw new IndexOutOfBoundsException(
            "%s: %s %s is outside shape %s; indices count from 0"
                .formatted(
                    lists.function,
                    axis == 0 ? "row" : "column",
                    range.lowest() < 0 ? range.lowest() : range.highest(),
                    shape));
      }
    }
    return lists.compute(
        DType.UINT64, in -> in[0].apply(Op.MINIMUM, in[1]), indices, shape.get(axis) - 1);
  }

  private static void requireBounds(Tensor indptr, long entries, EntryLists lists) {
    long first = ElementReads.getLong(indptr, 0);
    long last = ElementReads.getLong(indptr, -1);
    if (first != 0 || last != entries) {
      throw new IllegalArgumentException(
          "%s: indptr runs from %s to %s, and must run from 0 to the number of entries, %s"
              .formatted(lists.function, first, last, entries));
    }
    Tensor falls =
        lists.nonzero(
            lists.apply(Comparisons.LESS, lists.withoutFirst(indptr), lists.withoutLast(indptr)));
    if (falls.size() > 0) {
      long place = ElementReads.getLong(falls, 0);
      throw new IllegalArgumentException(
          "%s: indptr falls from %s to %s after element %s, and must never fall"
              .formatted(
                  lists.function,
                  ElementReads.getLong(indptr, place),
                  ElementReads.getLong(indptr, place + 1),
                  place));
    }
  }
}
