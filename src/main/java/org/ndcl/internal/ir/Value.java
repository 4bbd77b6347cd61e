package org.ndcl.internal.ir;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;

/** An element of any dtype in a program that is being built: one term, or two if complex. */
public final class Value {
  private final Term real;
  private final @Nullable Term imag;

  private Value(Term real, @Nullable Term imag) {
    this.real = real;
    this.imag = imag;
  }

  public static Value of(Term real) {
    return new Value(real, null);
  }

  public static Value complex(Term real, Term imag) {
    return new Value(real, imag);
  }

  /** The reverse of {@link #parts}. */
  public static Value ofParts(List<Term> parts) {
    return new Value(parts.get(0), parts.size() > 1 ? parts.get(1) : null);
  }

  public DType type() {
    if (imag == null) {
      return real.type();
    }
    return real.type() == DType.FLOAT32 ? DType.COMPLEX64 : DType.COMPLEX128;
  }

  public boolean isComplex() {
    return imag != null;
  }

  public Term real() {
    return real;
  }

  /** Zero for a real value. */
  public Term imag() {
    return imag != null ? imag : real.constant(0);
  }

  public List<Term> parts() {
    return imag == null ? List.of(real) : List.of(real, imag);
  }

  public Value eachPart(UnaryOperator<Term> function) {
    return new Value(function.apply(real), imag == null ? null : function.apply(imag));
  }

  /**
   * Converts as {@code astype} does. All 196 pairs of dtypes reduce to a few backend conversions.
   */
  public Value to(DType target) {
    DType part = Kind.part(target);
    Term converted = real.to(part);
    if (part != target) {
      return complex(converted, imag != null ? imag.to(part) : converted.constant(0));
    }
    return of(imag != null && target == DType.BOOL ? converted.or(imag.to(target)) : converted);
  }
}
