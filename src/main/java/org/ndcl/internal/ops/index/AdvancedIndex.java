package org.ndcl.internal.ops.index;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.jvm.index.Indices;
import org.ndcl.internal.jvm.index.IntegerIndices;
import org.ndcl.internal.jvm.index.SummedIndices;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Slicing;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.HostCall;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;

/**
 * An index that contains integer arrays or masks: NumPy's advanced indexing. It borrows the arrays
 * for one call. Their shapes are checked, and their values not yet.
 */
final class AdvancedIndex {
  /**
   * One array of an index.
   *
   * @param axes the axes that it indexes, of which an array of integers has one
   * @param sourceAxis the number of the first of those in the whole array
   */
  private record Term(Tensor array, Layout axes, int sourceAxis) {
    boolean isMask() {
      return array.dtype() == DType.BOOL;
    }
  }

  private final String function;
  private final Tensor x;
  private final SelectedSlices slices;
  private final Term[] terms;
  private final Temporaries owner;

  private AdvancedIndex(
      String function, Tensor x, SelectedSlices slices, Term[] terms, Temporaries owner) {
    this.function = function;
    this.x = x;
    this.slices = slices;
    this.terms = terms;
    this.owner = owner;
  }

  static boolean hasArrays(@Nullable Object[] indices) {
    for (Object index : indices) {
      if (isArray(index)) {
        return true;
      }
    }
    return isNestedArray(indices);
  }

  static AdvancedIndex of(String function, Tensor x, Object[] indices, Temporaries owner) {
    Object[] given = flattened(indices);
    Tensor[] arrays = new Tensor[given.length];
    int count = 0;
    int axes = 0;
    boolean onlyTakesAxes = true;
    for (int i = 0; i < given.length; i++) {
      if (isArray(given[i])) {
        arrays[i] = IndexArrays.integersOrMask(function, x, given[i], owner);
        axes += axesOf(arrays[i]);
        count++;
      }
      onlyTakesAxes &= arrays[i] != null && axesOf(arrays[i]) > 0;
    }
    Slicing.Remainder remainder =
        onlyTakesAxes && axes <= x.ndim() ? null : sliceAround(function, x, given, arrays);
    Layout view = remainder == null ? x.layout() : remainder.view();
    Term[] terms = new Term[count];
    long indexedAxes = 0;
    for (int i = 0, term = 0, next = 0; term < count; i++) {
      if (arrays[i] != null) {
        Slicing.ArrayAxes first =
            remainder == null ? new Slicing.ArrayAxes(next, next) : remainder.arrayAxes().get(term);
        next = first.viewAxis() + Math.max(axesOf(arrays[i]), 1);
        long own = AxisLists.range(first.viewAxis(), next);
        Term made = new Term(arrays[i], SelectedSlices.only(view, own), first.sourceAxis());
        terms[term++] = made.isMask() ? fitted(function, x, made, owner) : made;
        indexedAxes |= own;
      }
    }
    int place = remainder == null ? 0 : remainder.place();
    return new AdvancedIndex(
        function, x, new SelectedSlices(view, indexedAxes, place), terms, owner);
  }

  /** The index with integers on one axis, which counts from the start. */
  static AdvancedIndex along(
      String function, Tensor x, Tensor integers, int axis, Temporaries owner) {
    SelectedSlices slices = new SelectedSlices(x.layout(), 1L << axis, axis);
    Term[] terms = {new Term(integers, slices.indexed(), axis)};
    return new AdvancedIndex(function, x, slices, terms, owner);
  }

  SelectedSlices slices() {
    return slices;
  }

  /** The index's only array if that is a mask, and otherwise null. */
  @Nullable Tensor onlyMask() {
    return terms.length == 1 && terms[0].isMask() ? terms[0].array : null;
  }

  /** The array or index array whose USM type a result takes. */
  Tensor prototype() {
    Tensor prototype = x;
    for (Term term : terms) {
      prototype = Promotion.resultPrototype(prototype, term.array);
    }
    return prototype;
  }

  void requireInRange() {
    for (Term term : terms) {
      if (!term.isMask()) {
        IndexArrays.requireInRange(function, term.array, x.shape(), term.sourceAxis);
      }
    }
  }

  /** The starts of the selected slices, for indices that are in range. They may be pending. */
  Tensor starts() {
    Tensor starts = starts(terms[0]);
    for (int i = 1; i < terms.length; i++) {
      starts =
          owner.derive(function, DType.INT64, in -> in[0].plus(in[1]), starts, starts(terms[i]));
    }
    return starts;
  }

  Picks picks() {
    return new Picks(slices, starts());
  }

  /** Whether {@link #open} can read the arrays. */
  boolean suitsJava() {
    for (Term term : terms) {
      if (!(term.isMask() ? JavaIndexing.canRead(term.array) : HostCall.canReach(term.array))) {
        return false;
      }
    }
    return true;
  }

  /** The starts for Java loops, which check them. */
  Indices open(HostCall call) {
    if (terms.length == 1) {
      Term only = terms[0];
      return only.isMask()
          ? JavaIndexing.selectedBy(only.array, only.axes, call, owner)
          : open(only, only.array, only.array.layout(), call);
    }
    Tensor[] arrays = new Tensor[terms.length];
    Shape shape = Layout.SCALAR.shape();
    for (int i = 0; i < terms.length; i++) {
      arrays[i] = terms[i].isMask() ? starts(terms[i]) : terms[i].array;
      shape = Broadcasting.shape(function, shape, arrays[i].shape());
    }
    Indices[] parts = new Indices[terms.length];
    for (int i = 0; i < terms.length; i++) {
      Layout stretched = Broadcasting.stretch(function, arrays[i].layout(), shape);
      parts[i] = open(terms[i], arrays[i], stretched, call);
    }
    return new SummedIndices(parts);
  }

  /** The array is the term's integers, or the starts of its mask. */
  private static Indices open(Term term, Tensor array, Layout layout, HostCall call) {
    long length = term.isMask() ? Indices.UNCHECKED : term.axes.size();
    long stride = term.isMask() ? 1 : term.axes.stride(0);
    return new IntegerIndices(call.open(array), array.dtype(), layout, length, stride);
  }

  private Tensor starts(Term term) {
    return term.isMask()
        ? Nonzero.distances(term.array, term.axes, owner)
        : IndexArrays.distances(function, term.array, term.axes, 0, owner);
  }

  private static int axesOf(Tensor array) {
    return array.dtype() == DType.BOOL ? array.ndim() : 1;
  }

  private static Slicing.Remainder sliceAround(
      String function, Tensor x, Object[] given, @Nullable Tensor[] arrays) {
    Object[] terms = new Object[given.length];
    for (int i = 0; i < terms.length; i++) {
      Tensor array = arrays[i];
      terms[i] = array == null ? given[i] : new Slicing.ArrayTerm(axesOf(array));
    }
    return Slicing.applyAround(function, x.layout(), terms);
  }

  /**
   * The index's terms. A list of arrays is a tuple of indices, as the result of {@code nonzero} is
   * in Python. A list of scalars or 0-d arrays is one vector.
   */
  private static Object[] flattened(Object[] indices) {
    if (isNestedArray(indices)) {
      return new Object[] {indices};
    }
    boolean hasTuple = false;
    for (Object index : indices) {
      hasTuple |= isTuple(index);
    }
    if (!hasTuple) {
      return indices;
    }
    List<Object> terms = new ArrayList<>();
    for (Object index : indices) {
      if (isTuple(index)) {
        terms.addAll((List<?>) index);
      } else {
        terms.add(index);
      }
    }
    return terms.toArray();
  }

  private static boolean isTuple(@Nullable Object index) {
    // A failing test for an interface is slow, so the commonest index is ruled out first.
    if (index == null || ArrayAccess.get().isArray(index) || !(index instanceof List<?> list)) {
      return false;
    }
    for (Object item : list) {
      if (!ArrayAccess.get().isArray(item) || ArrayAccess.get().tensorOf(item).ndim() == 0) {
        return false;
      }
    }
    return !list.isEmpty();
  }

  /** Java passes a lone {@code int[][]} as the variable arguments themselves. */
  private static boolean isNestedArray(@Nullable Object[] indices) {
    return indices.getClass() != Object[].class && indices.getClass().getComponentType().isArray();
  }

  private static boolean isArray(@Nullable Object index) {
    return index != null
        && (ArrayAccess.get().isArray(index)
            || index instanceof Tensor
            || index.getClass().isArray()
            || index instanceof List);
  }

  /**
   * Checks a mask's shape. As the Array API standard says, each axis has the array's length, or 0.
   * An empty mask becomes an empty vector of integers.
   */
  private static Term fitted(String function, Tensor x, Term term, Temporaries owner) {
    Tensor mask = term.array.ndim() == 0 ? owner.reshape(term.array, 1) : term.array;
    for (int i = 0; i < mask.ndim(); i++) {
      if (mask.shape().get(i) != term.axes.shape().get(i) && mask.shape().get(i) != 0) {
        throw new IndexOutOfBoundsException(
            function
                + ": a mask of shape "
                + mask.shape()
                + " does not match shape "
                + x.shape()
                + " from axis "
                + term.sourceAxis
                + " on");
      }
    }
    Tensor array = mask.size() == 0 ? owner.allocate(mask, DType.INT64, Shape.of(0)) : mask;
    return new Term(array, term.axes, term.sourceAxis);
  }
}
