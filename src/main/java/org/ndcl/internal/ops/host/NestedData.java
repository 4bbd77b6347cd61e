package org.ndcl.internal.ops.host;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.JavaScalars;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Views;

/** Java data nested to any depth, checked to be rectangular and flattened to its leaves. */
final class NestedData {
  private static final int MAX_DEPTH = Views.MAX_DIMENSIONS;

  /** Neighbouring leaves that can go to the device in one transfer. */
  static final class Run {
    /**
     * A {@link JavaElementType} for rows of it, a {@link Tensor} for itself, or null for scalars.
     */
    final @Nullable Object kind;

    final List<Object> leaves = new ArrayList<>();
    long size;

    private Run(@Nullable Object kind) {
      this.kind = kind;
    }
  }

  private final String function;
  private final List<Run> runs = new ArrayList<>();

  // Both grow with the axes.
  private long[] lengths = new long[2];
  private int[] path = new int[2];

  private int knownAxes;
  private boolean hasAllAxes;
  private @Nullable DType dtype;

  NestedData(String function, @Nullable Object data) {
    this.function = function;
    visit(data, 0);
  }

  Shape shape() {
    return Shape.of(Arrays.copyOf(lengths, knownAxes));
  }

  /** The type that holds every leaf; FLOAT64, as in NumPy, if there is none. */
  DType dtype() {
    return dtype == null ? DType.FLOAT64 : dtype;
  }

  List<Run> runs() {
    return runs;
  }

  private void visit(@Nullable Object node, int depth) {
    if (node == null) {
      throw new IllegalArgumentException(function + ": " + where(depth) + " is null");
    }
    DType scalarType = JavaScalars.typeOf(node);
    JavaElementType primitive = scalarType == null ? JavaElementType.ofRow(node) : null;
    if (scalarType != null) {
      addLeaf(null, node, scalarType, 1, depth, depth);
    } else if (primitive != null) {
      int length = RowCursor.length(node);
      expectAxis(depth, length, depth);
      addLeaf(primitive, node, primitive.dtype, length, depth + 1, depth);
    } else if (node instanceof Object[] array) {
      visitChildren(Arrays.asList(array), array.getClass(), depth);
    } else if (node instanceof List<?> list) {
      visitChildren(list, Object[].class, depth);
    } else if (ArrayAccess.get().isArray(node)) {
      Tensor tensor = ArrayAccess.get().tensorOf(node);
      for (int axis = 0; axis < tensor.ndim(); axis++) {
        expectAxis(depth + axis, tensor.shape().get(axis), depth);
      }
      addLeaf(tensor, tensor, tensor.dtype(), tensor.size(), depth + tensor.ndim(), depth);
    } else {
      throw new IllegalArgumentException(
          function
              + ": "
              + where(depth)
              + " is a "
              + node.getClass().getName()
              + "; data is a number, a boolean, a Complex, an NdArray, an NIO buffer,"
              + " or Java arrays and Lists of these");
    }
  }

  private void visitChildren(List<?> children, Class<?> type, int depth) {
    expectAxis(depth, children.size(), depth);
    if (children.isEmpty()) {
      // Only the declared type is left to tell the rank and the dtype.
      int axis = depth + 1;
      Class<?> element = type.getComponentType();
      for (; element.isArray(); element = element.getComponentType()) {
        expectAxis(axis++, 0, depth);
      }
      expectEnd(axis, depth);
      JavaElementType primitive = JavaElementType.of(JavaElementType.unboxed(element));
      if (primitive != null) {
        widen(primitive.dtype);
      }
    }
    int index = 0;
    for (Object child : children) {
      path[depth] = index++;
      visit(child, depth + 1);
    }
  }

  private void addLeaf(
      @Nullable Object kind, Object leaf, DType type, long size, int endAxis, int depth) {
    expectEnd(endAxis, depth);
    widen(type);
    if (runs.isEmpty() || kind instanceof Tensor || runs.get(runs.size() - 1).kind != kind) {
      runs.add(new Run(kind));
    }
    Run run = runs.get(runs.size() - 1);
    run.leaves.add(leaf);
    run.size += size;
  }

  private void widen(DType type) {
    dtype = dtype == null ? type : Promotion.promote(dtype, type);
  }

  private void expectAxis(int axis, long length, int depth) {
    if (!hasAllAxes) {
      if (axis == MAX_DEPTH) {
        throw new IllegalArgumentException(
            function + ": the data is nested more than " + MAX_DEPTH + " deep, or contains itself");
      }
      if (knownAxes == lengths.length) {
        lengths = Arrays.copyOf(lengths, 2 * knownAxes);
        path = Arrays.copyOf(path, 2 * knownAxes);
      }
      lengths[knownAxes++] = length;
    } else if (axis >= knownAxes) {
      throw ragged(depth, "is nested deeper than");
    } else if (lengths[axis] != length) {
      throw ragged(depth, "has length " + length + " on axis " + axis + ", unlike");
    }
  }

  private void expectEnd(int axis, int depth) {
    if (hasAllAxes && axis != knownAxes) {
      throw ragged(depth, "is nested less deep than");
    }
    hasAllAxes = true;
  }

  private IllegalArgumentException ragged(int depth, String problem) {
    return new IllegalArgumentException(
        function
            + ": ragged input: "
            + where(depth)
            + " "
            + problem
            + " the first elements, which give the shape "
            + shape());
  }

  private String where(int depth) {
    StringBuilder text = new StringBuilder("data");
    for (int level = 0; level < depth; level++) {
      text.append('[').append(path[level]).append(']');
    }
    return text.toString();
  }
}
