package org.ndcl.internal.ops.krylov;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.math3.complex.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.lazy.Transfers;
import org.ndcl.internal.ops.Temporaries;

/** Orthonormal vectors on the device, as the rows of one matrix. */
final class Basis {
  /** A vector that still shrinks in so many passes over the whole basis lies in its span. */
  private static final int MAX_PASSES = 3;

  private final Tensor rows;

  Basis(Tensor prototype, DType dtype, int capacity, long length, Temporaries owner) {
    rows = owner.allocate(prototype, dtype, Shape.of(capacity, length));
  }

  Tensor row(int index, Workspace work) {
    return work.own(
        rows.view(Layout.contiguous(Shape.of(length()), Order.C).movedTo(index * length())));
  }

  long length() {
    return rows.shape().get(1);
  }

  /**
   * Makes a vector orthogonal to the rows before {@code index}, and stores its direction in that
   * row. It overwrites the vector, and as a rule waits for the device once.
   *
   * <p>Classical Gram-Schmidt is two matrix products, and is exact to rounding once a pass has left
   * most of the vector. So a first pass takes out the large components.
   *
   * @param firstLarge the first row along which the vector may have a large component
   * @return the vector's component along each row up to the new one. The last is 0, and the row is
   *     not written, if the vector lies in the span of the others.
   */
  Complex[] append(int index, Tensor vector, int firstLarge) {
    Complex[] components = new Complex[index + 1];
    Arrays.fill(components, Complex.ZERO);
    try (Workspace work = new Workspace()) {
      List<Tensor> parts = new ArrayList<>();
      if (index > 0) {
        parts.add(project(firstLarge, index, vector, work));
      }
      for (int pass = 0; pass < MAX_PASSES; pass++) {
        if (index > 0) {
          parts.add(project(0, index, vector, work));
        }
        parts.add(work.norm(vector));
        Complex[] read = work.readAll(parts);
        parts.clear();
        int early = read.length - index - 1;
        double removed = 0;
        for (int i = 0; i < index; i++) {
          Complex first = i < index - early ? Complex.ZERO : read[i - (index - early)];
          components[i] = components[i].add(first).add(read[early + i]);
          removed = Math.hypot(removed, read[early + i].abs());
        }
        double left = read[read.length - 1].getReal();
        if (left == 0 || (index == length() && Double.isFinite(left))) {
          break;
        }
        if (!(left <= removed)) {
          components[index] = new Complex(left);
          Workspace.divide(row(index, work), vector, left);
          break;
        }
      }
    }
    return components;
  }

  /**
   * Combinations of the first rows, with weights from the host.
   *
   * @param weights a vector for one combination, or a matrix with a row for each
   */
  Tensor combine(Tensor weights, Workspace work) {
    Layout layout = Layout.contiguous(weights.shape(), Order.C);
    Tensor local =
        work.own(Transfers.copy(weights, rows.backend(), rows.dtype(), layout, rows.usmType()));
    return work.matmul(local, block(0, weights.shape().get(-1), work));
  }

  /** Replaces the first rows by combinations, and returns a view of them. */
  Tensor rotate(Tensor weights, Workspace work) {
    Tensor first = block(0, weights.shape().get(0), work);
    try (Workspace own = new Workspace()) {
      Planner.assign("rotate", first, combine(weights, own));
    }
    return first;
  }

  /** Takes a vector's components along some rows out of it, and returns them. */
  private Tensor project(int start, int stop, Tensor vector, Workspace work) {
    try (Workspace own = new Workspace()) {
      Tensor block = block(start, stop, own);
      Tensor components = own.conj(own.matmul(block, own.conj(vector)));
      own.releaseAllBut(block, components);
      Workspace.combine(vector, vector, -1, own.matmul(components, block));
      return work.own(Temporaries.keep(components));
    }
  }

  private Tensor block(long start, long stop, Workspace work) {
    Layout layout = Layout.contiguous(Shape.of(stop - start, length()), Order.C);
    return work.own(rows.view(layout.movedTo(start * length())));
  }
}
