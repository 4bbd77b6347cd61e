package org.ndcl.core;

/**
 * A complex number. As an array element it is a {@link DType#COMPLEX128}.
 *
 * @param real the real part
 * @param imag the imaginary part
 */
public record Complex(double real, double imag) {
  /**
   * {@return the number {@code real + imag * i}}
   *
   * @param real the real part
   * @param imag the imaginary part
   */
  public static Complex of(double real, double imag) {
    return new Complex(real, imag);
  }

  /** {@return the number in the form {@code (1.0-2.5j)}} */
  @Override
  public String toString() {
    String imaginary = Double.toString(imag);
    return "(" + real + (imaginary.startsWith("-") ? "" : "+") + imaginary + "j)";
  }
}
