package org.ndcl.internal.format.csv;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.format.Input;

/**
 * How one file's table is laid out, as the format says and its first rows show.
 *
 * @param header the row after which the data starts, or null if it starts at once
 * @param data the sample's rows between the header and the footer
 * @param rowLimit how many rows with content stand between those, if there is a footer to skip
 */
record CsvLayout(
    CsvSettings settings,
    CsvSample sample,
    @Nullable CsvRow header,
    List<CsvRow> data,
    long rowLimit) {
  private static final Pattern LETTER_OR_DIGIT = Pattern.compile("[\\p{L}\\p{N}]");

  static CsvLayout of(Input file, CsvSettings settings, DType dtype) throws IOException {
    CsvSample sample =
        settings.delimiter != null
            ? CsvSample.read(file, settings, settings.delimiter)
            : CsvDialectSniffer.sniff(file, settings, CsvCells.hasNaN(dtype));
    IOException failure = sample.failure();
    if (failure != null) {
      throw failure;
    }
    CsvRow header = CsvHeader.find(sample, settings);
    long headerLine = header == null ? 0 : header.line();
    int footer = settings.skipFooter == null ? 0 : settings.skipFooter;
    long limit =
        footer == 0
            ? Long.MAX_VALUE
            : countRows(new CsvRows(file, settings, sample.delimiter()), headerLine) - footer;
    if (limit < 0) {
      throw new IOException("it has fewer rows than skipFooter(" + footer + "); skip fewer");
    }
    List<CsvRow> data =
        sample.rows().stream().filter(row -> row.line() > headerLine).limit(limit).toList();
    return new CsvLayout(settings, sample, header, data, limit);
  }

  private static long countRows(CsvRows rows, long headerLine) throws IOException {
    long count = 0;
    for (CsvRow row = rows.next(); row != null; row = rows.next()) {
      count += row.hasContent() && row.line() > headerLine ? 1 : 0;
    }
    return count;
  }

  char delimiter() {
    return sample.delimiter();
  }

  /** How many cells a row has, or 0 if the file has no row. */
  int rowSize() {
    return !data.isEmpty() ? data.get(0).size() : header != null ? header.size() : 0;
  }

  /** Whether a cell is neither a value nor missing. */
  boolean isText(String cell) {
    return !CsvCells.isValue(cell) && !settings.isMissing(cell);
  }

  /** Whether a cell can only stand for an absent value, as *** and #DIV/0! do. */
  boolean isMarker(String cell) {
    return !LETTER_OR_DIGIT.matcher(cell).find() || CsvComments.isCell(cell, settings);
  }

  /**
   * Dates, prices and names vary and fill their column. A word for absence repeats among numbers.
   */
  boolean holdsText(int column) {
    long texts =
        cellsOf(column)
            .filter(cell -> !CsvCells.isValue(cell) && !isMarker(cell))
            .distinct()
            .count();
    return texts > cellsOf(column).filter(CsvCells::isValue).count();
  }

  /** The cells of a column in the first rows, without the missing ones. */
  Stream<String> cellsOf(int column) {
    return data.stream().map(row -> row.cell(column)).filter(cell -> !settings.isMissing(cell));
  }

  /** The positions that the format chooses, or none if it wants every column. */
  int[] chosenColumns() throws IOException {
    if (settings.names.isEmpty()) {
      return settings.positions.stream().mapToInt(Integer::intValue).toArray();
    }
    if (header == null) {
      throw new IOException("it is empty, and so has no header; copy or save it again");
    }
    return CsvColumns.positions(header, settings.names);
  }

  /** Whether a row has a cell for each name, and no value beyond them. */
  boolean fitsHeader(CsvRow row) {
    return header == null || (row.filled() <= header.size() && row.size() >= header.filled());
  }
}
