package org.ndcl.internal.format.csv;

import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first rows of a file, split at the delimiter that finds the most numbers in them. */
final class CsvDialectSniffer {
  private static final int MAX_ROWS = 100;
  private static final int MIN_ROWS = 5;
  private static final int ENOUGH_CHARACTERS = 64 << 10;

  /** On a tie the earlier wins, because the later also occur within cells. */
  private static final String DELIMITERS = "\t;, ";

  /** Spaces occur in dates and names, so only more rows speak for them, never more digits. */
  private static final Comparator<CsvDialectSniffer> EVIDENCE =
      Comparator.<CsvDialectSniffer>comparingInt(sample -> sample.rowsOfNumbers)
          .thenComparingLong(sample -> sample.delimiter == ' ' ? 0 : sample.numberCharacters)
          .thenComparingInt(sample -> sample.delimiter == ' ' ? 0 : sample.splitRows);

  final char delimiter;
  final List<CsvRow> rows = new ArrayList<>();
  @Nullable CsvRow commentAbove;

  private @Nullable IOException failure;
  private int splitRows;
  private int rowsOfNumbers;
  private long numberCharacters;

  private CsvDialectSniffer(char delimiter) {
    this.delimiter = delimiter;
  }

  static CsvDialectSniffer of(SeekableByteChannel file, CsvSettings settings) throws IOException {
    Character given = settings.delimiter;
    CsvDialectSniffer sample =
        given != null ? read(file, settings, given) : likeliest(file, settings);
    if (sample.failure != null) {
      throw sample.failure;
    }
    return sample;
  }

  private static CsvDialectSniffer likeliest(SeekableByteChannel file, CsvSettings settings)
      throws IOException {
    CsvDialectSniffer best = null;
    for (int i = 0; i < DELIMITERS.length(); i++) {
      char delimiter = DELIMITERS.charAt(i);
      if (delimiter != settings.comment) {
        CsvDialectSniffer sample = read(file, settings, delimiter);
        if (sample.isPlausible(settings) && (best == null || EVIDENCE.compare(sample, best) > 0)) {
          best = sample;
        }
      }
    }
    return best != null ? best : read(file, settings, settings.numbersHold(',') ? '\t' : ',');
  }

  private static CsvDialectSniffer read(
      SeekableByteChannel file, CsvSettings settings, char delimiter) throws IOException {
    CsvDialectSniffer sample = new CsvDialectSniffer(delimiter);
    CsvRows source = new CsvRows(file, settings, delimiter);
    try {
      long characters = 0;
      for (CsvRow row = source.next(); row != null; row = source.next()) {
        if (sample.rows.isEmpty()) {
          sample.commentAbove = source.lastComment();
        }
        sample.add(row);
        characters += row.cells().stream().mapToLong(cell -> cell.length() + 1).sum();
        if (sample.rows.size() >= (characters < ENOUGH_CHARACTERS ? MAX_ROWS : MIN_ROWS)) {
          break;
        }
      }
    } catch (IOException failure) {
      if (source.metOverlongRow()) {
        throw failure;
      }
      // Quotes that are out of place for one delimiter may be in place for another.
      sample.failure = failure;
    }
    return sample;
  }

  private void add(CsvRow row) {
    rows.add(row);
    if (row.size() > 1) {
      long characters =
          row.cells().stream().filter(CsvCells::isValue).mapToLong(String::length).sum();
      splitRows++;
      rowsOfNumbers += characters > 0 ? 1 : 0;
      numberCharacters += characters;
    }
  }

  private boolean isPlausible(CsvSettings settings) {
    if (settings.numbersHold(delimiter)
        && rows.stream().noneMatch(row -> showsDelimiter(row, settings))) {
      return false;
    }
    // A title or a header with a mark in it says nothing about a single column below it.
    return delimiter == ' '
        ? rowsOfNumbers > 0
        : rowsOfNumbers > 0 || (splitRows > 0 && rows.stream().noneMatch(CsvRow::hasNumber));
  }

  /** A mark that numbers hold also separates them if they are in quotes, or it cannot group. */
  private boolean showsDelimiter(CsvRow row, CsvSettings settings) {
    boolean cannotGroup =
        settings.thousands == delimiter
            && row.size() > 1
            && (row.padded() || !NumberSyntax.anyReads(row.joined(delimiter)));
    return row.hasNumber() && (row.quotedCells() > 0 || cannotGroup);
  }
}
