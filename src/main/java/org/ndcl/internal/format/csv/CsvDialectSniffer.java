package org.ndcl.internal.format.csv;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.ndcl.internal.format.Input;

/** Chooses a file's delimiter: the one that finds the most numbers in its first rows. */
final class CsvDialectSniffer {
  /** On a tie the earlier wins, because the later also occur within cells. */
  private static final String DELIMITERS = "\t;, ";

  /** What the parts of 1,05 or of 1 234,5 have, and numbers between commas do not. */
  private static final Pattern SPLIT_NUMBER = Pattern.compile(",0\\d|[\\p{Z}'\u2019]");

  /** Spaces occur in dates and names, so only more rows speak for them, never more digits. */
  private static final Comparator<CsvSample> EVIDENCE =
      Comparator.comparingLong(CsvDialectSniffer::rowsOfNumbers)
          .thenComparingLong(sample -> sample.delimiter() == ' ' ? 0 : numberCharacters(sample));

  private CsvDialectSniffer() {}

  /** Returns the first rows, split at the chosen delimiter. */
  static CsvSample sniff(Input file, CsvSettings settings, boolean takesFractions)
      throws IOException {
    CsvSample best = byNumbers(file, settings, takesFractions);
    return settings.keepsText && hasTextBelow(best, settings)
        ? byWidths(file, settings, best)
        : best;
  }

  private static boolean hasTextBelow(CsvSample sample, CsvSettings settings) {
    return sample.failure() != null
        || sample.rows().stream()
            .skip(sample.rows().size() / 2)
            .flatMap(row -> row.cells().stream())
            .anyMatch(cell -> !CsvCells.isValue(cell) && !settings.isMissing(cell));
  }

  /**
   * Among texts, numbers prove little: spaces find one in "Route 66". So another delimiter wins if
   * it gives more rows the same width, and wins a tie with spaces. Below a single name, spaces
   * separate nothing.
   */
  private static CsvSample byWidths(Input file, CsvSettings settings, CsvSample favourite)
      throws IOException {
    CsvSample best = favourite;
    for (char mark : DELIMITERS.replace(' ', '|').toCharArray()) {
      if (mark != settings.comment && mark != favourite.delimiter()) {
        CsvSample sample = CsvSample.read(file, settings, mark);
        long lead = rowsOfOneWidth(sample) - rowsOfOneWidth(best);
        boolean splitsMost = 2 * rowsOfOneWidth(sample) > sample.rows().size();
        if (splitsMost && (lead > 0 || (lead == 0 && best.delimiter() == ' '))) {
          best = sample;
        }
      }
    }
    List<CsvRow> rows = best.rows();
    boolean hasOneName =
        rows.size() > 1 && rows.get(0).size() == 1 && rows.get(0).line() + 1 == rows.get(1).line();
    return best.delimiter() == ' ' && hasOneName ? CsvSample.read(file, settings, '\t') : best;
  }

  /** How many rows have the commonest width, among those that the delimiter splits. */
  private static long rowsOfOneWidth(CsvSample sample) {
    return sample.rows().stream()
        .filter(row -> row.size() > 1)
        .collect(Collectors.groupingBy(CsvRow::size, Collectors.counting()))
        .values()
        .stream()
        .reduce(0L, Math::max);
  }

  private static CsvSample byNumbers(Input file, CsvSettings settings, boolean takesFractions)
      throws IOException {
    CsvSample best = null;
    for (int i = 0; i < DELIMITERS.length(); i++) {
      if (DELIMITERS.charAt(i) != settings.comment) {
        CsvSample sample = CsvSample.read(file, settings, DELIMITERS.charAt(i));
        if (isPlausible(sample, settings) && (best == null || EVIDENCE.compare(sample, best) > 0)) {
          best = sample;
        }
      }
    }
    if (best == null) {
      return CsvSample.read(file, settings, settings.numbersHold(',') ? '\t' : ',');
    }
    boolean mayHoldCommas = takesFractions && settings.syntax() == null;
    return mayHoldCommas && best.delimiter() == ',' && isOneColumn(best, settings)
        ? CsvSample.read(file, settings, '\t')
        : best;
  }

  /** Spaces split a title such as "Run 4" too, so in the upper half they must find only numbers. */
  private static long rowsOfNumbers(CsvSample sample) {
    List<CsvRow> rows = sample.rows();
    int upper = sample.delimiter() == ' ' && rows.size() > 1 ? (rows.size() + 1) / 2 : 0;
    return IntStream.range(0, rows.size())
        .filter(at -> at >= upper || rows.get(at).cells().stream().allMatch(CsvCells::isValue))
        .filter(at -> rows.get(at).size() > 1 && rows.get(at).hasNumber())
        .count();
  }

  private static long numberCharacters(CsvSample sample) {
    return sample.rows().stream()
        .filter(row -> row.size() > 1)
        .flatMap(row -> row.cells().stream().filter(CsvCells::isValue))
        .mapToLong(String::length)
        .sum();
  }

  private static boolean isPlausible(CsvSample sample, CsvSettings settings) {
    char mark = sample.delimiter();
    if (settings.numbersHold(mark)
        && sample.rows().stream().noneMatch(row -> showsDelimiter(row, mark, settings))) {
      return false;
    }
    // A title or a header with a mark in it says nothing about a single column below it.
    boolean hasNoNumber = sample.rows().stream().noneMatch(CsvRow::hasNumber);
    return rowsOfNumbers(sample) > 0
        || (mark != ' ' && hasNoNumber && sample.rows().stream().anyMatch(row -> row.size() > 1));
  }

  /** A mark that numbers hold also separates them if they are in quotes, or it cannot group. */
  private static boolean showsDelimiter(CsvRow row, char mark, CsvSettings settings) {
    boolean cannotGroup = settings.thousands == mark && !row.mayBeOneNumber(mark);
    return row.hasNumber() && (row.quotedCells() > 0 || (row.size() > 1 && cannotGroup));
  }

  /**
   * Whether lines such as 1,5 are single numbers, as they are right below a single name. Otherwise
   * they are pairs, unless a number or a header such as "Mass, kg" raises a doubt.
   */
  private static boolean isOneColumn(CsvSample sample, CsvSettings settings) throws IOException {
    List<CsvRow> above = sample.rows().stream().takeWhile(row -> !row.hasNumber()).toList();
    List<CsvRow> data = sample.rows().subList(above.size(), sample.rows().size());
    if (data.isEmpty()
        || settings.positions.stream().anyMatch(column -> column > 0)
        || !data.stream().allMatch(row -> row.size() == 1 || row.mayBeOneNumber(','))) {
      return false;
    }
    CsvRow last = above.isEmpty() ? null : above.get(above.size() - 1);
    boolean hasUnit = last != null && last.padded() && last.size() == 2 && settings.names.isEmpty();
    for (CsvRow row : data.stream().filter(each -> each.size() > 1).toList()) {
      if (hasUnit || (last == null && SPLIT_NUMBER.matcher(row.joined(',')).find())) {
        throw new IOException(CsvErrorHints.forOneNumberOrSeveral(row));
      }
    }
    return last != null
        && last.line() + 1 == data.get(0).line()
        && above.stream().allMatch(row -> row.size() == 1);
  }
}
