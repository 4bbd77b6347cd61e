package org.ndcl.internal.format.csv;

import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.format.HeapBudget;
import org.ndcl.internal.format.Input;

/** Reads a file as rows, comments and empty rows, through FastCSV. */
final class CsvRows {
  /** At most FastCSV's own limit. */
  private static final int MAX_CELL_LENGTH =
      (int) Math.min(16 << 20, HeapBudget.TABLE_ROW.bytes() / Character.BYTES);

  private static final String TOO_MANY_CHARACTERS =
      "more than " + MAX_CELL_LENGTH + " characters, a limit that grows with -Xmx up to 512 MiB";

  private final CsvSettings settings;
  private final char delimiter;
  private final CsvRowBuilder builder;
  private final Iterator<CsvRow> records;

  CsvRows(Input file, CsvSettings settings, char delimiter) throws IOException {
    this(file.stream(), true, 0, settings, delimiter);
  }

  /**
   * Reads a part of a file that starts with a row. Only the first has a byte-order mark or lines to
   * skip.
   */
  CsvRows(InputStream part, boolean isFirst, long linesAbove, CsvSettings settings, char delimiter)
      throws IOException {
    this.settings = settings;
    this.delimiter = delimiter;
    builder = new CsvRowBuilder(settings, delimiter, false, linesAbove);
    CsvReader<CsvRow> reader =
        parser(settings, delimiter)
            .commentStrategy(CommentStrategy.READ)
            .detectBomHeader(isFirst)
            .build(builder, part, settings.charset);
    try {
      reader.skipLines(isFirst ? settings.skipRows : 0);
    } catch (CsvParseException failure) {
      throw new IOException(
          isBufferFull(failure)
              ? "a line to skip has " + TOO_MANY_CHARACTERS
              : "it has fewer lines than skipRows(" + settings.skipRows + "); skip fewer",
          failure);
    } catch (UncheckedIOException unreadable) {
      throw new IOException(unreadable.getMessage(), unreadable);
    }
    records = reader.iterator();
  }

  /**
   * Returns a comment as cells, or null if it is too long or its quotes do not pair.
   *
   * @param start 0 to keep the mark in the first cell, or 1 to leave it out
   */
  static @Nullable CsvRow splitComment(
      CsvRow comment, int start, CsvSettings settings, char delimiter) {
    try {
      return split(comment.cell(0).substring(start), comment.line(), settings, delimiter);
    } catch (CsvParseException prose) {
      return null;
    }
  }

  /** Returns null after the last line. */
  @Nullable CsvRow next() throws IOException {
    CsvRow row = null;
    try {
      row = records.hasNext() ? records.next() : null;
      return row != null
              && row.isComment()
              && CsvComments.startsWithCell(row.cell(0), settings, delimiter)
          ? split(row.cell(0), row.line(), settings, delimiter)
          : row;
    } catch (CsvParseException malformed) {
      // FastCSV ends a line that starts with the mark at its line break, even within quotes.
      String wayOut = "; it starts with the comment mark, so for a row set comments('\\0')";
      throw new IOException(explain(malformed) + (row == null ? "" : wayOut), malformed);
    } catch (UncheckedIOException unreadable) {
      throw new IOException(unreadable.getMessage(), unreadable);
    }
  }

  /** Whether a row had too many cells to hold, which is an error whatever the delimiter. */
  boolean metOverlongRow() {
    return builder.isOverlong();
  }

  private String explain(CsvParseException malformed) {
    String line = "line " + builder.line();
    if (builder.isOverlong()) {
      return HeapBudget.TABLE_ROW.refusal(line);
    }
    Throwable fault = malformed.getCause() == null ? malformed : malformed.getCause();
    if (isBufferFull(fault)) {
      return (line + " has a cell or a comment of " + TOO_MANY_CHARACTERS)
          + "; check its quotes, or set delimiter(...)";
    }
    // FastCSV counts lines from the start of the part.
    String reason = String.valueOf(fault.getMessage()).replaceAll(" \\([^(]*line \\d+\\)", "");
    return (line + " cannot be split into cells (" + reason + ")")
        + "; check its quotes, set delimiter(...), or pass over a title with skipRows(...)";
  }

  private static boolean isBufferFull(Throwable fault) {
    return String.valueOf(fault.getMessage()).startsWith("The maximum buffer size");
  }

  private static CsvRow split(String text, long line, CsvSettings settings, char delimiter) {
    CsvRowBuilder builder = new CsvRowBuilder(settings, delimiter, true, line - 1);
    CsvRow row = parser(settings, delimiter).build(builder, text + "\n").iterator().next();
    return new CsvRow(
        row.line(), row.cells(), row.quotedCells(), row.padded(), CsvRow.Mark.STARTS_CELL);
  }

  private static CsvReader.CsvReaderBuilder parser(CsvSettings settings, char delimiter) {
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .commentCharacter(settings.comment)
        .skipEmptyLines(false)
        .trimWhitespacesAroundQuotes(!Character.isWhitespace(delimiter))
        .allowUnclosedQuote(false)
        .maxBufferSize(MAX_CELL_LENGTH)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE);
  }
}
