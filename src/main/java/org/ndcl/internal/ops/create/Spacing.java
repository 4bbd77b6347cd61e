package org.ndcl.internal.ops.create;

import static org.ndcl.internal.ir.math.Formulas.isZero;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;

/**
 * The formula of {@code linspace}. With double precision it is NumPy's. Without, each element is
 * computed from the nearer end, which keeps FLOAT32 within two ulps of the larger end.
 */
record Spacing(Complex start, Complex stop, long intervals, boolean isComplex, boolean hasDoubles) {
  /** The number of intervals, then the start, stop and unit of each part. */
  Scalar[] parameters() {
    List<Scalar> parameters = new ArrayList<>();
    parameters.add(new Scalar(DType.INT64, intervals, 0));
    addPart(parameters, start.real(), stop.real());
    if (isComplex) {
      addPart(parameters, start.imag(), stop.imag());
    }
    return parameters.toArray(new Scalar[0]);
  }

  /**
   * The formula takes each index and then the parameters. It holds neither end, so calls share it.
   */
  Formula formula() {
    return new Steps(isComplex, hasDoubles, stepUnderflows());
  }

  private record Steps(boolean isComplex, boolean hasDoubles, boolean stepUnderflows)
      implements Formula {
    @Override
    public Value apply(Value... x) {
      Term index = x[0].real();
      Term count = x[1].real();
      List<Term> parts = new ArrayList<>(2);
      for (int i = 2; i < x.length; i += 3) {
        parts.add(part(index, count, x[i].real(), x[i + 1].real(), x[i + 2].real()));
      }
      return Value.ofParts(parts);
    }

    private Term part(Term index, Term count, Term first, Term last, Term unit) {
      Term remaining = count.minus(index);
      Term forwards = units(index, count).times(unit).plus(first);
      if (hasDoubles) {
        return isZero(remaining).select(last, forwards);
      }
      Term backwards = last.minus(units(remaining, count).times(unit));
      return remaining.isLess(index).select(backwards, forwards);
    }

    /**
     * A number of steps, in units. The unit is one step, or the whole span if a step underflows.
     */
    private Term units(Term steps, Term count) {
      Term whole = steps.to(workingType(hasDoubles));
      if (!stepUnderflows) {
        return whole;
      }
      Term divisor = count.to(workingType(hasDoubles));
      return isComplex ? whole.times(divisor.constant(1).over(divisor)) : whole.over(divisor);
    }
  }

  private void addPart(List<Scalar> parameters, double first, double last) {
    double unit = stepUnderflows() ? last - first : step(first, last);
    for (double value : new double[] {first, last, unit}) {
      parameters.add(Scalar.ofComplex(value, 0, workingType(hasDoubles)));
    }
  }

  private double step(double first, double last) {
    if (intervals == 1) {
      // A single interval has nothing inside it, and its step might overflow.
      return 0;
    }
    // NumPy divides a complex number through the divisor's reciprocal.
    return isComplex ? (last - first) * (1.0 / intervals) : (last - first) / intervals;
  }

  private boolean stepUnderflows() {
    double least = hasDoubles ? Double.MIN_VALUE : Float.MIN_NORMAL;
    return intervals > 1
        && (Double.compare(start.real(), stop.real()) != 0
            || Double.compare(start.imag(), stop.imag()) != 0)
        && Math.abs(step(start.real(), stop.real())) < least
        && Math.abs(step(start.imag(), stop.imag())) < least;
  }

  private static DType workingType(boolean hasDoubles) {
    return hasDoubles ? DType.FLOAT64 : DType.FLOAT32;
  }
}
