package org.ndcl.internal.format.csv;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.text.Quoted;

/**
 * Stops at a comment that may be a row whose first cell starts with the mark: a rank, a colour, or
 * a spreadsheet's error in some language. A row that was commented out is in no doubt.
 */
final class CsvComments {
  private static final Pattern NUMERIC_START = Pattern.compile("[-+\u2212.,(]*+\\d");

  private final CsvSettings settings;
  private final char delimiter;
  private final @Nullable CsvRow header;

  /** The first rows of data, which show what a row looks like. */
  private final List<CsvRow> data;

  /** Whether the first column holds numbers, dates or times, as opposed to words. */
  private final boolean startsWithNumbers;

  CsvComments(CsvDialectSniffer sample, @Nullable CsvRow header, CsvSettings settings) {
    this.settings = settings;
    this.delimiter = sample.delimiter;
    this.header = header;
    data = sample.rows.stream().filter(row -> isBelowHeader(row.line())).toList();
    startsWithNumbers =
        data.stream().map(row -> row.cell(0)).anyMatch(CsvComments::startsAsNumber)
            || (!data.isEmpty() && data.stream().allMatch(row -> settings.isMissing(row.cell(0))));
  }

  /** The line's first cell is the mark and something more. */
  void requireNoRow(CsvRow line) throws IOException {
    if (isBelowHeader(line.line()) && mayBeRow(line)) {
      throw new IOException(
          (line.describe(delimiter) + " may be a comment or a row; for a comment, put a space")
              + (" after the mark or use Csv.Format's comments(" + Quoted.mark(settings.comment))
              + "), and for a row, use comments('\\0') with columns(...), or "
              + ("missing(" + Quoted.text(line.cell(0)) + ")"));
    }
  }

  private boolean mayBeRow(CsvRow line) {
    String unmarked = line.cell(0).substring(1);
    if (data.isEmpty()) {
      return startsAsNumber(unmarked) || (delimiter != ' ' && line.hasNumber());
    }
    CsvRow first = data.get(0);
    if (line.size() < 2 || line.size() != first.size() || !hasNumbersLike(first, line)) {
      return false;
    }
    if (startsAsNumber(unmarked)) {
      return !startsWithNumbers;
    }
    // Above the data, #rate;50 is a setting. Between spaces, any word may be prose.
    return delimiter != ' ' && (!startsWithNumbers || header != null || line.line() > first.line());
  }

  private boolean hasNumbersLike(CsvRow model, CsvRow line) {
    int[] numeric =
        IntStream.range(1, line.size()).filter(at -> standsForNumber(model.cell(at))).toArray();
    return numeric.length > 0
        && IntStream.of(numeric).allMatch(at -> standsForNumber(line.cell(at)));
  }

  private boolean standsForNumber(String cell) {
    return CsvCells.isValue(cell) || settings.isMissing(cell) || cell.startsWith("#");
  }

  private boolean isBelowHeader(long line) {
    return header == null || line > header.line();
  }

  private static boolean startsAsNumber(String cell) {
    return NUMERIC_START.matcher(cell).lookingAt() || CsvCells.isValue(cell);
  }
}
