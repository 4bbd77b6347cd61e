package org.ndcl.internal.format.mtx;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import org.ndcl.internal.format.PlainNumber;
import org.ndcl.internal.text.Quoted;

/**
 * Reads the fields of a Matrix Market file, line by line. It holds one field at a time, so no line
 * is too long. Messages give the line and the fault.
 */
final class MtxLines {
  private static final int BUFFER_BYTES = 64 << 10;

  /** The exact decimal of any double is shorter, and the cost of a longer one is quadratic. */
  private static final int MAX_FIELD_LENGTH = 2000;

  private static final int END = -1;

  private final InputStream stream;
  private final byte[] buffer = new byte[BUFFER_BYTES];
  private final byte[] field = new byte[MAX_FIELD_LENGTH];
  private final PlainNumber plain = new PlainNumber('.');
  private int fieldLength;
  private int position;
  private int limit;
  private int next;
  private long line = 1;

  MtxLines(InputStream stream) throws IOException {
    this.stream = stream;
    advance();
  }

  /** Goes to the next field past blank lines, and comments if asked. Returns false at the end. */
  boolean startLine(boolean skipsComments) throws IOException {
    for (boolean isComment = false; next != END; ) {
      if (next == '\n' || next == '\r') {
        boolean isReturn = next == '\r';
        advance();
        line += isReturn && next == '\n' ? 0 : 1;
        isComment = false;
      } else if (isComment || isBlank() || (skipsComments && next == '%')) {
        isComment |= next == '%';
        advance();
      } else {
        return true;
      }
    }
    return false;
  }

  /** Checks that the line has no further field. {@code form} says what it should have. */
  void endLine(String form) throws IOException {
    if (readField()) {
      throw error(Quoted.text(text()) + " is one field too many; the line must have " + form);
    }
  }

  String word(String role) throws IOException {
    requireField(role);
    return text();
  }

  /** A whole number from {@code lowest} to {@code highest}. */
  long integer(String role, long lowest, long highest) throws IOException {
    try {
      long value = readPlain(role) && plain.isLong() ? plain.toLong() : Long.parseLong(text());
      if (value >= lowest && value <= highest) {
        return value;
      }
    } catch (NumberFormatException noInteger) {
      // The one message below serves both faults.
    }
    throw error(
        "%s is %s, and must be an integer from %s to %s"
            .formatted(role, Quoted.text(text()), lowest, highest));
  }

  long unsigned(String role) throws IOException {
    String text = word(role);
    try {
      return Long.parseUnsignedLong(text);
    } catch (NumberFormatException noInteger) {
      throw error(role + " is " + Quoted.text(text) + ", and must be an unsigned 64-bit integer");
    }
  }

  /** A decimal number as C or Fortran writes it, an infinity or NaN. */
  double real(String role) throws IOException {
    double value = readPlain(role) ? plain.toDouble() : Double.NaN;
    return Double.isNaN(value) ? unusualReal(role, text()) : value;
  }

  IOException error(String fault) {
    return new IOException("line " + line + ": " + fault);
  }

  private double unusualReal(String role, String text) throws IOException {
    char last = text.charAt(text.length() - 1);
    // Java would also take 1f, 0x1p3, and control characters around a number.
    if ((last == '.' || Character.isDigit(last))
        && text.charAt(0) > ' '
        && text.indexOf('x') < 0
        && text.indexOf('X') < 0) {
      try {
        return Double.parseDouble(text.replace('D', 'e').replace('d', 'e'));
      } catch (NumberFormatException noNumber) {
        // The message below serves.
      }
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "nan", "+nan", "-nan" -> Double.NaN;
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> throw error(role + " is " + Quoted.text(text) + ", not a number such as -1.5e3");
    };
  }

  /** Reads a field, and returns whether {@link #plain} now holds its number. */
  private boolean readPlain(String role) throws IOException {
    requireField(role);
    return plain.parse(field, 0, fieldLength);
  }

  private void requireField(String role) throws IOException {
    if (!readField()) {
      throw error(role + " is missing" + (next == END ? ", so the file may be truncated" : ""));
    }
  }

  /** Returns false at the end of the line. */
  private boolean readField() throws IOException {
    while (isBlank()) {
      advance();
    }
    int length = 0;
    for (; next != END && next != '\n' && next != '\r' && !isBlank(); advance()) {
      if (length == MAX_FIELD_LENGTH) {
        throw error("a field is longer than the limit of " + MAX_FIELD_LENGTH + " characters");
      }
      field[length++] = (byte) next;
      // Most of a load's time is here, so the usual characters skip the tests above.
      int at = position;
      int stop = Math.min(limit, at + MAX_FIELD_LENGTH - length);
      while (at < stop && buffer[at] > ' ') {
        field[length++] = buffer[at++];
      }
      position = at;
    }
    fieldLength = length;
    return length > 0;
  }

  private String text() {
    return new String(field, 0, fieldLength, StandardCharsets.ISO_8859_1);
  }

  private boolean isBlank() {
    return next == ' ' || next == '\t';
  }

  private void advance() throws IOException {
    if (position == limit) {
      limit = stream.readNBytes(buffer, 0, BUFFER_BYTES);
      position = 0;
    }
    next = limit == 0 ? END : Byte.toUnsignedInt(buffer[position++]);
  }
}
