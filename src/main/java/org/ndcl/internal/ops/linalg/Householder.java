package org.ndcl.internal.ops.linalg;

import static java.util.Objects.requireNonNull;
import static org.ndcl.internal.ops.linalg.MatrixProducts.matmul;
import static org.ndcl.internal.ops.linalg.MatrixProducts.subtractProduct;
import static org.ndcl.internal.ops.linalg.Panels.adjoint;
import static org.ndcl.internal.ops.linalg.Panels.block;

import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.core.QrMode;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.PanelPlan;
import org.ndcl.internal.backend.PanelPlan.Step;
import org.ndcl.internal.grad.FactorRules;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.MatrixChecks;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.tracking.Tracking;

/**
 * The QR decomposition, one strip of columns at a time. The reflections of a strip are held in the
 * compact WY form {@code I - V T V^H}, so that matrix products apply them. A strip is halved down
 * to panels, and the halves' forms are joined as Elmroth and Gustavson do.
 */
public final class Householder {
  private static final int STRIP = 4 * PanelPlan.MAX_PANEL_WIDTH;

  private final Tensor reduced;
  private final long rows;
  private final long reflections;

  /** Every V, in the columns that it cleared. */
  private final Tensor vectors;

  /** The T of each strip, one below the other. */
  private final Tensor triangles;

  private Householder(Temporaries temporaries, Tensor reduced) {
    this.reduced = reduced;
    this.rows = reduced.shape().get(1);
    this.reflections = Math.min(rows, reduced.shape().get(2));
    long count = reduced.shape().get(0);
    Scalar zero = new Scalar(reduced.dtype(), 0, 0);
    this.vectors = temporaries.filled(reduced, Shape.of(count, rows, reflections), zero);
    this.triangles =
        temporaries.filled(
            reduced, Shape.of(count, reflections, Math.min(reflections, STRIP)), zero);
  }

  public static List<Tensor> qr(Tensor x, QrMode mode) {
    if (Tracking.sees(x)) {
      return FactorRules.qr(x, () -> qr(x, mode));
    }
    requireNonNull(mode, "mode");
    MatrixChecks.requireMatrices("qr", x);
    DType dtype = MatrixChecks.workingType("qr", x);
    long rows = x.shape().get(-2);
    long inner = mode == QrMode.COMPLETE ? rows : Math.min(rows, x.shape().get(-1));
    try (Temporaries temporaries = new Temporaries()) {
      Tensor q = Panels.identities(temporaries, x, dtype, x.shape().with(-1, inner));
      if (x.size() == 0) {
        return Temporaries.keep(
            List.of(q, temporaries.allocate(x, dtype, x.shape().with(-2, inner))));
      }
      Tensor r = Panels.copy(temporaries, x, dtype);
      Householder householder = new Householder(temporaries, r);
      householder.reduce();
      householder.multiply(Panels.stack(temporaries, q));
      if (inner < rows) {
        // A view would keep the whole tall matrix in memory.
        r = Panels.copy(temporaries, temporaries.slice(r, 1, 0, inner), dtype);
      }
      return List.of(Temporaries.keep(q), Panels.unstack(r, MatrixChecks.stackShape(x)));
    }
  }

  private void reduce() {
    for (long start = 0; start < reflections; start += STRIP) {
      long end = Math.min(start + STRIP, reflections);
      reduce(start, end);
      applyAdjoint(start, end, reduced.shape().get(2));
    }
  }

  /** Clears some columns of one strip, to which all earlier reflections have been applied. */
  private void reduce(long start, long end) {
    if (end - start <= PanelPlan.MAX_PANEL_WIDTH) {
      try (Tensor t = triangle(start, end)) {
        Panels.run(Step.HOUSEHOLDER, start, end, reduced, vectors, t);
      }
      return;
    }
    long middle = Panels.middle(start, end);
    reduce(start, middle);
    applyAdjoint(start, middle, end);
    reduce(middle, end);
    join(start, middle, end);
  }

  /** Fills the corner of T between two halves with {@code -T1 V1^H V2 T2}. */
  private void join(long start, long middle, long end) {
    long strip = start - start % STRIP;
    try (Tensor v1 = block(vectors, middle, rows, start, middle);
        Tensor v2 = block(vectors, middle, rows, middle, end);
        Tensor t1 = triangle(start, middle);
        Tensor t2 = triangle(middle, end);
        Tensor weights = weights(t1, v1, v2);
        Tensor corner = block(triangles, start, middle, middle - strip, end - strip)) {
      subtractProduct(corner, weights, t2);
    }
  }

  /** Applies the reflections from the start to the middle to the columns from there to the end. */
  private void applyAdjoint(long start, long middle, long end) {
    if (middle < end) {
      try (Tensor columns = block(reduced, start, rows, middle, end);
          Tensor t = triangle(start, middle);
          Tensor adjoint = adjoint(t)) {
        reflect(columns, start, middle, adjoint);
      }
    }
  }

  /** Turns identities into Q. From the last strip to the first, each changes only one corner. */
  private void multiply(Tensor q) {
    for (long start = (reflections - 1) / STRIP * STRIP; start >= 0; start -= STRIP) {
      long end = Math.min(start + STRIP, reflections);
      try (Tensor corner = block(q, start, rows, start, q.shape().get(2));
          Tensor t = triangle(start, end)) {
        reflect(corner, start, end, t);
      }
    }
  }

  private void reflect(Tensor columns, long start, long end, Tensor t) {
    try (Tensor v = block(vectors, start, rows, start, end);
        Tensor weights = weights(t, v, columns)) {
      subtractProduct(columns, v, weights);
    }
  }

  /** Returns {@code T V^H C}. */
  private static Tensor weights(Tensor t, Tensor v, Tensor c) {
    try (Tensor adjoint = adjoint(v);
        Tensor dots = matmul("qr", adjoint, c)) {
      return matmul("qr", t, dots);
    }
  }

  private Tensor triangle(long start, long end) {
    long strip = start - start % STRIP;
    return block(triangles, start, end, start - strip, end - strip);
  }
}
