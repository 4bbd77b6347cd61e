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

  /**
   * {@return the sum}
   *
   * @param other a complex number
   */
  public Complex add(Complex other) {
    return new Complex(real + other.real, imag + other.imag);
  }

  /**
   * {@return the sum}
   *
   * @param other a real number
   */
  public Complex add(double other) {
    return new Complex(real + other, imag);
  }

  /**
   * {@return the difference}
   *
   * @param other a complex number
   */
  public Complex subtract(Complex other) {
    return new Complex(real - other.real, imag - other.imag);
  }

  /**
   * {@return the difference}
   *
   * @param other a real number
   */
  public Complex subtract(double other) {
    return new Complex(real - other, imag);
  }

  /**
   * {@return the product}
   *
   * @param other a complex number
   */
  public Complex multiply(Complex other) {
    return new Complex(
        real * other.real - imag * other.imag, real * other.imag + imag * other.real);
  }

  /**
   * {@return the product}
   *
   * @param other a real number
   */
  public Complex multiply(double other) {
    return new Complex(real * other, imag * other);
  }

  /**
   * {@return the quotient} It squares no part, so huge and tiny numbers divide too. Division by
   * zero gives infinity or NaN.
   *
   * @param other a complex number
   */
  public Complex divide(Complex other) {
    if (other.imag == 0) {
      return divide(other.real == 0 ? 0 : other.real);
    }
    if (Math.abs(other.real) < Math.abs(other.imag)) {
      return new Complex(imag, -real).divide(new Complex(other.imag, -other.real));
    }
    // Halving both numbers keeps the sums below finite.
    double scale = Math.abs(real) + Math.abs(imag) + Math.abs(other.real) > 0x1p1022 ? 0.5 : 1;
    Complex z = multiply(scale);
    double ratio = other.imag / other.real;
    return new Complex(z.real + z.imag * ratio, z.imag - z.real * ratio)
        .divide(other.real * scale + other.imag * scale * ratio);
  }

  /**
   * {@return the quotient}
   *
   * @param other a real number
   */
  public Complex divide(double other) {
    return new Complex(real / other, imag / other);
  }

  /** {@return the distance from zero, without overflow on the way} */
  public double abs() {
    return StrictMath.hypot(real, imag);
  }

  /** {@return the complex conjugate} */
  public Complex conj() {
    return new Complex(real, -imag);
  }

  /** {@return the number in the form {@code (1.0-2.5j)}} */
  @Override
  public String toString() {
    String imaginary = Double.toString(imag);
    return "(" + real + (imaginary.startsWith("-") ? "" : "+") + imaginary + "j)";
  }
}
