package org.ndcl.internal.format.csv;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.text.Quoted;

/**
 * Finds a file's decimal mark: that of the first cell that proves one, as 1,5 or 0.25 does. With no
 * proof it is a point, unless semicolons or a comma in a number suggest that 1.234 is a thousand.
 */
final class DecimalMarks {
  private final CsvSettings settings;
  private final char thousands;
  private boolean pointsMayGroup;
  private @Nullable NumberSyntax proven;
  private @Nullable String doubt;

  DecimalMarks(CsvSettings settings, char delimiter) {
    this.settings = settings;
    thousands = settings.thousands;
    pointsMayGroup = delimiter == ';';
    proven = settings.syntax();
  }

  boolean isSettled() {
    return proven != null;
  }

  /** A column that is not loaded can raise a doubt, but proves nothing. */
  void observe(CsvRow row, int column, boolean isLoaded) {
    if (row.cells().has(column, ',') || (isLoaded && row.cells().has(column, '.'))) {
      observe(row.cell(column), row.line(), column, isLoaded);
    }
  }

  private void observe(String cell, long line, int column, boolean isLoaded) {
    NumberSyntax syntax = settings.isMissing(cell) ? null : CsvCells.syntaxOf(cell);
    pointsMayGroup |= syntax != null && syntax.decimal() == ',';
    if (syntax == null || !isLoaded) {
      return;
    }
    if (!NumberSyntax.isAmbiguous(cell) || thousands != NumberSyntax.UNGROUPED) {
      proven = new NumberSyntax(syntax.decimal(), thousands);
    } else if (doubt == null) {
      String mark = Quoted.mark(syntax.decimal());
      doubt =
          ("line " + line + ", column " + (column + 1) + ": " + Quoted.text(cell) + " may be ")
              + (cell.replace(',', '.') + " or " + cell.replaceAll("[.,]", ""))
              + ("; say which with Csv.Format's decimal(" + mark + ") or thousands(" + mark + ")");
    }
  }

  /** The syntax of the whole file. A cell with the other mark then fails as no number. */
  NumberSyntax conclude() throws IOException {
    if (proven == null && doubt != null && pointsMayGroup) {
      throw new IOException(doubt);
    }
    return proven != null ? proven : new NumberSyntax('.', thousands);
  }
}
