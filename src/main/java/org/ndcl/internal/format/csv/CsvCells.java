package org.ndcl.internal.format.csv;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.format.PlainNumber;
import org.ndcl.internal.ir.Half;
import org.ndcl.internal.ir.Kind;

/** Parses cells into the elements of one dtype, rounding each at most once. */
final class CsvCells {
  /** Any integer of this many characters fits a long. */
  private static final int SHORT_INTEGER = 18;

  private static final int MAX_INTEGER_DIGITS = 20;

  private final DType dtype;
  private final NumberSyntax syntax;
  private final CsvSettings settings;
  private final PlainNumber plain;

  CsvCells(DType dtype, NumberSyntax syntax, CsvSettings settings) {
    this.settings = settings;
    this.plain = new PlainNumber(syntax.decimal());
    this.dtype = dtype;
    this.syntax = syntax;
  }

  /** Whether some dtype and some syntax would read the cell. */
  static boolean isValue(String cell) {
    return syntaxOf(cell) != null || isTruthValue(cell);
  }

  static boolean isTruthValue(String cell) {
    return cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false");
  }

  /** Returns the plainest syntax in which the cell is a real or complex number, or null. */
  static @Nullable NumberSyntax syntaxOf(String cell) {
    for (NumberSyntax syntax : NumberSyntax.ALL) {
      if (isNumber(cell, syntax)) {
        return syntax;
      }
    }
    return null;
  }

  static boolean isNumber(String cell, NumberSyntax syntax) {
    Parts parts = Parts.of(cell);
    return parts == null
        ? syntax.toJava(cell) != null
        : syntax.toJava(parts.real) != null && syntax.toJava(parts.imaginary) != null;
  }

  static boolean hasNaN(DType dtype) {
    return switch (dtype) {
      case FLOAT16, FLOAT32, FLOAT64, COMPLEX64, COMPLEX128 -> true;
      default -> false;
    };
  }

  /** Appends the cell's value, or returns false if it is none of this dtype. */
  boolean put(PackedText cells, int index, ByteBuffer out) {
    if (!settings.isStatedMissing(cells, index)
        && cells.readNumber(index, plain)
        && putPlain(out)) {
      return true;
    }
    String cell = cells.get(index);
    return put(settings.isMissing(cell) ? "nan" : cell, out);
  }

  private boolean put(String text, ByteBuffer out) {
    String cell = isTruthValue(text) ? digitFor(text) : text;
    return switch (dtype) {
      case FLOAT16, FLOAT32, FLOAT64 -> putReal(cell, dtype, out);
      case COMPLEX64, COMPLEX128 -> putComplex(cell, out);
      default -> putInteger(cell, out);
    };
  }

  private boolean putPlain(ByteBuffer out) {
    if (dtype == DType.INT64 && plain.isLong()) {
      out.putLong(plain.toLong());
      return true;
    }
    double value =
        dtype == DType.FLOAT64
            ? plain.toDouble()
            : dtype == DType.FLOAT32 ? plain.toFloat() : Double.NaN;
    if (Double.isNaN(value)) {
      return false;
    }
    if (dtype == DType.FLOAT64) {
      out.putDouble(value);
    } else {
      out.putFloat((float) value);
    }
    return true;
  }

  private static String digitFor(String truthValue) {
    return Boolean.parseBoolean(truthValue) ? "1" : "0";
  }

  private boolean putReal(String cell, DType type, ByteBuffer out) {
    String number = syntax.toJava(cell);
    if (number == null) {
      return false;
    }
    switch (type) {
      case FLOAT64 -> out.putDouble(Double.parseDouble(number));
      case FLOAT32 -> out.putFloat(Float.parseFloat(number));
      default -> out.putShort((short) parseHalf(number));
    }
    return true;
  }

  private boolean putComplex(String cell, ByteBuffer out) {
    Parts parts = Parts.of(cell);
    DType part = Kind.part(dtype);
    return putReal(parts == null ? cell : parts.real, part, out)
        && putReal(parts == null ? "0" : parts.imaginary, part, out);
  }

  /** Rounding twice, through a double, can land on a tie between halves. The digits break it. */
  private static int parseHalf(String number) {
    double value = Double.parseDouble(number);
    int below = Half.fromDouble(Math.nextDown(value));
    int above = Half.fromDouble(Math.nextUp(value));
    boolean isTie = below != above && value != 0 && (double) (float) value == value;
    int side = isTie ? new BigDecimal(number).compareTo(new BigDecimal(value)) : 0;
    if (side == 0) {
      return Half.fromDouble(value);
    }
    return side < 0 ? below : above;
  }

  private boolean putInteger(String cell, ByteBuffer out) {
    String number = syntax.toJava(cell);
    BigInteger value = number == null ? null : parseWhole(number);
    if (value == null || !fits(value)) {
      return false;
    }
    switch (dtype.itemSize()) {
      case 1 -> out.put(value.byteValue());
      case 2 -> out.putShort(value.shortValue());
      case 4 -> out.putInt(value.intValue());
      default -> out.putLong(value.longValue());
    }
    return true;
  }

  /** Takes 12.0 and 1e3 too, as spreadsheets and {@code numpy.savetxt} write integers. */
  private static @Nullable BigInteger parseWhole(String number) {
    if (number.length() <= SHORT_INTEGER && isSignAndDigits(number)) {
      return BigInteger.valueOf(Long.parseLong(number));
    }
    try {
      BigDecimal value = new BigDecimal(number).stripTrailingZeros();
      long digits = (long) value.precision() - value.scale();
      return value.scale() <= 0 && digits <= MAX_INTEGER_DIGITS ? value.toBigInteger() : null;
    } catch (NumberFormatException | ArithmeticException notFinite) {
      return null;
    }
  }

  static boolean isSignAndDigits(String number) {
    for (int at = 0; at < number.length(); at++) {
      if (number.charAt(at) == '.' || number.charAt(at) > '9') {
        return false;
      }
    }
    return true;
  }

  private boolean fits(BigInteger value) {
    int bits = dtype == DType.BOOL ? 1 : dtype.itemSize() * Byte.SIZE;
    return switch (dtype) {
      case INT8, INT16, INT32, INT64 -> value.bitLength() < bits;
      default -> value.signum() >= 0 && value.bitLength() <= bits;
    };
  }

  /** The two texts in Python's {@code (1+2j)}, {@code 1+2j} or {@code 2j}. */
  private record Parts(String real, String imaginary) {
    static @Nullable Parts of(String cell) {
      boolean bracketed = cell.startsWith("(") && cell.endsWith("j)");
      if (!bracketed && !cell.endsWith("j")) {
        return null;
      }
      String sum =
          bracketed ? cell.substring(1, cell.length() - 2) : cell.substring(0, cell.length() - 1);
      for (int at = 1; at < sum.length(); at++) {
        boolean isSign = sum.charAt(at) == '+' || sum.charAt(at) == '-';
        if (isSign && Character.toLowerCase(sum.charAt(at - 1)) != 'e') {
          // Older versions of NumPy write 1+-2j.
          return new Parts(
              sum.substring(0, at), sum.substring(sum.startsWith("+-", at) ? at + 1 : at));
        }
      }
      return new Parts("0", sum);
    }
  }
}
