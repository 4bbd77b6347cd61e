package org.ndcl.internal.format.csv;

import java.io.IOException;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.ndcl.internal.format.Input;

/**
 * What one reading of all rows shows.
 *
 * @param columns the positions to load
 * @param rowSize how many cells each row has
 * @param syntax how the file writes numbers
 */
@SuppressWarnings("ArrayRecordComponent") // A survey is never compared.
record CsvSurvey(int[] columns, long rowCount, int rowSize, NumberSyntax syntax) {
  interface RowHandler {
    void accept(CsvRow row) throws IOException;
  }

  /** Passes each row of data to the handler too. */
  static CsvSurvey of(Input file, CsvLayout layout, RowHandler handler) throws IOException {
    // A stream that never ends meets its limit sooner if it is not parsed on the way.
    file.size();
    int[] columns = layout.chosenColumns();
    BitSet chosen = new BitSet();
    BitSet text = new BitSet();
    DecimalMarks marks = new DecimalMarks(layout.settings(), layout.delimiter());
    // Rows may end in a delimiter, so a last column counts only if it has a name or a value.
    int width = layout.header() == null ? 0 : layout.header().filled();
    long rowCount = 0;
    int rowSize = 0;
    CsvDataRows rows = new CsvDataRows(file, layout);
    for (CsvRow row = rows.next(); row != null; row = rows.next()) {
      if (rowCount++ == 0) {
        rowSize = row.size();
        requireColumns(row, columns, layout);
        IntStream.of(columns).forEach(chosen::set);
        if (layout.settings().keepsText) {
          IntStream.range(0, rowSize).filter(layout::holdsText).forEach(text::set);
        }
      }
      width = width == rowSize ? width : Math.max(width, Math.max(1, row.filled()));
      for (int at = 0; at < rowSize && !marks.isSettled(); at++) {
        if (!text.get(at)) {
          marks.observe(row, at, chosen.isEmpty() || chosen.get(at));
        }
      }
      handler.accept(row);
    }
    int[] loaded = columns.length > 0 ? columns : IntStream.range(0, width).toArray();
    return new CsvSurvey(loaded, rowCount, rowSize, marks.conclude());
  }

  private static void requireColumns(CsvRow row, int[] columns, CsvLayout layout)
      throws IOException {
    int last = IntStream.of(columns).max().orElse(-1);
    if (last >= row.size()) {
      throw new IOException(CsvErrorHints.forPosition(row, last, layout.delimiter()));
    }
  }
}
