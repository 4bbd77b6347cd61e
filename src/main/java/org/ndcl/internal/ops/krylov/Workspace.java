package org.ndcl.internal.ops.krylov;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.math3.complex.Complex;
import org.ndcl.core.Axes;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.arrange.Joining;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.elementwise.ElementFunction;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.host.HostCursor;
import org.ndcl.internal.ops.linalg.MatrixProducts;
import org.ndcl.internal.ops.linalg.Norms;

/**
 * Vector algebra for the steps of a solver. It owns each result until {@link #releaseAllBut}, so an
 * iteration reuses the memory of the one before. Numbers stay on the device as 0-d tensors, and
 * only {@link #read} waits for it.
 */
final class Workspace implements AutoCloseable {
  private static final String NAME = "solver";

  private enum Update implements Formula {
    COMBINE,
    DIVIDE;

    @Override
    public Value apply(Value... in) {
      if (this == COMBINE) {
        Value sum = in[0];
        for (int i = 1; i < in.length; i += 2) {
          Value scaled =
              in[i].isComplex()
                  ? Formulas.of(Op.MULTIPLY).apply(in[i], in[i + 1])
                  : in[i + 1].eachPart(in[i].real()::times);
          sum = Formulas.of(Op.ADD).apply(sum, scaled);
        }
        return sum;
      }
      Term length = in[1].real();
      Term divisor = Formulas.isZero(length).select(length.constant(1), length);
      return in[0].eachPart(part -> part.over(divisor));
    }
  }

  private final List<Tensor> owned = new ArrayList<>();

  Tensor own(Tensor temporary) {
    owned.add(temporary);
    return temporary;
  }

  Tensor apply(ElementFunction function, Object... operands) {
    return own(function.apply(operands));
  }

  Tensor apply(Operator operator, Tensor vector) {
    return own(operator.apply(vector));
  }

  Tensor copy(Tensor x) {
    return own(Copying.dense(x, x.dtype()));
  }

  Tensor conj(Tensor x) {
    return Kind.isComplex(x.dtype()) ? apply(Arithmetic.CONJ, x) : x;
  }

  Tensor matmul(Tensor a, Tensor b) {
    return own(MatrixProducts.matmul(a, b));
  }

  /** The inner product, with the first vector conjugated. */
  Tensor dot(Tensor x, Tensor y) {
    if (!Kind.isComplex(x.dtype())) {
      return matmul(x, y);
    }
    // A pending read of x that outlived this call would make the next update of x copy it.
    try (Tensor conjugate = Arithmetic.CONJ.apply(x)) {
      return matmul(conjugate, y);
    }
  }

  /** The Euclidean length, which neither overflows nor underflows. */
  Tensor norm(Tensor x) {
    return own(Norms.ofVectors(NAME, x, Axes.ALL, 2));
  }

  Tensor quotient(Tensor dividend, Tensor divisor) {
    return apply(Arithmetic.DIVIDE, dividend, divisor);
  }

  Tensor negative(Tensor x) {
    return apply(Arithmetic.NEGATIVE, x);
  }

  /**
   * Writes {@code x + a * y}, or {@code x + a * y + b * z}, in one pass. The terms come in that
   * order, and the target may be among them.
   */
  static void combine(Tensor target, Tensor... terms) {
    Elementwise.applyInPlace(NAME, target, Update.COMBINE, (Object[]) terms);
  }

  static void combine(Tensor target, Tensor x, double factor, Tensor y) {
    Elementwise.applyInPlace(NAME, target, Update.COMBINE, x, real(factor, x), y);
  }

  /** Writes {@code x} over a real length, or {@code x} itself if that is 0. */
  static void divide(Tensor target, Tensor x, Tensor length) {
    Elementwise.applyInPlace(NAME, target, Update.DIVIDE, x, length);
  }

  static void divide(Tensor target, Tensor x, double length) {
    Elementwise.applyInPlace(NAME, target, Update.DIVIDE, x, real(length, x));
  }

  /** The real part of a 0-d tensor. */
  static double read(Tensor number) {
    return ElementReads.getComplex(number).real();
  }

  /** The elements of several tensors, end to end, in one transfer. */
  Complex[] readAll(List<Tensor> parts) {
    try (Tensor all = Joining.concat(parts, Axes.ALL);
        HostCursor cursor = new HostCursor(all)) {
      Complex[] values = new Complex[(int) all.size()];
      for (int i = 0; i < values.length; i++) {
        Scalar element = cursor.next();
        values[i] = new Complex(element.realValue(), element.imagValue());
      }
      return values;
    }
  }

  /** Releases every result but the given ones, which are computed so that they need no other. */
  void releaseAllBut(Tensor... kept) {
    List<Tensor> remaining = Arrays.asList(kept);
    remaining.forEach(Planner::materialize);
    owned.stream().filter(tensor -> !remaining.contains(tensor)).forEach(Tensor::close);
    owned.retainAll(remaining);
  }

  @Override
  public void close() {
    releaseAllBut();
  }

  private static Scalar real(double value, Tensor like) {
    return Scalar.ofComplex(value, 0, Kind.part(like.dtype()));
  }
}
