package org.ndcl.internal.ir.math;

import static org.ndcl.internal.ir.math.PartMath.choose;
import static org.ndcl.internal.ir.math.PartMath.isAbove;
import static org.ndcl.internal.ir.math.PartMath.isBelow;
import static org.ndcl.internal.ir.math.PartMath.isSingle;
import static org.ndcl.internal.ir.math.PartMath.magnitude;

import java.util.function.DoubleUnaryOperator;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;

/**
 * A power of four that moves a complex number away from both ends of the floating-point range, so
 * that its parts can be added without overflow and multiplied without losing bits.
 */
record ComplexScaling(Term isHuge, Term isTiny, Term part) {
  static ComplexScaling of(Value z) {
    Term x = z.real();
    // A sum that overflows still compares as huge.
    Term size = magnitude(x).plus(magnitude(z.imag()));
    return new ComplexScaling(
        isAbove(size, isSingle(x) ? 0x1p126 : 0x1p1022),
        isBelow(size, isSingle(x) ? 0x1p-102 : 0x1p-969),
        x);
  }

  Term factor() {
    return ofFactor(factor -> factor);
  }

  /** A function of the factor, worked out here and not on the device. */
  Term ofFactor(DoubleUnaryOperator function) {
    double growth = isSingle(part) ? 0x1p48 : 0x1p106;
    Term unlessHuge =
        choose(isTiny, function.applyAsDouble(growth), part.constant(function.applyAsDouble(1)));
    return choose(isHuge, function.applyAsDouble(0.25), unlessHuge);
  }
}
