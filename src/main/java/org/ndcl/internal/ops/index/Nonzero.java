package org.ndcl.internal.ops.index;

import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.LocatePlan;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Reshaping;
import org.ndcl.internal.lazy.PrimitiveCall;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.HostCall;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.arrange.Joining;

/** Finds the elements that are not zero. The size of each result is read back from the device. */
public final class Nonzero {
  private static final String NAME = "nonzero";

  private Nonzero() {}

  public static List<Tensor> indices(Tensor x) {
    if (x.ndim() == 0) {
      throw new IllegalArgumentException(
          NAME + ": a 0-d array has no axis to give indices for; use flatnonzero");
    }
    try (Temporaries temporaries = new Temporaries()) {
      return Temporaries.keep(coordinates(temporaries.own(flat(x)), x.shape(), temporaries));
    }
  }

  public static Tensor rows(Tensor x) {
    try (Temporaries temporaries = new Temporaries()) {
      Tensor flat = temporaries.own(flat(x));
      return x.ndim() == 0
          ? Temporaries.keep(temporaries.allocate(x, DType.INT64, Shape.of(flat.size(), 0)))
          : Joining.stack(coordinates(flat, x.shape(), temporaries), 1);
    }
  }

  public static Tensor flat(Tensor x) {
    try (Temporaries temporaries = new Temporaries()) {
      Tensor mask = temporaries.as(x, DType.BOOL);
      if (x.size() > 0 && JavaIndexing.canRead(mask)) {
        try (HostCall call = new HostCall(x)) {
          Layout numbers = Layout.contiguous(x.shape(), Order.C);
          return JavaIndexing.offsets(
              x, JavaIndexing.selectedBy(mask, numbers, call, temporaries), call);
        }
      }
      MaskCounts counts = MaskCounts.of(mask, temporaries);
      Tensor indices = temporaries.allocate(x, DType.INT64, Shape.of(counts.total()));
      if (counts.total() > 0) {
        PrimitiveCall.run(
            x.size(),
            (primitives, in) -> primitives.locate(new LocatePlan(in.get(0), in.get(1), in.get(2))),
            indices,
            counts.flags(),
            counts.earlier());
      }

      return Temporaries.keep(indices);
    }
  }

  /**
   * The offsets, from a layout's first element, of the elements that a mask of its shape selects.
   */
  static Tensor distances(Tensor mask, Layout layout, Temporaries owner) {
    Tensor flat = owner.own(flat(mask));
    Layout line = Reshaping.view(layout, Shape.of(layout.size()), Order.C);
    Layout simplest = line != null ? line : layout;
    List<Tensor> coordinates = coordinates(flat, simplest.shape(), owner);
    Tensor total = IndexArrays.distances(NAME, coordinates.get(0), simplest, 0, owner);
    for (int axis = 1; axis < simplest.ndim(); axis++) {
      Scalar stride = Scalar.ofLong(simplest.stride(axis));
      total =
          owner.derive(
              NAME,
              DType.INT64,
              in -> in[0].plus(in[1].times(in[2])),
              total,
              coordinates.get(axis),
              stride);
    }
    return total;
  }

  /** The index on each axis of the elements with the given numbers in C order. */
  static List<Tensor> coordinates(Tensor flat, Shape shape, Temporaries owner) {
    Tensor[] coordinates = new Tensor[shape.ndim()];
    Tensor rest = flat;
    for (int axis = shape.ndim() - 1; axis > 0; axis--) {
      Scalar length = Scalar.ofLong(shape.get(axis));
      coordinates[axis] =
          owner.derive(
              NAME, DType.INT64, in -> in[0].minus(in[0].over(in[1]).times(in[1])), rest, length);
      rest = owner.derive(NAME, DType.INT64, in -> in[0].over(in[1]), rest, length);
    }
    coordinates[0] = rest;
    return List.of(coordinates);
  }
}
