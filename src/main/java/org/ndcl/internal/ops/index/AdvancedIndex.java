package org.ndcl.internal.ops.index;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.layout.Slicing;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Temporaries;

/**
 * An index that contains integer arrays or masks: NumPy's advanced indexing. It selects one slice
 * at each of several starts, which are offsets in elements. The arrays' values are already captured
 * and checked to be in range.
 */
final class AdvancedIndex implements AutoCloseable {
  private final Layout view;
  private final long indexedAxes;
  private final int place;

  /** The starts; or, if the index's only array is a mask, that mask, not yet counted. */
  private final Tensor startsOrMask;

  private AdvancedIndex(Layout view, long indexedAxes, int place, Tensor startsOrMask) {
    this.view = view;
    this.indexedAxes = indexedAxes;
    this.place = place;
    this.startsOrMask = startsOrMask;
  }

  static boolean hasArrays(@Nullable Object[] indices) {
    if (isNestedArray(indices)) {
      return true;
    }
    for (Object index : indices) {
      if (isArray(index)) {
        return true;
      }
    }
    return false;
  }

  /** Resolves an index. With {@code isForLater}, later writes to a mask do not change it. */
  static AdvancedIndex of(String function, Tensor x, Object[] indices, boolean isForLater) {
    try (Temporaries temporaries = new Temporaries()) {
      List<Tensor> arrays = new ArrayList<>();
      Object[] terms = terms(indices);
      for (int i = 0; i < terms.length; i++) {
        if (isArray(terms[i])) {
          Tensor array = IndexArrays.integersOrMask(function, x, terms[i], temporaries);
          arrays.add(array);
          terms[i] = new Slicing.ArrayTerm(array.dtype() == DType.BOOL ? array.ndim() : 1);
        }
      }
      Slicing.Remainder remainder = Slicing.applyAround(function, x.layout(), terms);
      Layout view = remainder.view();
      long indexedAxes = 0;
      Tensor startsOrMask = null;
      for (int i = 0; i < arrays.size(); i++) {
        Slicing.ArrayAxes arrayAxes = remainder.arrayAxes().get(i);
        Tensor array = arrays.get(i);
        Tensor part;
        long axes = 1L << arrayAxes.viewAxis();
        if (array.dtype() == DType.BOOL) {
          Tensor mask = array.ndim() == 0 ? temporaries.reshape(array, 1) : array;
          axes = AxisLists.range(arrayAxes.viewAxis(), arrayAxes.viewAxis() + mask.ndim());
          requireFit(function, mask, only(view, axes), x.shape(), arrayAxes.sourceAxis());
          if (mask.size() == 0) {
            part = temporaries.allocate(mask, DType.INT64, Shape.of(0));
          } else if (arrays.size() > 1) {
            part = Nonzero.distances(mask, only(view, axes), temporaries);
          } else {
            part = isForLater ? temporaries.derive(function, DType.BOOL, in -> in[0], mask) : mask;
          }
        } else {
          IndexArrays.requireInRange(function, array, x.shape(), arrayAxes.sourceAxis());
          part = IndexArrays.distances(function, array, view, arrayAxes.viewAxis(), temporaries);
        }
        indexedAxes |= axes;
        startsOrMask =
            startsOrMask == null
                ? part
                : temporaries.derive(
                    function, DType.INT64, in -> in[0].plus(in[1]), startsOrMask, part);
      }
      return new AdvancedIndex(
          view,
          indexedAxes,
          remainder.place(),
          Temporaries.keep(Objects.requireNonNull(startsOrMask)));
    }
  }

  /** The only tensor reference that this index holds. */
  Tensor startsOrMask() {
    return startsOrMask;
  }

  boolean isOneMask() {
    return startsOrMask.dtype() == DType.BOOL;
  }

  /** What the integers and slices leave of the array. */
  Layout view() {
    return view;
  }

  /** The axes of the view that the arrays index, as a bit set. */
  long indexedAxes() {
    return indexedAxes;
  }

  /** The layout of one selected slice, at a start of 0. */
  Layout slice() {
    return Rearranging.drop(view, indexedAxes);
  }

  /** How many of the slice's axes come before those of the starts. */
  int place() {
    return place;
  }

  /** The offset of each selected slice from {@link #slice}. */
  Tensor starts(Temporaries owner) {
    return isOneMask()
        ? Nonzero.distances(startsOrMask, only(view, indexedAxes), owner)
        : startsOrMask;
  }

  /** The least distance that two different starts can have. */
  long finestStep() {
    long finest = Long.MAX_VALUE;
    for (int axis = 0; axis < view.ndim(); axis++) {
      if (AxisLists.contains(indexedAxes, axis) && view.shape().get(axis) > 1) {
        finest = Math.min(finest, Math.abs(view.stride(axis)));
      }
    }
    return finest;
  }

  @Override
  public void close() {
    startsOrMask.close();
  }

  /**
   * The index's terms. A list of arrays is a tuple of indices, as the result of {@code nonzero} is
   * in Python. A list of scalars or 0-d arrays is one vector.
   */
  private static Object[] terms(Object[] indices) {
    if (isNestedArray(indices)) {
      return new Object[] {indices};
    }
    List<Object> terms = new ArrayList<>();
    for (Object index : indices) {
      if (index instanceof List<?> list
          && !list.isEmpty()
          && list.stream().allMatch(AdvancedIndex::isArrayWithAxes)) {
        terms.addAll(list);
      } else {
        terms.add(index);
      }
    }
    return terms.toArray();
  }

  private static boolean isArrayWithAxes(Object candidate) {
    return ArrayAccess.get().isArray(candidate) && ArrayAccess.get().tensorOf(candidate).ndim() > 0;
  }

  /** Java passes a lone {@code int[][]} as the variable arguments themselves. */
  private static boolean isNestedArray(@Nullable Object[] indices) {
    return indices.getClass().getComponentType().isArray();
  }

  private static boolean isArray(@Nullable Object index) {
    return index != null
        && (ArrayAccess.get().isArray(index)
            || index instanceof List
            || index.getClass().isArray());
  }

  private static Layout only(Layout layout, long axisSet) {
    return Rearranging.drop(layout, AxisLists.range(0, layout.ndim()) & ~axisSet);
  }

  /** As the Array API standard says, each axis of a mask has the array's length, or 0. */
  private static void requireFit(
      String function, Tensor mask, Layout masked, Shape whole, int axis) {
    boolean fits = true;
    for (int i = 0; i < mask.ndim(); i++) {
      fits &= mask.shape().get(i) == masked.shape().get(i) || mask.shape().get(i) == 0;
    }
    if (!fits) {
      throw new IndexOutOfBoundsException(
          function
              + ": a mask of shape "
              + mask.shape()
              + " does not match shape "
              + whole
              + " from axis "
              + axis
              + " on");
    }
  }
}
