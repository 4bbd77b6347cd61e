package org.ndcl.internal.format.csv;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.text.Quoted;

/** Watches cells for the first that proves which decimal mark a file has, as 1,5 or 0.25 does. */
final class DecimalMarks {
  private final NumberSyntax point;
  private final NumberSyntax comma;
  private final boolean pointsMayGroup;
  private @Nullable NumberSyntax proven;
  private @Nullable String doubt;

  DecimalMarks(CsvSettings settings, char delimiter) {
    point = new NumberSyntax('.', settings.thousands);
    comma = new NumberSyntax(',', settings.thousands);
    pointsMayGroup = pointsMayGroup(delimiter);
    proven = settings.notation();
  }

  /** Where 1.234 is a thousand, commas are decimal marks, and so do not separate cells. */
  static boolean pointsMayGroup(char delimiter) {
    return delimiter != ',' && delimiter != ' ';
  }

  boolean isSettled() {
    return proven != null;
  }

  void observe(String cell, long line, int column) {
    boolean hasComma = cell.indexOf(',') >= 0;
    NumberSyntax notation = hasComma ? comma : point;
    if (proven != null || (!hasComma && cell.indexOf('.') < 0) || !isReadBy(notation, cell)) {
      return;
    }
    if (!NumberSyntax.isAmbiguous(cell) || notation.thousands() != NumberSyntax.UNGROUPED) {
      proven = notation;
    } else if (doubt == null && (hasComma || pointsMayGroup)) {
      String mark = Quoted.mark(notation.decimal());
      doubt =
          ("line " + line + ", column " + (column + 1) + ": " + Quoted.text(cell) + " may be ")
              + (cell.replace(',', '.') + " or " + cell.replaceAll("[.,]", ""))
              + ("; say which with Csv.Format's decimal(" + mark + ") or thousands(" + mark + ")");
    }
  }

  /** The notation for the whole file. A cell with the other mark then fails as no number. */
  NumberSyntax conclude() throws IOException {
    if (proven == null && doubt != null) {
      throw new IOException(doubt);
    }
    return proven != null ? proven : point;
  }

  private static boolean isReadBy(NumberSyntax notation, String cell) {
    return notation.toJava(cell) != null || CsvCells.isComplex(cell);
  }
}
