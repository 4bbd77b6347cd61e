package org.ndcl.internal.jvm.linalg;

import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.Operand;
import org.ndcl.internal.backend.PanelPlan;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.HostBytes;

/**
 * In-place access to one matrix of a stack, with the arithmetic of its type as in {@code
 * panel_runs.cl}. Real types ignore imaginary parts, and single precision rounds every operation.
 */
final class JvmMatrix {
  static final Complex ZERO = new Complex(0, 0);

  private static final int DOT_VECTORS = 4;

  private final HostBytes bytes;
  private final boolean isSingle;
  private final boolean isComplex;
  private final int partSize;
  private final long first;
  private final long rowStep;
  private final long columnStep;

  JvmMatrix(Operand stack, long matrix) {
    Layout layout = stack.layout();
    DType part = Kind.part(stack.type());
    int itemSize = stack.type().itemSize();
    this.bytes = stack.block().awaitBytes();
    this.isSingle = part == DType.FLOAT32;
    this.isComplex = part != stack.type();
    this.partSize = part.itemSize();
    this.first = (layout.offset() + matrix * layout.stride(0)) * itemSize;
    this.rowStep = layout.stride(1) * itemSize;
    this.columnStep = layout.stride(2) * itemSize;
  }

  Complex get(long row, long column) {
    long at = at(row, column);
    return new Complex(read(at), isComplex ? read(at + partSize) : 0);
  }

  void set(long row, long column, Complex value) {
    long at = at(row, column);
    write(at, value.real());
    if (isComplex) {
      write(at + partSize, value.imag());
    }
  }

  /**
   * Subtracts {@code factor * terms[k]} from a row's element {@code column + k}, for each k from
   * one on. It is the inner loop of QR, and allocates nothing.
   */
  void subtractFromRow(long row, long column, Complex factor, Complex[] terms, int from) {
    for (int k = from; k < terms.length; k++) {
      long at = at(row, column + k);
      write(at, read(at) - realOfProduct(factor, terms[k]));
      if (isComplex) {
        write(at + partSize, read(at + partSize) - imagOfProduct(factor, terms[k]));
      }
    }
  }

  /** {@code value} minus the dot product of the weights and a row, from a column on. */
  Complex minusAlongRow(Complex value, long row, long column, Complex[] weights, int terms) {
    Complex rest = value;
    for (int k = 0; k < terms; k++) {
      rest = minus(rest, times(get(row, column + k), weights[k]));
    }
    return rest;
  }

  /**
   * The dot product of this matrix's conjugated column with a column of another, from a row on. It
   * adds in the order of {@code partial_dot} on a CPU.
   */
  Complex dot(long column, JvmMatrix other, long otherColumn, long firstRow, long endRow) {
    int stretch = DOT_VECTORS * PanelPlan.VECTOR_BYTES / partSize / (isComplex ? 2 : 1);
    Complex total = ZERO;
    for (long row = firstRow; row < endRow; ) {
      long end = Math.min(row + PanelPlan.TERMS_PER_SUM, endRow);
      long whole = (end - row) / stretch * stretch;
      Complex sum =
          whole == 0 ? ZERO : dotInLanes(at(row, column), other, other.at(row, otherColumn), whole);
      for (row += whole; row < end; row++) {
        sum = plus(sum, times(other.get(row, otherColumn), conjugate(get(row, column))));
      }
      total = plus(total, sum);
    }
    return total;
  }

  Complex plus(Complex a, Complex b) {
    return new Complex(round(a.real() + b.real()), round(a.imag() + b.imag()));
  }

  Complex minus(Complex a, Complex b) {
    return new Complex(round(a.real() - b.real()), round(a.imag() - b.imag()));
  }

  Complex times(Complex a, Complex b) {
    return new Complex(realOfProduct(a, b), isComplex ? imagOfProduct(a, b) : 0);
  }

  Complex times(Complex a, double factor) {
    return new Complex(round(a.real() * factor), isComplex ? round(a.imag() * factor) : 0);
  }

  Complex over(Complex a, double divisor) {
    return new Complex(round(a.real() / divisor), isComplex ? round(a.imag() / divisor) : 0);
  }

  /**
   * Divides by the scaled conjugate. Unlike Smith's method or a reciprocal, this gives exactly 1
   * for z / z, so equal rows cancel.
   */
  Complex over(Complex a, Complex divisor) {
    if (!isComplex) {
      return over(a, divisor.real());
    }
    double scale = scaleFor(size(divisor));
    Complex scaled = times(divisor, scale);
    Complex turn = conjugate(scaled);
    return over(times(times(a, scale), turn), squaredModulus(scaled).real());
  }

  double sqrt(double x) {
    return round(Math.sqrt(x));
  }

  Complex squaredModulus(Complex z) {
    return new Complex(round(round(z.real() * z.real()) + round(z.imag() * z.imag())), 0);
  }

  /** The power of two that brings a number of this size near 1. Multiplying by it is exact. */
  double scaleFor(double size) {
    int least = isSingle ? Float.MIN_EXPONENT : Double.MIN_EXPONENT;
    return Math.scalb(1.0, Math.max(least, Math.min(-Math.getExponent(size), 1 - least)));
  }

  double size(Complex z) {
    return round(Math.abs(z.real()) + Math.abs(z.imag()));
  }

  static Complex conjugate(Complex z) {
    return new Complex(z.real(), -z.imag());
  }

  /** Each part has a lane in one of four vectors, which are added in pairs, and then the lanes. */
  private Complex dotInLanes(long from, JvmMatrix other, long otherFrom, long terms) {
    int lanes = PanelPlan.VECTOR_BYTES / partSize;
    double[] straight = new double[DOT_VECTORS * lanes];
    double[] crossed = new double[straight.length];
    int lane = 0;
    for (long i = 0, x = from, y = otherFrom; i < terms; i++, x += rowStep, y += other.rowStep) {
      straight[lane] = round(straight[lane] + round(read(x) * other.read(y)));
      if (isComplex) {
        double imag = read(x + partSize);
        double otherImag = other.read(y + partSize);
        crossed[lane] = round(crossed[lane] + round(read(x) * otherImag));
        lane++;
        straight[lane] = round(straight[lane] + round(imag * otherImag));
        crossed[lane] = round(crossed[lane] - round(imag * other.read(y)));
      }
      lane = (lane + 1) & (straight.length - 1);
    }
    return new Complex(total(straight, lanes), total(crossed, lanes));
  }

  private double total(double[] vectors, int lanes) {
    double sum = 0;
    for (int i = 0; i < lanes; i++) {
      double low = round(vectors[i] + vectors[lanes + i]);
      double high = round(vectors[2 * lanes + i] + vectors[3 * lanes + i]);
      sum = round(sum + round(low + high));
    }
    return sum;
  }

  private double realOfProduct(Complex a, Complex b) {
    double real = round(a.real() * b.real());
    return isComplex ? round(real - round(a.imag() * b.imag())) : real;
  }

  private double imagOfProduct(Complex a, Complex b) {
    return round(round(a.imag() * b.real()) + round(a.real() * b.imag()));
  }

  private double round(double x) {
    return isSingle ? (double) (float) x : x;
  }

  private long at(long row, long column) {
    return first + row * rowStep + column * columnStep;
  }

  private double read(long at) {
    return isSingle ? bytes.getFloat(at) : bytes.getDouble(at);
  }

  private void write(long at, double value) {
    if (isSingle) {
      bytes.putFloat(at, (float) value);
    } else {
      bytes.putDouble(at, value);
    }
  }
}
