package org.ndcl.internal.ops.linalg;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Variables;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.arrange.Diagonals;
import org.ndcl.internal.ops.arrange.Joining;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.reduce.Moments;

/** Covariances and correlations, as a matrix product of the deviations from the means. */
public final class Covariance {
  private Covariance() {}

  public static Tensor cov(Tensor x, @Nullable Tensor y, Variables variables, int ddof) {
    try (Temporaries temporaries = new Temporaries()) {
      return squeezed(covariances("cov", temporaries, x, y, variables, ddof));
    }
  }

  public static Tensor corrcoef(Tensor x, @Nullable Tensor y, Variables variables) {
    try (Temporaries temporaries = new Temporaries()) {
      Tensor c = covariances("corrcoef", temporaries, x, y, variables, 1);
      if (c.size() == 1) {
        // Exactly 1, or NaN for a constant, which dividing by two roots would not give.
        return squeezed(temporaries.own(Arithmetic.DIVIDE.apply(c, c)));
      }
      Tensor variances = temporaries.own(Diagonals.diagonal("corrcoef", c, 0, 0, 1));
      Tensor spreads =
          Planner.materialize(
              temporaries.derive(
                  "corrcoef", Kind.part(c.dtype()), in -> in[0].apply(Op.SQRT), variances));
      // Rounding can carry a quotient just past 1.
      return Elementwise.apply(
          "corrcoef",
          c.dtype(),
          OpCost.MODERATE,
          in -> in[0].eachPart(part -> clipped(part.over(in[1].real()).over(in[2].real()))),
          c,
          temporaries.view(spreads, Rearranging.insert(spreads.layout(), 0b10)),
          spreads);
    }
  }

  private static Tensor covariances(
      String function,
      Temporaries temporaries,
      Tensor x,
      @Nullable Tensor y,
      Variables variables,
      int ddof) {
    boolean inColumns = variables.equals(Variables.COLUMNS);
    Tensor rows = asRows(function, temporaries, x, inColumns && x.ndim() == 2);
    if (y != null) {
      Devices.requireSame(function, x, y);
      // As in NumPy, a second array of one row is one variable either way.
      boolean transposes = inColumns && y.ndim() == 2 && y.shape().get(0) != 1;
      Tensor more = asRows(function, temporaries, y, transposes);
      if (more.shape().get(1) != rows.shape().get(1)) {
        throw MatrixProducts.mismatch(function, x, y, "they need equally many observations");
      }
      rows = temporaries.own(Joining.along(function, List.of(rows, more), 0));
    }
    DType dtype = Promotion.widest(rows.dtype());
    Tensor values = temporaries.as(rows, dtype);
    Tensor means =
        Planner.materialize(temporaries.own(Moments.mean(values, Axes.of(1).keepdims())));
    Tensor deviations = temporaries.own(Arithmetic.SUBTRACT.apply(values, means));
    Tensor adjoint =
        temporaries.own(Views.matrixTranspose(Contractions.conjugate(temporaries, deviations)));
    Tensor sums = temporaries.own(MatrixProducts.matmul(function, deviations, adjoint));
    double freedom = Math.max((double) rows.shape().get(1) - ddof, 0);
    return temporaries.own(
        Elementwise.apply(
            function,
            dtype,
            OpCost.CHEAP,
            in -> in[0].eachPart(part -> part.times(in[1].real())),
            sums,
            Scalar.ofComplex(1 / freedom, 0, Kind.part(dtype))));
  }

  private static Tensor asRows(
      String function, Temporaries temporaries, Tensor x, boolean transposes) {
    if (x.ndim() > 2) {
      throw new IllegalArgumentException(
          function + ": shape " + x.shape() + " has more than two axes; reshape it to a matrix");
    }
    return transposes
        ? temporaries.own(Views.matrixTranspose(x))
        : temporaries.view(x, Rearranging.insert(x.layout(), AxisLists.range(0, 2 - x.ndim())));
  }

  private static Term clipped(Term x) {
    return x.apply(Op.MAXIMUM, x.constant(-1)).apply(Op.MINIMUM, x.constant(1));
  }

  private static Tensor squeezed(Tensor matrix) {
    return Views.squeeze(matrix, Axes.ALL);
  }
}
