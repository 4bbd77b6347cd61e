package org.ndcl.internal.ops.sort;

import java.util.List;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.SortDirection;
import org.ndcl.internal.backend.Operand;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.backend.SortPlan;
import org.ndcl.internal.grad.IndexRules;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.PrimitiveCall;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAxis;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.index.Gathering;
import org.ndcl.internal.tracking.Tracking;

/** Stable sorts along one axis, from a primitive that sorts the real rows of a matrix. */
public final class Sorting {
  private final String function;
  private final Temporaries temporaries;

  private Sorting(String function, Temporaries temporaries) {
    this.function = function;
    this.temporaries = temporaries;
  }

  public static Tensor sort(Tensor x, Axes axis, SortDirection direction) {
    return along("sort", x, axis, direction, /* indexed= */ false);
  }

  public static Tensor argsort(Tensor x, Axes axis, SortDirection direction) {
    return along("argsort", x, axis, direction, /* indexed= */ true);
  }

  /** The indices that sort a vector upwards. */
  public static Tensor orderOf(Tensor vector, Temporaries owner) {
    return owner.own(argsort(vector, Axes.of(0), SortDirection.ASCENDING));
  }

  /**
   * The same along the last axis, for integers from 0 to {@code highest}: they take fewer passes.
   */
  public static Tensor orderOf(Tensor x, long highest, Temporaries owner) {
    Layout layout = Layout.contiguous(x.shape(), Order.C);
    SortCall call = new SortCall(false, true, SortPlan.bitsUpTo(highest));
    return owner.own(sortLastAxis(owner.dense(x, x.dtype()), layout, call));
  }

  static Tensor along(
      String function, Tensor x, Axes axis, SortDirection direction, boolean indexed) {
    boolean descending = direction.equals(SortDirection.DESCENDING);
    try (Temporaries temporaries = new Temporaries()) {
      // NumPy's argsort takes a 0-d array for a vector, and its sort does not.
      Tensor array = indexed && x.ndim() == 0 ? temporaries.reshape(x, 1) : x;
      ArrayAxis line = ArrayAxis.of(function, array, axis, temporaries);
      Layout layout = line.array().layout().forCopy(indexed ? Order.C : Order.K);
      if (x.size() == 0) {
        return Tensor.allocate(x.backend(), indexed ? DType.INT64 : x.dtype(), layout, x.usmType());
      }
      if (Tracking.sees(x)) {
        return tracked(function, line, direction, indexed);
      }
      return new Sorting(function, temporaries).sortLines(line, layout, descending, indexed);
    }
  }

  /** A sort gathers by the order of its elements, which is a constant. */
  private static Tensor tracked(
      String function, ArrayAxis line, SortDirection direction, boolean indexed) {
    Tensor x = line.array();
    Axes axis = Axes.of(line.axis());
    try (Tensor order = Tracking.untracked(() -> along(function, x, axis, direction, true))) {
      return indexed
          ? Temporaries.keep(order)
          : IndexRules.along(x, order, line.axis(), () -> sort(x, axis, direction));
    }
  }

  private Tensor sortLines(ArrayAxis line, Layout layout, boolean descending, boolean indexed) {
    Tensor x = line.array();
    if (line.axis() == x.ndim() - 1 && !Kind.isComplex(x.dtype()) && layout.isContiguous(Order.C)) {
      return sortLastAxis(dense(x), layout, descending, indexed);
    }
    Tensor rows = dense(line.rows(temporaries));
    Tensor sorted;
    if (Kind.isComplex(rows.dtype())) {
      Tensor order = complexOrder(rows, descending);
      sorted = indexed ? order : inOrder(rows, order);
    } else {
      sorted = sortRows(rows, descending, indexed);
    }
    Tensor result = line.fromRows(sorted, temporaries);
    return result.layout().stepsLike(layout)
        ? result.view(layout)
        : Planner.copy(result, result.dtype(), layout, result.usmType());
  }

  /**
   * The order of complex rows, from stable sorts by imaginary part, real part and NaN class. The
   * last sort has the most significant key.
   */
  private Tensor complexOrder(Tensor rows, boolean descending) {
    DType part = Kind.part(rows.dtype());
    Tensor imag = keys(rows, part, z -> Value.of(z[0].imag()));
    Tensor real = keys(rows, part, z -> Value.of(z[0].real()));

    Tensor nans = keys(rows, DType.UINT8, z -> Value.of(nanClass(z[0])));
    Tensor order = sortRows(dense(imag), descending, /* indexed= */ true);
    order = inOrder(order, sortRows(inOrder(real, order), descending, /* indexed= */ true));
    return inOrder(
        order, sortRows(inOrder(nans, order), /* descending= */ false, /* indexed= */ true));
  }

  /**
   * A sort key: numbers without NaN come first, then those with it in the imaginary part, the real,
   * and both.
   */
  static Term nanClass(Value z) {
    Term inReal = z.real().isNan().to(DType.UINT8);
    return inReal.plus(inReal).plus(z.imag().isNan().to(DType.UINT8));
  }

  private Tensor keys(Tensor rows, DType dtype, Formula formula) {
    return temporaries.own(Elementwise.apply(function, dtype, OpCost.CHEAP, formula, rows));
  }

  private Tensor inOrder(Tensor rows, Tensor order) {
    return temporaries.own(Gathering.takeAlongAxisUnchecked(function, rows, order, 1));
  }

  /**
   * The keys in C order. Booleans are normalised to 0 or 1, since any other byte is true too and
   * the primitive compares bytes.
   */
  private Tensor dense(Tensor x) {
    Tensor keys = x.dtype() == DType.BOOL ? keys(x, DType.BOOL, in -> in[0].to(DType.UINT8)) : x;
    return temporaries.dense(keys, x.dtype());
  }

  private Tensor sortRows(Tensor rows, boolean descending, boolean indexed) {
    Layout layout = Layout.contiguous(rows.shape(), Order.C);
    return temporaries.own(sortLastAxis(rows, layout, descending, indexed));
  }

  /** Both the real array and the layout of the new one are contiguous in C order. */
  private static Tensor sortLastAxis(Tensor x, Layout layout, boolean descending, boolean indexed) {
    return sortLastAxis(
        x, layout, new SortCall(descending, indexed, x.dtype().itemSize() * Byte.SIZE));
  }

  private static Tensor sortLastAxis(Tensor x, Layout layout, SortCall call) {
    Tensor sorted =
        Tensor.allocate(x.backend(), call.indexed ? DType.INT64 : x.dtype(), layout, x.usmType());
    try {
      PrimitiveCall.run(x.size(), call, x, sorted);
      return sorted;
    } catch (RuntimeException e) {
      sorted.close();
      throw e;
    }
  }

  private record SortCall(boolean descending, boolean indexed, int keyBits)
      implements PrimitiveCall.Body {
    @Override
    public void run(Primitives primitives, List<Operand> operands) {
      primitives.sort(new SortPlan(operands.get(0), operands.get(1), descending, indexed, keyBits));
    }
  }
}
