package org.ndcl.internal.ops.linalg;

import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.elementwise.Arithmetic;

/** The cross and outer products of vectors. */
public final class VectorProducts {
  private static final int COMPONENTS = 3;

  private VectorProducts() {}

  public static Tensor cross(Tensor a, Tensor b, int axis) {
    Devices.requireSame("cross", a, b);
    Shape others = Broadcasting.shape("cross", otherAxes(a, axis), otherAxes(b, axis));
    DType type = Promotion.promote(a.dtype(), b.dtype());
    if (type == DType.BOOL) {
      throw new IllegalArgumentException(
          "cross: BOOL has no subtraction; convert with astype(INT8)");
    }
    Shape shape = others.insert(AxisLists.normalize("cross", axis, others.ndim() + 1), COMPONENTS);
    UsmType usmType = Promotion.promote(a.usmType(), b.usmType());
    try (Temporaries temporaries = new Temporaries()) {
      Tensor result =
          temporaries.own(
              Tensor.allocate(a.backend(), type, Layout.contiguous(shape, Order.C), usmType));
      for (int i = 0; i < COMPONENTS; i++) {
        Tensor forward = product(a, i + 1, b, i + 2, axis, temporaries);
        Tensor backward = product(a, i + 2, b, i + 1, axis, temporaries);
        Planner.assign(
            "cross",
            component(result, axis, i, temporaries),
            temporaries.own(Arithmetic.SUBTRACT.apply(forward, backward)));
      }
      return Temporaries.keep(result);
    }
  }

  public static Tensor outer(Tensor a, Tensor b) {
    Devices.requireSame("outer", a, b);
    if (a.ndim() != 1 || b.ndim() != 1) {
      throw new IllegalArgumentException(
          "outer: shapes "
              + a.shape()
              + " and "
              + b.shape()
              + " must have one axis each; flatten them with ravel");
    }
    return Contractions.outer(a, b);
  }

  private static Shape otherAxes(Tensor x, int axis) {
    int own = AxisLists.normalize("cross", axis, x.ndim());
    if (x.shape().get(own) != COMPONENTS) {
      throw new IllegalArgumentException(
          "cross: axis " + axis + " of shape " + x.shape() + " must have length 3");
    }
    return x.shape().remove(own);
  }

  private static Tensor product(
      Tensor a, int ofA, Tensor b, int ofB, int axis, Temporaries temporaries) {
    return temporaries.own(
        Arithmetic.MULTIPLY.apply(
            component(a, axis, ofA % COMPONENTS, temporaries),
            component(b, axis, ofB % COMPONENTS, temporaries)));
  }

  private static Tensor component(Tensor x, int axis, int index, Temporaries temporaries) {
    int own = AxisLists.normalize("cross", axis, x.ndim());
    Layout slice = temporaries.slice(x, own, index, index + 1).layout();
    return temporaries.view(x, Rearranging.drop(slice, 1L << own));
  }
}
