package org.ndcl.internal.format.csv;

import java.util.regex.Pattern;
import org.ndcl.core.DType;
import org.ndcl.internal.text.Quoted;

/** Says why a cell cannot be read, and which setting would read it. */
final class CsvErrorHints {
  private static final Pattern TWO_NUMBERS = Pattern.compile("[-+\\d.,eE]+[\\s;|]+[-+\\d].*");

  private CsvErrorHints() {}

  static String forCell(String cell, DType dtype, NumberSyntax notation, CsvSettings settings) {
    String shown = Quoted.text(cell);
    if (settings.isMissing(cell)) {
      return shown + " is a missing value, and " + dtype + " has no NaN; load it as FLOAT64";
    }
    if (notation.toJava(cell) != null) {
      return shown
          + " is no value of "
          + dtype
          + "; load it as FLOAT64, or as a type that holds it";
    }
    for (NumberSyntax other : NumberSyntax.ALL) {
      String number = other.toJava(cell);
      if (number != null) {
        return (shown + " is not a number with " + notation.settings())
            + ("; Csv.Format's " + other.settings() + " reads it as " + number);
      }
    }
    if (CsvCells.isTruthValue(cell)) {
      return shown + " is no value of " + dtype + "; load its column as BOOL";
    }
    if (CsvCells.isComplex(cell) && dtype != DType.COMPLEX64 && dtype != DType.COMPLEX128) {
      return shown + " is no value of " + dtype + "; load it as COMPLEX128";
    }
    return (shown + " is not a number; Csv.Format's missing(" + shown + ") reads it as NaN")
        + (CsvCells.hasNaN(dtype) ? "" : " in a floating-point dtype")
        + ", and columns(...) chooses others by name, or by position from 0"
        + (TWO_NUMBERS.matcher(cell).matches() ? "; if it is several, set delimiter(...)" : "");
  }

  static String forFirstRow(CsvRow row, boolean underHeader) {
    return "; if the line is not data, use "
        + (underHeader ? "" : "header(true) or ")
        + ("skipRows(" + row.line() + ")");
  }
}
