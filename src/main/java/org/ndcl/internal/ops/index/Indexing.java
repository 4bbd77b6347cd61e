package org.ndcl.internal.ops.index;

import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Slicing;
import org.ndcl.internal.lazy.Elements;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.JavaScalars;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.host.JavaData;

/** Reads and assigns the elements that an index selects. */
public final class Indexing {
  private Indexing() {}

  /** A single element is copied, as NumPy's scalars are, so that swapping two of them works. */
  public static Tensor get(Tensor x, Object[] indices) {
    if (!Slicing.isBasic(indices) && AdvancedIndex.hasArrays(indices)) {
      return Gathering.get(x, indices);
    }
    long position = Slicing.positionIfElement("get", x.layout(), indices);
    if (position == Slicing.NO_POSITION) {
      Layout selected = Slicing.apply("get", x.layout(), indices);
      if (selected.ndim() > 0 || Slicing.hasEllipsis("get", indices)) {
        return x.view(selected);
      }
      position = selected.offset();
    }
    return Elements.copy(x, position);
  }

  public static void set(Tensor x, Layout selected, Object value) {
    try (Tensor target = x.view(selected)) {
      assign("set", target, value);
    }
  }

  /** Writes an array on the same device, a scalar or Java data into all of the target. */
  public static void assign(String function, Tensor target, Object value) {
    Elementwise.beginWrite(function, target);
    if (ArrayAccess.get().isArray(value)) {
      Planner.assign(function, target, tensorOf(function, target, value));
      return;
    }
    try (Temporaries temporaries = new Temporaries()) {
      write(function, target, source(function, target, value, temporaries));
    }
  }

  /** Writes what {@link #source} gives into all of the target. */
  static void write(String function, Tensor target, Object source) {
    if (source instanceof Tensor tensor) {
      Planner.assign(function, target, tensor);
    } else {
      Planner.fill(target, (Scalar) source);
    }
  }

  /** A value to assign, as a {@code Scalar} of the target's dtype or a tensor on its device. */
  static Object source(String function, Tensor target, Object value, Temporaries owner) {
    if (value instanceof Tensor tensor) {
      return tensor;
    }
    if (ArrayAccess.get().isArray(value)) {
      return tensorOf(function, target, value);
    }
    if (JavaScalars.typeOf(value) != null) {
      return JavaScalars.convert(function, value, target.dtype());
    }
    Options options = new Options(function).add(target.dtype()).preferring(target.backend());
    Tensor source = owner.own(JavaData.load(value, null, options));
    Devices.requireSame(function, target, source);
    return source;
  }

  private static Tensor tensorOf(String function, Tensor target, Object array) {
    Tensor source = ArrayAccess.get().tensorOf(array);
    Devices.requireSame(function, target, source);
    return source;
  }
}
