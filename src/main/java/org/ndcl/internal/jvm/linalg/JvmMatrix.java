package org.ndcl.internal.jvm.linalg;

import java.nio.ByteBuffer;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.Operand;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.HostBytes;

/**
 * In-place access to one matrix of a stack, with the arithmetic of its type as in {@code
 * panel_runs.cl}. Real types ignore imaginary parts, and single precision rounds every operation.
 */
final class JvmMatrix {
  private final HostBytes bytes;
  private final boolean isSingle;
  private final boolean isComplex;
  private final int partSize;
  private final long first;
  private final long rowStep;
  private final long columnStep;

  JvmMatrix(Operand stack, HostBytes bytes, long matrix) {
    Layout layout = stack.layout();
    DType part = Kind.part(stack.type());
    int itemSize = stack.type().itemSize();
    this.bytes = bytes;
    this.isSingle = part == DType.FLOAT32;
    this.isComplex = part != stack.type();
    this.partSize = part.itemSize();
    this.first = (layout.offset() + matrix * layout.stride(0)) * itemSize;
    this.rowStep = layout.stride(1) * itemSize;
    this.columnStep = layout.stride(2) * itemSize;
  }

  /** Reads an element of an INT64 column, such as the pivots. */
  long getLong(long row) {
    return bytes.bitsAt(at(row, 0), Long.BYTES);
  }

  void setLong(long row, long value) {
    bytes.putBits(at(row, 0), Long.BYTES, value);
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

  /** Swaps two rows, in the columns from {@code from} up to {@code to}. */
  void swapRows(long row, long other, long from, long to) {
    for (long column = from; column < to && row != other; column++) {
      Complex held = get(row, column);
      set(row, column, get(other, column));
      set(other, column, held);
    }
  }

  /** {@code value} minus the dot product of the weights and a row, from a column on. */
  Complex minusAlongRow(Complex value, long row, long column, Complex[] weights, int terms) {
    return minusAlong(value, at(row, column), columnStep, weights, terms);
  }

  Complex minusAlongColumn(Complex value, long row, long column, Complex[] weights, int terms) {
    return minusAlong(value, at(row, column), rowStep, weights, terms);
  }

  Complex minus(Complex a, Complex b) {
    return new Complex(round(a.real() - b.real()), round(a.imag() - b.imag()));
  }

  Complex times(Complex a, Complex b) {
    double real = round(a.real() * b.real());
    return new Complex(
        isComplex ? round(real - round(a.imag() * b.imag())) : real,
        isComplex ? round(round(a.imag() * b.real()) + round(a.real() * b.imag())) : 0);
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
    return over(times(times(a, scale), turn), times(scaled, turn).real());
  }

  double sqrt(double x) {
    return round(Math.sqrt(x));
  }

  /** The power of two that brings a number of this size near 1. Multiplying by it is exact. */
  double scaleFor(double size) {
    int least = isSingle ? Float.MIN_EXPONENT : Double.MIN_EXPONENT;
    return Math.scalb(1.0, Math.max(least, Math.min(-Math.getExponent(size), -least)));
  }

  static double size(Complex z) {
    return Math.abs(z.real()) + Math.abs(z.imag());
  }

  static Complex conjugate(Complex z) {
    return new Complex(z.real(), -z.imag());
  }

  /** The hot loop of a panel, which therefore keeps its sums in doubles and not in objects. */
  private Complex minusAlong(Complex value, long from, long step, Complex[] weights, int terms) {
    double real = value.real();
    double imag = value.imag();
    long at = from;
    for (int k = 0; k < terms; k++, at += step) {
      if (isComplex) {
        Complex product = times(new Complex(read(at), read(at + partSize)), weights[k]);
        real = round(real - product.real());
        imag = round(imag - product.imag());
      } else {
        real = round(real - round(read(at) * weights[k].real()));
      }
    }
    return new Complex(real, imag);
  }

  private double round(double x) {
    return isSingle ? (double) (float) x : x;
  }

  private long at(long row, long column) {
    return first + row * rowStep + column * columnStep;
  }

  private double read(long at) {
    ByteBuffer window = bytes.window(at);
    return isSingle ? window.getFloat(HostBytes.index(at)) : window.getDouble(HostBytes.index(at));
  }

  private void write(long at, double value) {
    if (isSingle) {
      bytes.window(at).putFloat(HostBytes.index(at), (float) value);
    } else {
      bytes.window(at).putDouble(HostBytes.index(at), value);
    }
  }
}
