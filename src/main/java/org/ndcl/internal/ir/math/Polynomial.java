package org.ndcl.internal.ir.math;

import org.ndcl.internal.ir.Term;

/** A polynomial with coefficients for FLOAT32 and for FLOAT64, the constant term first. */
final class Polynomial {
  /** Up to this many terms, one chain of multiply-adds is short enough. */
  private static final int MAX_TERMS_IN_ONE_CHAIN = 6;

  private final double[] forSingle;
  private final double[] forDouble;
  private final double singleCentre;
  private final double doubleCentre;

  Polynomial(double[] forSingle, double[] forDouble) {
    this(forSingle, forDouble, 0, 0);
  }

  private Polynomial(
      double[] forSingle, double[] forDouble, double singleCentre, double doubleCentre) {
    this.forSingle = forSingle;
    this.forDouble = forDouble;
    this.singleCentre = singleCentre;
    this.doubleCentre = doubleCentre;
  }

  /** The polynomial with these coefficients in the distance from a centre. */
  Polynomial about(double singleCentre, double doubleCentre) {
    return new Polynomial(forSingle, forDouble, singleCentre, doubleCentre);
  }

  /**
   * Horner's rule. A long polynomial takes its odd and its even terms apart, which halves the chain
   * of latencies. The constant term comes last, for the sake of rounding.
   */
  Term at(Term argument) {
    double centre = FloatBits.either(argument, singleCentre, doubleCentre);
    Term x = centre == 0 ? argument : argument.minus(centre);
    double[] terms = PartMath.isSingle(x) ? forSingle : forDouble;
    if (terms.length <= MAX_TERMS_IN_ONE_CHAIN) {
      return horner(terms, 0, 1, x);
    }
    Term square = x.times(x);
    return horner(terms, 2, 2, square).fma(x, horner(terms, 1, 2, square)).fma(x, terms[0]);
  }

  private static Term horner(double[] terms, int first, int step, Term x) {
    return first + step >= terms.length
        ? x.constant(terms[first])
        : horner(terms, first + step, step, x).fma(x, terms[first]);
  }
}
