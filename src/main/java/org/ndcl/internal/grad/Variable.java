package org.ndcl.internal.grad;

import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.PerDType;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.layout.Bounds;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Gaps;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Overlap;
import org.ndcl.internal.lazy.Call;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.tracking.Mark;
import org.ndcl.internal.tracking.Tracking;

/**
 * One storage on one tape, and in the backward pass its cotangent. The cotangent is laid out as the
 * storage is, so a view's layout shows that view's part of it. Reading a view adds to that part,
 * and writing one takes the part away. That is all there is to views and assignment.
 *
 * <p>A cotangent stays pending for as long as only views of the whole storage add to it, and so the
 * backward pass fuses. That of a complex number holds the derivatives by its two parts.
 */
final class Variable extends Mark {
  private static final String NAME = "gradient";
  private static final PerDType<Formula> SUM = Formulas.inEach(Formulas.of(Op.ADD));

  final Tape tape;
  private final Backend device;
  private final UsmType usmType;
  private final DType dtype;
  private final long elements;

  /** Whether a {@link CustomForward} gave the storage its values, from its inputs alone. */
  boolean isOfCustomForward;

  /** Contains the elements that tracked values were written to; null for all. */
  private @Nullable Bounds written = new Bounds();

  /** Shows all of a storage of its own size, which other cotangents may share; null for zero. */
  private @Nullable Tensor cotangent;

  /** What has yet to be added to the cotangent. */
  private @Nullable ShiftedViews waiting;

  Variable(Tape tape, Tensor x) {
    this.tape = tape;
    this.device = x.backend();
    this.usmType = x.usmType();
    DType seen = Kind.part(x.storageDtype()) == Kind.part(x.dtype()) ? x.storageDtype() : x.dtype();
    // A complex view may leave out the last real number of its storage.
    this.dtype = x.storageBytes() % seen.itemSize() == 0 ? seen : Kind.part(seen);
    this.elements = x.storageBytes() / dtype.itemSize();
  }

  @Override
  public long level() {
    long level = tape.level();
    return isOfCustomForward && level != STOPPED && CustomForward.isHiding() ? HIDDEN : level;
  }

  /** Whether a view may show a tracked value. It throws for one that sees them as other numbers. */
  boolean mayShow(Tensor view) {
    if (Kind.part(view.dtype()) != Kind.part(dtype)) {
      throw Tracking.noDerivative();
    }
    return written == null || view.dtype() != dtype || written.mayOverlap(view.layout());
  }

  void noteWrite(Tensor view) {
    if (view.dtype() != dtype || view.layout().sizeWithoutRepeats() == elements) {
      written = null;
    } else if (written != null) {
      written.include(view.layout());
    }
  }

  boolean hasCotangent() {
    return cotangent != null || (waiting != null && !waiting.isEmpty());
  }

  /** A place's part of the cotangent, which later changes leave as it is. */
  Tensor read(Place place) {
    addWaiting();
    Tensor part = viewOf(Objects.requireNonNull(cotangent), place);
    if (isWhole(place.layout().withoutRepeats(), place.dtype())) {
      return part;
    }
    // While a view is open, the next change of one element would have to copy all others.
    try (part) {
      return Snapshots.of(part);
    }
  }

  /** A place's part of the cotangent, to write to. Nothing else shares its storage. */
  Tensor open(Place place) {
    addWaiting();
    return viewOf(exclusive(), place);
  }

  /** Replaces a place's part by values of its shape, or by zeros. */
  void replace(Place place, @Nullable Tensor values) {
    if (isWhole(place.layout(), place.dtype())) {
      clear();
      if (values != null) {
        add(place, values);
      }
      return;
    }
    try (Tensor part = open(place)) {
      if (values == null) {
        Planner.fill(part, new Scalar(part.dtype(), 0, 0));
      } else {
        Planner.assign(NAME, part, values);
      }
    }
  }

  /** Adds values that broadcast with a place, and sums over the axes that it lacks or repeats. */
  void add(Place place, Tensor contribution) {
    Shape shape = Broadcasting.shape(NAME, place.layout().shape(), contribution.shape());
    if (shape.size() == 0) {
      return;
    }
    Layout layout = Broadcasting.stretch(NAME, place.layout(), shape);
    try (Algebra work = new Algebra()) {
      Tensor values =
          contribution.shape().equals(shape) ? contribution : work.broadcast(contribution, shape);
      if (layout.repeatsElements()) {
        int[] repeating =
            IntStream.range(0, shape.ndim())
                .filter(axis -> layout.stride(axis) == 0 && shape.get(axis) > 1)
                .toArray();
        values = work.sum(values, Axes.of(repeating).keepdims());
      }
      if (!Devices.areSame(values.backend(), device)) {
        values =
            work.own(
                Copying.convert(
                    values,
                    new Options(NAME).add(device.resolve()).add(place.dtype()),
                    Copy.ALWAYS));
      }
      addDistinct(layout.withoutRepeats(), place.dtype(), values);
    }
  }

  void clear() {
    if (waiting != null) {
      waiting.release();
      waiting = null;
    }
    set(null);
  }

  private void addWaiting() {
    if (waiting != null && !waiting.isEmpty()) {
      waiting.addTo(exclusive());
    }
  }

  private void addDistinct(Layout layout, DType viewType, Tensor values) {
    if (isWhole(layout, viewType)) {
      addToWhole(layout, values);
      return;
    }
    int axis = Overlap.selfOverlappingAxis(layout);
    if (axis < 0
        && viewType == dtype
        && values.dtype() == dtype
        && ShiftedViews.suits(layout, elements)) {
      waiting = waiting == null ? new ShiftedViews() : waiting;
      while (!waiting.tryAdd(layout, values)) {
        addWaiting();
      }
      return;
    }
    if (axis < 0) {
      try (Tensor part = open(new Place(this, layout, viewType, device))) {
        Planner.write(part, new Call("add", SUM.get(viewType), part, values));
      }
      return;
    }
    // Sliding windows show an element several times, so their slices are added one by one.
    for (long i = 0; i < layout.shape().get(axis); i++) {
      try (Algebra work = new Algebra()) {
        Layout slice =
            new Layout(
                layout.shape().with(axis, 1),
                layout.strides(),
                layout.offset() + i * layout.stride(axis));
        addDistinct(slice, viewType, work.slice(values, axis, i, i + 1));
      }
    }
  }

  private void addToWhole(Layout layout, Tensor values) {
    if (cotangent != null) {
      try (Tensor earlier = cotangent.view(layout)) {
        set(apply(new Call("add", SUM.get(dtype), earlier, values), layout));
      }
    } else if (values.dtype() == dtype
        && values.usmType() == usmType
        && values.layout().coincidesWith(layout)
        && values.storageBytes() == elements * dtype.itemSize()) {
      set(Temporaries.keep(values));
    } else {
      set(apply(new Call("copy", Planner.IDENTITY, values), layout));
    }
  }

  private Tensor apply(Call call, Layout layout) {
    return Planner.apply(call, OpCost.CHEAP, device.resolveIfLoaded(), dtype, layout, usmType);
  }

  /** The cotangent, in memory that only it refers to. */
  private Tensor exclusive() {
    Tensor known = cotangent;
    if (known != null && known.isOnlyReference() && !known.isReadOnly()) {
      return Planner.materialize(known);
    }
    Tensor fresh =
        known != null
            ? Planner.copy(known, dtype, known.layout(), usmType)
            : Planner.filled(
                Tensor.allocate(device.resolveIfLoaded(), dtype, Gaps.run(0, elements), usmType),
                new Scalar(dtype, 0, 0));
    set(fresh);
    return fresh;
  }

  private void set(@Nullable Tensor replacement) {
    if (cotangent != null) {
      cotangent.close();
    }
    cotangent = replacement;
  }

  private boolean isWhole(Layout layout, DType viewType) {
    return viewType == dtype && layout.size() == elements && layout.isContiguous(Order.K);
  }

  /** The view is on the place's queue, where the values that were saved with it are. */
  private static Tensor viewOf(Tensor whole, Place place) {
    Tensor view = whole.viewAs(place.layout(), place.dtype());
    if (Devices.areSame(view.backend(), place.device())) {
      return view;
    }
    try (view) {
      return view.viewOn(place.device().resolve());
    }
  }
}
