package org.ndcl.internal.ops.index;

import org.ndcl.core.Shape;
import org.ndcl.internal.grad.IndexRules;
import org.ndcl.internal.jvm.index.Indices;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Overlap;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.HostCall;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.elementwise.Operands;
import org.ndcl.internal.tracking.Tracking;

/**
 * Slices of a storage at offsets that are in range, apart from the index that chose them. They pick
 * the same elements of any storage of that size, which each method takes as a vector of all of it.
 * So one object serves an array and its cotangent. It borrows the offsets.
 */
public final class Picks {
  private static final String NAME = "at";

  private final SelectedSlices slices;
  private final Tensor starts;

  Picks(SelectedSlices slices, Tensor starts) {
    this.slices = slices;
    this.starts = starts;
  }

  /** The single elements at some positions of a storage. */
  public static Picks at(Tensor whole, Tensor positions) {
    return new Picks(new SelectedSlices(whole.layout(), 1, 0), positions);
  }

  /** The position in its storage of each element that {@code takeAlongAxis} would take. */
  public static Tensor positionsAlong(Tensor x, Tensor indices, int axis, Temporaries owner) {
    Layout lines = new Layout(x.shape().with(axis, 1), x.layout().strides(), x.layout().offset());
    Tensor within = IndexArrays.distances(NAME, indices, x.layout(), axis, owner);
    return owner.own(Arithmetic.ADD.apply(owner.positions(x, lines), within));
  }

  /** The INT64 offset of each slice. */
  public Tensor starts() {
    return starts;
  }

  /** The same picks, with another array of the same offsets. */
  public Picks with(Tensor sameStarts) {
    return new Picks(slices, sameStarts);
  }

  /** The shape of what is read or written. */
  public Shape shape() {
    return JavaIndexing.shapeOfList(NAME, slices.slice(), slices.place(), starts.shape());
  }

  /** Whether two slices are either the same or apart, and none repeats an element. */
  public boolean areWritable() {
    return Overlap.selfOverlappingAxis(slices.view()) < 0;
  }

  /** The position in the storage of each picked element. */
  public Tensor positions(Temporaries owner) {
    Layout slice = slices.slice();
    int end = slices.place() + starts.ndim();
    Layout within = Rearranging.insert(slice, AxisLists.range(slices.place(), end));
    Layout spread =
        Rearranging.insert(
            starts.layout(), AxisLists.range(starts.ndim(), starts.ndim() + within.ndim() - end));
    return owner.own(
        Arithmetic.ADD.apply(owner.positions(starts, within), owner.view(starts, spread)));
  }

  public Tensor read(Tensor whole) {
    if (Tracking.sees(whole)) {
      return IndexRules.gather(whole, this, () -> read(whole));
    }
    if (!HostCall.canReach(whole) || !HostCall.canReach(starts)) {
      return Gathering.slices(NAME, whole, slices, starts);
    }
    try (HostCall call = new HostCall(whole)) {
      Indices offsets = JavaIndexing.open(starts, Indices.UNCHECKED, 1, call);
      return JavaIndexing.gather(NAME, whole, slices.slice(), slices.place(), offsets, whole, call);
    }
  }

  /** Assigns a tensor or a {@code Scalar}. Where picks repeat, the last value stays. */
  public void set(Tensor whole, Object values) {
    new IndexedWrites(slices, starts).write(whole, values);
  }

  /** Adds values, each time that their element is picked. */
  public void add(Tensor whole, Tensor values) {
    try (Temporaries temporaries = new Temporaries();
        Operands operands = Operands.of(NAME, whole, temporaries.as(values, whole.dtype()))) {
      new IndexedWrites(slices, starts).update(whole, Update.ADD, Arithmetic.ADD.bind(operands));
    }
  }
}
