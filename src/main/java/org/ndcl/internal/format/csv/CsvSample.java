package org.ndcl.internal.format.csv;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.format.Input;

/**
 * The first rows of a file, split at one delimiter.
 *
 * @param rows the rows, without comments and empty ones
 * @param comments the two nearest comments above them, the nearest first
 * @param failure why the next row could not be split, which another delimiter may cure
 */
record CsvSample(
    char delimiter, List<CsvRow> rows, List<CsvRow> comments, @Nullable IOException failure) {
  private static final int MAX_ROWS = 100;
  private static final int MIN_ROWS = 5;
  private static final int ENOUGH_CHARACTERS = 64 << 10;

  static CsvSample read(Input file, CsvSettings settings, char delimiter) throws IOException {
    List<CsvRow> rows = new ArrayList<>();
    List<CsvRow> comments = List.of();
    CsvRows source = new CsvRows(file, settings, delimiter);
    try {
      long characters = 0;
      CsvRow row;
      while (rows.size() < (characters < ENOUGH_CHARACTERS ? MAX_ROWS : MIN_ROWS)
          && (row = source.next()) != null) {
        if (row.hasContent()) {
          rows.add(row);
          characters += row.cells().stream().mapToLong(cell -> cell.length() + 1).sum();
        } else if (row.isComment() && rows.isEmpty()) {
          comments = comments.isEmpty() ? List.of(row) : List.of(row, comments.get(0));
        }
      }
    } catch (IOException failure) {
      if (source.metOverlongRow()) {
        throw failure;
      }
      return new CsvSample(delimiter, rows, comments, failure);
    }
    return new CsvSample(delimiter, rows, comments, null);
  }
}
