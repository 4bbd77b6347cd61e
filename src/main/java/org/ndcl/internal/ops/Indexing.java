package org.ndcl.internal.ops;

import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Slicing;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;

/** Reading and writing through an index. */
public final class Indexing {
  private Indexing() {}

  /** A single element is copied, as NumPy's scalars are, so that swapping two of them works. */
  public static Tensor get(Tensor x, Object[] indices) {
    Slicing.Result selected = Slicing.apply("get", x.layout(), indices);
    if (!selected.isElement()) {
      return x.view(selected.layout());
    }
    try (Tensor element = x.view(selected.layout());
        Tensor copy = Planner.copy(element, x.dtype(), Layout.SCALAR, x.usmType())) {
      return copy.readOnlyView(Layout.SCALAR);
    }
  }

  public static Layout select(Tensor x, Object[] indices) {
    return Slicing.apply("at", x.layout(), indices).layout();
  }

  public static void set(Tensor x, Layout selected, Object value) {
    try (Tensor target = x.view(selected)) {
      assign("set", target, value);
    }
  }

  /** Writes an array on the same device, a scalar or Java data into all of the target. */
  public static void assign(String function, Tensor target, Object value) {
    requireWritable(function, target);
    if (JavaScalars.typeOf(value) != null) {
      Planner.fill(target, JavaScalars.convert(function, value, target.dtype()));
    } else if (FaceAccess.get().isArray(value)) {
      Tensor source = FaceAccess.get().tensorOf(value);
      Devices.requireSame(function, target, source);
      Planner.assign(function, target, source);
    } else {
      Options options = new Options(function).add(target.dtype()).preferring(target.backend());
      try (Tensor source = JavaData.load(value, null, options)) {
        Devices.requireSame(function, target, source);
        Planner.assign(function, target, source);
      }
    }
  }

  static void requireWritable(String function, Tensor target) {
    if (target.isReadOnly()) {
      throw new IllegalStateException(
          function
              + ": the array is read-only, as broadcast views, real(), imag() and single elements"
              + " from get() are;"
              + " write to the array it came from, or to a copy()");
    }
  }
}
