package org.ndcl.internal.ops.index;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.grad.IndexRules;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.jvm.index.Indices;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.ScopeState;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.HostCall;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.elementwise.ElementFunction;
import org.ndcl.internal.ops.elementwise.WhereAndClip;
import org.ndcl.internal.tracking.Tracking;

/** Writes through masks and arrays of integers, with the values that they had at {@code at}. */
final class IndexedWrites {
  private static final String AT = "at";
  private static final Formula SECOND = in -> in[1];

  // Small index arrays are copied at once. Of larger ones a selection holds a pending expression,
  // which takes no memory while it waits, and into which a mask is fused.
  private static final int MAX_COPIED_FLAGS = 4096;
  private static final int MAX_COPIED_STARTS = 1 << 18;

  private final SelectedSlices slices;

  /** The starts, which are in range; or, if the index's only array is a mask, that mask. */
  private final Tensor startsOrMask;

  IndexedWrites(SelectedSlices slices, Tensor startsOrMask) {
    this.slices = slices;
    this.startsOrMask = startsOrMask;
  }

  static IndexedWrites of(Tensor x, Object[] indices) {
    try (Temporaries temporaries = new Temporaries()) {
      IndexedWrites writes = of(x, AdvancedIndex.of(AT, x, indices, temporaries));
      ScopeState.adopt(writes.startsOrMask);
      return writes;
    }
  }

  /** Assigns through an index that is used only once. */
  static void assign(String function, Tensor x, Object value, Object... indices) {
    Elementwise.beginWrite(function, x);
    try (Temporaries temporaries = new Temporaries()) {
      IndexedWrites writes = of(x, AdvancedIndex.of(function, x, indices, temporaries));
      temporaries.own(writes.startsOrMask);
      writes.write(x, Indexing.source(function, x, value, temporaries));
    }
  }

  private static IndexedWrites of(Tensor x, AdvancedIndex index) {
    Tensor mask = index.onlyMask();
    return new IndexedWrites(
        index.slices(), mask != null ? capture(mask) : captureStarts(x, index));
  }

  Layout view() {
    return slices.view();
  }

  void set(Tensor x, Object value) {
    Elementwise.beginWrite("set", x);
    requireLive("set");
    try (Temporaries temporaries = new Temporaries()) {
      write(x, Indexing.source("set", x, value, temporaries));
    }
  }

  /** The source is a tensor, or a {@link Scalar} of the array's dtype. */
  void write(Tensor x, Object source) {
    boolean isTracked = isTracked(x, source);
    try (Temporaries temporaries = new Temporaries()) {
      if (isTracked && !hasOneValue(source)) {
        IndexRules.scatter(
            x, picks(temporaries), null, asTensor(source, x, temporaries), () -> write(x, source));
      } else if (!isTracked && !isWhere(source) && suitsJava(x, null)) {
        writeInJava("set", x, source, null, temporaries);
      } else if (hasOneValue(source)) {
        writeWhere("set", x, source, SECOND, temporaries);
      } else {
        Scattering.set("set", x, places(temporaries), asTensor(source, x, temporaries));
      }
    }
  }

  /** The binding's second operand is the value. */
  void update(Tensor x, Update update, ElementFunction.Binding binding) {
    String name = update.functionName();
    requireLive(name);
    Object source = binding.operands[1];
    boolean isTracked = isTracked(x, source);
    try (Temporaries temporaries = new Temporaries()) {
      if (isTracked && !hasOneValue(source)) {
        IndexRules.scatter(
            x,
            picks(temporaries),
            update,
            asTensor(source, x, temporaries),
            () -> update(x, update, binding));
      } else if (!isTracked
          && !isWhere(source)
          && binding.result == x.dtype()
          && suitsJava(x, update.operation())) {
        writeInJava(name, x, source, update.operation(), temporaries);
      } else if (hasOneValue(source)) {
        writeWhere(name, x, source, binding.formula, temporaries);
      } else {
        Tensor values = temporaries.as(asTensor(source, x, temporaries), binding.result);
        Scattering.combine(name, x, places(temporaries), values, update, binding.formula);
      }
    }
  }

  private static boolean isTracked(Tensor x, Object source) {
    return Tracking.sees(x) || (source instanceof Tensor values && Tracking.sees(values));
  }

  private Picks picks(Temporaries owner) {
    return new Picks(slices, places(owner).starts());
  }

  private static Tensor capture(Tensor mask) {
    return mask.size() <= MAX_COPIED_FLAGS && HostCall.canReach(mask)
        ? Copying.dense(mask, DType.BOOL)
        : Elementwise.apply(AT, DType.BOOL, OpCost.CHEAP, Planner.IDENTITY, mask);
  }

  private static Tensor captureStarts(Tensor x, AdvancedIndex index) {
    if (index.suitsJava()) {
      try (HostCall call = new HostCall(x)) {
        Indices starts = index.open(call);
        if (starts.shape().size() > 0 && starts.shape().size() <= MAX_COPIED_STARTS) {
          return JavaIndexing.offsets(x, starts, call);
        }
      } catch (IndexOutOfBoundsException e) {
        index.requireInRange();
        throw e;
      }
    }
    index.requireInRange();
    return Temporaries.keep(index.starts());
  }

  private boolean isMask() {
    return startsOrMask.dtype() == DType.BOOL;
  }

  /** Whether the index is one mask, and every slice that it selects gets the same values. */
  private boolean hasOneValue(Object source) {
    int axisFromEnd =
        slices.view().ndim() - Long.bitCount(slices.indexedAxes()) + 1 - slices.place();
    return isMask()
        && !(source instanceof Tensor values
            && values.ndim() >= axisFromEnd
            && values.shape().get(-axisFromEnd) != 1);
  }

  /**
   * Whether one fused pass beats computing a mask that is as large as the array, and listing it.
   */
  private boolean isWhere(Object source) {
    return hasOneValue(source)
        && startsOrMask.isPending()
        && startsOrMask.size() == slices.view().size();
  }

  private boolean suitsJava(Tensor x, @Nullable Op operation) {
    return JavaIndexing.canWrite(x, operation) && (!isMask() || JavaIndexing.canRead(startsOrMask));
  }

  private void writeInJava(
      String function, Tensor x, Object source, @Nullable Op operation, Temporaries owner) {
    try (HostCall call = new HostCall(x)) {
      Indices starts =
          isMask()
              ? JavaIndexing.selectedBy(startsOrMask, slices.indexed(), call, owner)
              : JavaIndexing.open(
                  Scattering.independentStarts(startsOrMask, x, owner), Indices.UNCHECKED, 1, call);
      JavaIndexing.scatter(function, x, slices, starts, source, operation, call, owner);
    }
  }

  /** Writes as an element-wise {@code where}, which counts nothing and waits for nothing. */
  private void writeWhere(
      String function, Tensor x, Object source, Formula formula, Temporaries owner) {
    Object value = source;
    if (source instanceof Tensor values) {
      Shape once = slices.slice().shape().insert(slices.place(), 1);
      Layout stretched = Broadcasting.stretchOrDropLeading(function, values.layout(), once);
      Layout slice = Rearranging.drop(stretched, 1L << slices.place());
      value = owner.view(values, Rearranging.insert(slice, slices.indexedAxes()));
    }
    long otherAxes = AxisLists.range(0, slices.view().ndim()) & ~slices.indexedAxes();
    Tensor mask =
        otherAxes == 0
            ? startsOrMask
            : owner.view(startsOrMask, Rearranging.insert(startsOrMask.layout(), otherAxes));
    Tensor target = owner.view(x, slices.view());
    Formula masked =
        in ->
            WhereAndClip.select(in[2].real(), formula.apply(in[0], in[1]).to(in[0].type()), in[0]);
    Elementwise.applyInPlace(function, target, masked, target, value, mask);
  }

  private void requireLive(String function) {
    if (startsOrMask.isReleased()) {
      throw new IllegalStateException(
          function + ": the Scope in which the selection was made has ended; call at again");
    }
  }

  private Scattering.Places places(Temporaries owner) {
    Tensor starts =
        isMask() ? Nonzero.distances(startsOrMask, slices.indexed(), owner) : startsOrMask;
    return new Scattering.Places(
        slices.slice(), starts, slices.place(), slices.indexed(), slices.finestStep(), isMask());
  }

  private static Tensor asTensor(Object source, Tensor prototype, Temporaries owner) {
    return source instanceof Tensor tensor
        ? tensor
        : owner.filled(prototype, Shape.of(), (Scalar) source);
  }
}
