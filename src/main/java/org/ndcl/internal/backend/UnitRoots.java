package org.ndcl.internal.backend;

import org.ndcl.core.Complex;

/**
 * The powers of {@code exp(-2 pi i / order)}, from two tables of about the order's square root. A
 * power is {@code coarse + coarse * fine}. The fine table holds its roots less one, so the product
 * is small, and its rounding hardly counts.
 */
public final class UnitRoots {
  private final int fineBits;
  private final Complex[] fine;
  private final Complex[] coarse;

  UnitRoots(long order) {
    fineBits = fineBits(order);
    fine = new Complex[1 << fineBits];
    for (int power = 0; power < fine.length; power++) {
      double halfSine = direct(power, 2 * order).imag();
      fine[power] = Complex.of(-2 * halfSine * halfSine, direct(power, order).imag());
    }
    coarse = new Complex[coarseCount(order)];
    for (int i = 0; i < coarse.length; i++) {
      coarse[i] = direct((long) i << fineBits, order);
    }
  }

  /** How many of a power's low bits select from the fine table. */
  public static int fineBits(long order) {
    return (Long.SIZE - Long.numberOfLeadingZeros(order - 1)) / 2;
  }

  /** The size of both tables together. */
  public static int entries(long order) {
    return (1 << fineBits(order)) + coarseCount(order);
  }

  /**
   * One power, below the order. Integers reduce the angle to an eighth of a circle, so the roots on
   * the axes are exact and the others are symmetric.
   */
  static Complex direct(long power, long order) {
    long quarters = (4 * power + order / 2) / order;
    double angle = Math.PI / 2 * ((double) (4 * power - quarters * order) / (double) order);
    double cosine = StrictMath.cos(angle);
    double sine = StrictMath.sin(angle);
    return switch ((int) quarters % 4) {
      case 0 -> Complex.of(cosine, -sine);
      case 1 -> Complex.of(-sine, -cosine);
      case 2 -> Complex.of(-cosine, sine);
      default -> Complex.of(sine, cosine);
    };
  }

  /** The fine table, and then the coarse one. */
  Complex entry(int index) {
    return index < fine.length ? fine[index] : coarse[index - fine.length];
  }

  Complex power(long power) {
    Complex near = coarse[(int) (power >> fineBits)];
    Complex rest = fine[(int) power & (fine.length - 1)];
    return Complex.of(
        near.real() + (near.real() * rest.real() - near.imag() * rest.imag()),
        near.imag() + (near.real() * rest.imag() + near.imag() * rest.real()));
  }

  private static int coarseCount(long order) {
    return (int) ((order - 1) >> fineBits(order)) + 1;
  }
}
