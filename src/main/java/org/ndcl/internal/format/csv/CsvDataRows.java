package org.ndcl.internal.format.csv;

import java.io.IOException;
import java.util.Collections;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.EmptyRows;
import org.ndcl.internal.format.Input;

/**
 * Reads the rows that become the array's rows. Every line below the header is returned, is
 * certainly no data, or is an error, so that no row is lost in silence.
 */
final class CsvDataRows {
  /** The label of a last row that sums up the others. */
  private static final Pattern TOTAL =
      Pattern.compile("(?i)((grand )?totals?|totaal|totale|sum|summe|gesamt|average|mean):?");

  private final CsvLayout layout;
  private final CsvSettings settings;
  private final ParallelRows lines;
  private final boolean markIsUsual;
  private @Nullable CsvRow first;
  private @Nullable CsvRow last;
  private long count;

  /** The next row with a value, which waits until the empty rows above it are returned. */
  private @Nullable CsvRow upcoming;

  private @Nullable CsvRow firstEmpty;
  private long emptyCount;

  CsvDataRows(Input file, CsvLayout layout) throws IOException {
    this.layout = layout;
    settings = layout.settings();
    lines = new ParallelRows(file, settings, layout.delimiter());
    long marked = layout.cellsOf(0).filter(cell -> cell.startsWith("#")).count();
    markIsUsual = 2 * marked > layout.cellsOf(0).count();
  }

  /** Returns null after the last row with a value. All rows have the same size. */
  @Nullable CsvRow next() throws IOException {
    CsvRow row = upcoming != null ? upcoming : nextWithValue();
    upcoming = null;
    if (row == null || firstEmpty == null || emptyCount == 0) {
      return row;
    }
    if (settings.emptyRows == null) {
      throw new IOException(CsvErrorHints.forEmptyRow(firstEmpty, row, layout.delimiter()));
    }
    upcoming = row;
    emptyCount--;
    return new CsvRow(
        firstEmpty.line(),
        PackedText.of(Collections.nCopies(row.size(), "")),
        0,
        false,
        CsvRow.Mark.NONE);
  }

  private @Nullable CsvRow nextWithValue() throws IOException {
    CsvRow header = layout.header();
    CsvRow row;
    while (count < layout.rowLimit() && (row = lines.next()) != null) {
      if (header != null && row.line() <= header.line()) {
        continue;
      }
      if (row.isComment()) {
        requireNoRow(row);
      } else if (!row.isEmpty()) {
        requireAligned(row);
        requireNoComment(row);
        count++;
        last = row;
        return row;
      } else if (mayBeRecord(row) && emptyCount++ == 0) {
        firstEmpty = row;
      }
    }
    requireNoTotal(0);
    return null;
  }

  private void requireAligned(CsvRow row) throws IOException {
    if (first == null) {
      first = row;
    }
    CsvRow model = layout.fitsHeader(row) ? null : layout.header();
    if (model != null || row.size() != first.size()) {
      long footer = count == 0 ? 0 : footerLength(first.size());
      if (footer > 0) {
        requireNoTotal(footer);
      }
      throw new IOException(
          CsvErrorHints.forWidth(row, model != null ? model : first, footer, layout));
    }
  }

  /** Counts the latest row and all later ones, or returns 0 if one has the table's size. */
  private long footerLength(int size) {
    long length = 1;
    try {
      for (CsvRow row = lines.next(); row != null; row = lines.next()) {
        if (row.hasContent() && row.size() == size) {
          return 0;
        }
        length += row.hasContent() ? 1 : 0;
      }
      return length;
    } catch (IOException laterFault) {
      return 0;
    }
  }

  /** The footer is how many rows stand below the last that was read. */
  private void requireNoTotal(long footer) throws IOException {
    if (settings.skipFooter == null && last != null && count > 1 && isTotal(last)) {
      throw new IOException(CsvErrorHints.forTotal(last, footer, layout.delimiter()));
    }
  }

  /** In a table of texts, "average" may be a category, and then occurs in the rows above too. */
  private boolean isTotal(CsvRow row) {
    return IntStream.range(0, row.size())
        .filter(at -> TOTAL.matcher(row.cell(at)).matches())
        .anyMatch(
            at ->
                !settings.keepsText
                    || layout.data().stream()
                        .noneMatch(
                            above ->
                                above.line() < row.line() && above.cell(at).equals(row.cell(at))));
  }

  /** Above a table with no header, a blank line is a margin and "","" a header of empty names. */
  private boolean mayBeRecord(CsvRow empty) {
    boolean hasDelimiters = empty.size() > 1;
    if (settings.emptyRows == EmptyRows.SKIP || (!hasDelimiters && layout.rowSize() != 1)) {
      return false;
    }
    return !isAboveTable()
        || settings.emptyRows == EmptyRows.KEEP
        || (hasDelimiters && empty.quotedCells() == 0);
  }

  /** A comment is beyond doubt if the format states its mark, or no row could look like it. */
  private void requireNoRow(CsvRow comment) throws IOException {
    String text = comment.cell(0);
    boolean isSpaced =
        text.startsWith("# ") || (text.startsWith("#\t") && layout.delimiter() != '\t');
    boolean mayBeText = settings.keepsText && layout.delimiter() != ' ';
    if (settings.commentIsStated || (isSpaced && !mayBeText)) {
      return;
    }
    CsvRow row = CsvRows.splitComment(comment, 0, settings, layout.delimiter());
    if (row != null
        && (layout.rowSize() == 0 || row.size() == layout.rowSize())
        && ((mayBeText && !isAboveTable()) || CsvComments.mayBeRow(row, layout, isAboveTable()))) {
      throw new IOException(CsvErrorHints.forComment(row, layout));
    }
  }

  /** Where few rows of a table start with the mark, such a row may have been commented out. */
  private void requireNoComment(CsvRow row) throws IOException {
    if (row.mark() == CsvRow.Mark.STARTS_CELL
        && !markIsUsual
        && !CsvComments.isCell(row.cell(0), settings)) {
      throw new IOException(CsvErrorHints.forComment(row, layout));
    }
  }

  private boolean isAboveTable() {
    return first == null && layout.header() == null;
  }
}
