package org.ndcl.internal.ops.linalg;

import java.util.Arrays;
import org.ndcl.core.Axes;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.elementwise.Arithmetic;

/**
 * {@code dot}, {@code vecdot}, {@code tensordot}, {@code outer} and {@code kron}. Each rearranges
 * its operands for a matrix product or an element-wise one.
 */
public final class Contractions {
  private Contractions() {}

  public static Tensor vecdot(Tensor a, Tensor b, int axis) {
    Devices.requireSame("vecdot", a, b);
    if (a.ndim() == 0 || b.ndim() == 0) {
      throw MatrixProducts.mismatch("vecdot", a, b, "a 0-d array is no vector; use multiply");
    }
    int axisOfA = AxisLists.normalize("vecdot", axis, a.ndim());
    int axisOfB = AxisLists.normalize("vecdot", axis, b.ndim());
    requireEqualLengths("vecdot", a, b, axisOfA, axisOfB);
    Broadcasting.shape("vecdot", a.shape().remove(axisOfA), b.shape().remove(axisOfB));
    try (Temporaries temporaries = new Temporaries()) {
      Tensor conjugate = conjugate(temporaries, a);
      Layout rows = Rearranging.insert(withLast(conjugate.layout(), axisOfA), 1L << (a.ndim() - 1));
      Layout columns = Rearranging.insert(withLast(b.layout(), axisOfB), 1L << b.ndim());
      Tensor dots =
          temporaries.own(
              MatrixProducts.matmul(
                  "vecdot", temporaries.view(conjugate, rows), temporaries.view(b, columns)));
      return dots.view(Rearranging.drop(dots.layout(), 0b11L << (dots.ndim() - 2)));
    }
  }

  public static Tensor tensordot(Tensor a, Tensor b, int count) {
    int most = Math.min(a.ndim(), b.ndim());
    if (count < 0 || count > most) {
      throw MatrixProducts.mismatch(
          "tensordot", a, b, "the count of axes must be from 0 to " + most + ", not " + count);
    }
    int[] last = Arrays.copyOfRange(AxisLists.identity(a.ndim()), a.ndim() - count, a.ndim());
    return contract("tensordot", a, b, last, AxisLists.identity(count));
  }

  public static Tensor tensordot(Tensor a, Tensor b, Axes axesOfA, Axes axesOfB) {
    if (axesOfA.isKept() || axesOfB.isKept()) {
      throw new IllegalArgumentException("tensordot: keepdims does not apply; leave it out");
    }
    int[] ofA = AxisLists.normalize("tensordot", axesOfA.toArray(a.ndim()), a.ndim());
    int[] ofB = AxisLists.normalize("tensordot", axesOfB.toArray(b.ndim()), b.ndim());
    if (ofA.length != ofB.length) {
      throw new IllegalArgumentException(
          "tensordot: the axes %s and %s do not pair up; name as many of each array"
              .formatted(Arrays.toString(ofA), Arrays.toString(ofB)));
    }
    return contract("tensordot", a, b, ofA, ofB);
  }

  public static Tensor dot(Tensor a, Tensor b) {
    Devices.requireSame("dot", a, b);
    if (a.ndim() == 0 || b.ndim() == 0) {
      return Arithmetic.MULTIPLY.apply(a, b);
    }
    return a.ndim() == 1 || b.ndim() <= 2
        ? MatrixProducts.matmul("dot", a, b)
        : contract("dot", a, b, new int[] {a.ndim() - 1}, new int[] {b.ndim() - 2});
  }

  public static Tensor outer(Tensor a, Tensor b) {
    Devices.requireSame("outer", a, b);
    try (Temporaries temporaries = new Temporaries()) {
      return Arithmetic.MULTIPLY.apply(
          temporaries.reshape(a, a.size(), 1), temporaries.reshape(b, 1, b.size()));
    }
  }

  /**
   * The Kronecker product. Each axis of the result merges one of {@code a} (outer) with one of
   * {@code b} (inner).
   */
  public static Tensor kron(Tensor a, Tensor b) {
    Devices.requireSame("kron", a, b);
    long[] lengths = new long[Math.max(a.ndim(), b.ndim())];
    Shape ofA = Shape.of();
    Shape ofB = Shape.of();
    for (int axis = -lengths.length; axis < 0; axis++) {
      long outer = -axis <= a.ndim() ? a.shape().get(axis) : 1;
      long inner = -axis <= b.ndim() ? b.shape().get(axis) : 1;
      lengths[lengths.length + axis] = Shape.of(outer, inner).size();
      // Without the axes of length 1, any result that has a size has at most 64 of these.
      if (outer != 1) {
        ofA = ofA.append(outer);
        ofB = ofB.append(1);
      }
      if (inner != 1) {
        ofA = ofA.append(1);
        ofB = ofB.append(inner);
      }
    }
    try (Temporaries temporaries = new Temporaries()) {
      Tensor products =
          temporaries.own(
              Arithmetic.MULTIPLY.apply(
                  temporaries.reshape(a, ofA.toArray()), temporaries.reshape(b, ofB.toArray())));
      return Views.reshape(products, lengths);
    }
  }

  /** The tensor itself if it is real, and otherwise a pending conjugate. */
  static Tensor conjugate(Temporaries temporaries, Tensor x) {
    return Kind.isComplex(x.dtype()) ? temporaries.own(Arithmetic.CONJ.apply(x)) : x;
  }

  private static Tensor contract(String function, Tensor a, Tensor b, int[] ofA, int[] ofB) {
    Devices.requireSame(function, a, b);
    for (int i = 0; i < ofA.length; i++) {
      requireEqualLengths(function, a, b, ofA[i], ofB[i]);
    }
    int[] rows = others(ofA, a.ndim());
    int[] columns = others(ofB, b.ndim());
    Views.requireDimensions(function, rows.length + columns.length);
    long[] lengths = new long[rows.length + columns.length];
    Arrays.setAll(
        lengths,
        i -> i < rows.length ? a.shape().get(rows[i]) : b.shape().get(columns[i - rows.length]));
    try (Temporaries temporaries = new Temporaries()) {
      Tensor left = asMatrix(temporaries, a, rows, ofA);
      Tensor right = asMatrix(temporaries, b, ofB, columns);
      return Views.reshape(temporaries.own(MatrixProducts.matmul(function, left, right)), lengths);
    }
  }

  private static Tensor asMatrix(Temporaries temporaries, Tensor x, int[] rows, int[] columns) {
    return temporaries.reshape(
        temporaries.view(x, Rearranging.select(x.layout(), joined(rows, columns))),
        Rearranging.select(x.layout(), rows).size(),
        Rearranging.select(x.layout(), columns).size());
  }

  private static void requireEqualLengths(
      String function, Tensor a, Tensor b, int axisOfA, int axisOfB) {
    if (a.shape().get(axisOfA) != b.shape().get(axisOfB)) {
      throw MatrixProducts.mismatch(
          function,
          a,
          b,
          "axis "
              + axisOfA
              + " of the first must be as long as axis "
              + axisOfB
              + " of the second");
    }
  }

  private static Layout withLast(Layout layout, int axis) {
    int[] last = {axis};
    return Rearranging.select(layout, joined(others(last, layout.ndim()), last));
  }

  private static int[] others(int[] axes, int ndim) {
    long set = AxisLists.toSet(axes);
    int[] others = new int[ndim - axes.length];
    for (int axis = 0, count = 0; axis < ndim; axis++) {
      if (!AxisLists.contains(set, axis)) {
        others[count++] = axis;
      }
    }
    return others;
  }

  private static int[] joined(int[] first, int[] second) {
    int[] both = Arrays.copyOf(first, first.length + second.length);
    System.arraycopy(second, 0, both, first.length, second.length);
    return both;
  }
}
