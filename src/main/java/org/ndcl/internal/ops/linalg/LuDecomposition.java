package org.ndcl.internal.ops.linalg;

import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.PanelPlan;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.grad.FactorRules;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.MatrixChecks;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.arrange.Diagonals;
import org.ndcl.internal.tracking.Tracking;

/** SciPy's {@code lu}: the {@link LuFactors} as three matrices whose product is the input. */
public final class LuDecomposition {
  private LuDecomposition() {}

  public static List<Tensor> of(Tensor x) {
    if (Tracking.sees(x)) {
      return FactorRules.lu(x, () -> of(x));
    }
    MatrixChecks.requireMatrices("lu", x);
    DType dtype = MatrixChecks.workingType("lu", x);
    long rows = x.shape().get(-2);
    long order = Math.min(rows, x.shape().get(-1));
    try (Algebra work = new Algebra()) {
      Temporaries owner = work.owner();
      Tensor swaps =
          Panels.identities(owner, x, Kind.part(dtype), x.shape().with(x.ndim() - 1, rows));
      Tensor factors = work.as(x, dtype);
      if (x.size() > 0) {
        LuFactors lu = LuFactors.of(owner, x, dtype);
        Panels.run(PanelPlan.Step.SWAP, 0, order, Panels.stack(owner, swaps), lu.pivots());
        factors = work.own(Panels.unstack(lu.factors(), MatrixChecks.stackShape(x)));
      }
      Tensor below = work.own(Diagonals.tril(work.slice(factors, -1, 0, order), -1));
      Tensor lower = work.plus(below, Panels.identities(owner, x, dtype, Shape.of(rows, order)));
      Tensor upper = work.own(Diagonals.triu(work.slice(factors, -2, 0, order), 0));
      return Temporaries.keep(List.of(work.transposed(swaps), lower, upper));
    }
  }
}
