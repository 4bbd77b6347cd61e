package org.ndcl.io;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.text.Quoted;

/** Watches cells for the first that proves which decimal mark a file has, as 1,5 or 0.25 does. */
final class DecimalMarks {
  private final Notation point;
  private final Notation comma;
  private final boolean pointsMayGroup;
  private @Nullable Notation proven;
  private @Nullable String doubt;

  DecimalMarks(CsvSettings settings, char delimiter) {
    point = new Notation('.', settings.thousands);
    comma = new Notation(',', settings.thousands);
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
    Notation notation = hasComma ? comma : point;
    if (proven != null || (!hasComma && cell.indexOf('.') < 0) || !isReadBy(notation, cell)) {
      return;
    }
    if (!Notation.isAmbiguous(cell) || notation.thousands() != Notation.UNGROUPED) {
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
  Notation conclude() throws IOException {
    if (proven == null && doubt != null) {
      throw new IOException(doubt);
    }
    return proven != null ? proven : point;
  }

  private static boolean isReadBy(Notation notation, String cell) {
    return notation.toJava(cell) != null || CsvCells.isComplex(cell);
  }
}
