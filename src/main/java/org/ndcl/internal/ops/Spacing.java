package org.ndcl.internal.ops;

import static org.ndcl.internal.ops.Formulas.isZero;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.Formula;
import org.ndcl.internal.backend.Scalar;
import org.ndcl.internal.backend.Term;
import org.ndcl.internal.backend.Value;

/**
 * The formula of {@code linspace}. With doubles it is NumPy's. Without, each element counts from
 * the nearer end, which keeps FLOAT32 within two ulps of the larger end.
 */
record Spacing(long intervals, boolean isComplex, boolean hasDoubles) implements Formula {
  /** The number of intervals, then the start, stop and step of each part. */
  Scalar[] parameters(Complex start, Complex stop) {
    List<Scalar> parameters = new ArrayList<>();
    parameters.add(new Scalar(DType.INT64, intervals, 0));
    addPart(parameters, start.real(), stop.real());
    if (isComplex) {
      addPart(parameters, start.imag(), stop.imag());
    }
    return parameters.toArray(Scalar[]::new);
  }

  @Override
  public Value apply(Value... x) {
    Term index = x[0].real();
    Term remaining = x[1].real().minus(index);
    List<Term> parts = new ArrayList<>(2);
    for (int i = 2; i < x.length; i += 3) {
      parts.add(part(index, remaining, x[i].real(), x[i + 1].real(), x[i + 2].real()));
    }
    return Value.ofParts(parts);
  }

  private Term part(Term index, Term remaining, Term start, Term stop, Term step) {
    Term forwards = index.to(step.type()).times(step).plus(start);
    if (hasDoubles) {
      return isZero(remaining).select(stop, forwards);
    }
    Term backwards = stop.minus(remaining.to(step.type()).times(step));
    return remaining.isLess(index).select(backwards, forwards);
  }

  private void addPart(List<Scalar> parameters, double start, double stop) {
    // A single interval has nothing inside it, and its step might overflow.
    double step = intervals == 1 ? 0 : (stop - start) / intervals;
    for (double value : new double[] {start, stop, step}) {
      parameters.add(Scalar.ofComplex(value, 0, hasDoubles ? DType.FLOAT64 : DType.FLOAT32));
    }
  }
}
