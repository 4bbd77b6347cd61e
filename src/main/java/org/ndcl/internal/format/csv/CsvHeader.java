package org.ndcl.internal.format.csv;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a table's header among its first rows. A row is passed over only if it cannot be data, and
 * is taken for data only if nothing suggests a header.
 */
final class CsvHeader {
  /** A letter of another encoding arrives as the replacement character. */
  private static final Pattern LETTER = Pattern.compile("[\\p{L}\\x{FFFD}]");

  /** Numbers with a slip, a unit or a currency, and the usual words for a value or for none. */
  private static final Pattern VALUE_IN_WORDS =
      Pattern.compile(
          "[^\\p{L}\\d]*\\d.*|.*\\d[.,]\\d+|#.*|(?i:n[./]?a\\.?|null|none|missing|err(or)?|true|false)");

  private static final Pattern ENDS_IN_NUMBER = Pattern.compile(".*[\\s=:][-+]?\\d+");
  private static final Pattern YEAR = Pattern.compile("(18|19|20|21)\\d\\d");
  private static final Pattern INTEGER = Pattern.compile("[-+]?\\d+");

  private final CsvDialectSniffer sample;
  private final CsvSettings settings;
  private final List<CsvRow> rows;

  /** How many cells most rows have, and how many of those are ever filled. */
  private final int size;

  private final int filled;

  private CsvHeader(CsvDialectSniffer sample, CsvSettings settings) {
    this.sample = sample;
    this.settings = settings;
    this.rows = sample.rows;
    List<CsvRow> numeric = rows.stream().filter(CsvRow::hasNumber).toList();
    List<CsvRow> body = numeric.isEmpty() ? rows : numeric;
    Map<Integer, Long> frequency =
        body.stream().collect(Collectors.groupingBy(CsvRow::size, Collectors.counting()));
    Comparator<CsvRow> commonness =
        Comparator.comparingLong(row -> frequency.getOrDefault(row.size(), 0L));
    this.size = body.stream().max(commonness.thenComparingLong(CsvRow::line)).orElseThrow().size();
    this.filled =
        body.stream().filter(row -> row.size() == size).mapToInt(CsvRow::filled).max().orElse(0);
  }

  /** Returns the row after which the data starts, or null if it starts at once. */
  static @Nullable CsvRow find(CsvDialectSniffer sample, CsvSettings settings) throws IOException {
    if (sample.rows.isEmpty()) {
      return settings.names.isEmpty() ? null : sample.commentAbove;
    }
    if (Boolean.FALSE.equals(settings.header)) {
      return null;
    }
    CsvHeader search = new CsvHeader(sample, settings);
    int titles = 0;
    while (titles < sample.rows.size() - 1 && search.isTitle(sample.rows.get(titles))) {
      titles++;
    }
    return settings.names.isEmpty() ? search.byAppearance(titles) : search.byNames(titles);
  }

  /** Lower rows count too, as long as they hold no data: names may stand under those of groups. */
  private CsvRow byNames(int titles) {
    Predicate<CsvRow> hasNames = row -> CsvColumns.hasAll(row, settings.names);
    for (int at = titles; at < rows.size() && (at == titles || !rows.get(at).hasNumber()); at++) {
      if (hasNames.test(rows.get(at))) {
        return rows.get(at);
      }
    }
    if (titles > 0 && hasNames.test(rows.get(titles - 1))) {
      return rows.get(titles - 1);
    }
    CsvRow comment = sample.commentAbove;
    boolean inComment = comment != null && hasNames.test(comment) && rows.get(0).hasNumber();
    return comment != null && inComment ? comment : rows.get(titles);
  }

  private @Nullable CsvRow byAppearance(int titles) throws IOException {
    CsvRow first = rows.get(titles);
    if (holdsNames(first)) {
      return first;
    }
    boolean doubtful = titles + 1 < rows.size() && holdsLabels(first, rows.get(titles + 1));
    if (Boolean.TRUE.equals(settings.header)) {
      return doubtful ? first : requireNoTitle(rows.get(0));
    }
    if (doubtful) {
      String data = (titles > 0 ? "skipRows(" + (first.line() - 1) + ")." : "") + "header(false)";
      throw new IOException(
          (first.describe(sample.delimiter) + " may be a header or data")
              + ("; say which with Csv.Format's header(true) or " + data));
    }
    if (titles > 0) {
      CsvRow title = rows.get(titles - 1);
      throw new IOException(
          (title.describe(sample.delimiter) + " is neither a header nor data of width " + size)
              + ("; if it is a title or a header, use Csv.Format's skipRows(" + title.line() + ")")
              + CsvLoader.splitNumbersHint(sample.delimiter, first));
    }
    return null;
  }

  /** One cell that is padded to the table's width may as well stand above a header of numbers. */
  private CsvRow requireNoTitle(CsvRow header) throws IOException {
    if (header.size() > 1 && header.filled() == 1 && filled > 1) {
      throw new IOException(
          (header.describe(sample.delimiter) + " may be a title or the header; use Csv.Format's ")
              + ("skipRows(" + header.line() + "), with header(true) if a header follows it")
              + " and header(false) if the data does");
    }
    return header;
  }

  /** A title is of another length than the table, or a spreadsheet has padded it to that length. */
  private boolean isTitle(CsvRow row) {
    if (CsvCells.isValue(row.cell(0)) || settings.missing.contains(row.cell(0))) {
      return false;
    }
    boolean fits = row.size() == size || (row.filled() >= filled && row.filled() <= size);
    return !fits || (row.filled() == 1 && filled > 1);
  }

  private boolean holdsNames(CsvRow row) {
    IntStream columns =
        settings.positions.isEmpty()
            ? IntStream.range(0, row.size())
            : settings.positions.stream().mapToInt(column -> Math.min(column, row.size() - 1));
    return !row.hasNumber()
        && columns
            .mapToObj(row::cell)
            .anyMatch(
                cell -> isName(cell) && (size > 1 || !ENDS_IN_NUMBER.matcher(cell).matches()));
  }

  private boolean isName(String cell) {
    return !settings.isMissing(cell)
        && !CsvCells.isValue(cell)
        && LETTER.matcher(cell).find()
        && !VALUE_IN_WORDS.matcher(cell).matches();
  }

  /** Whether a row that may load as numbers differs from the next as a header would. */
  private boolean holdsLabels(CsvRow row, CsvRow next) {
    int[] numbers =
        IntStream.range(0, row.size()).filter(at -> CsvCells.isValue(row.cell(at))).toArray();
    boolean aloneInQuotes =
        row.quotedCells() == row.size()
            && next.quotedCells() == 0
            && row.filled() > 0
            && IntStream.of(numbers).allMatch(at -> row.cell(at).indexOf(sample.delimiter) < 0);
    boolean nameAboveNumber =
        !settings.positions.isEmpty()
            && IntStream.range(0, row.size())
                .anyMatch(at -> isName(row.cell(at)) && CsvCells.isValue(next.cell(at)));
    return aloneInQuotes
        || nameAboveNumber
        || areYears(row, next, numbers)
        || arePositions(row, next, numbers);
  }

  private static boolean areYears(CsvRow row, CsvRow next, int[] numbers) {
    return numbers.length > 1
        && IntStream.of(numbers).mapToObj(row::cell).allMatch(YEAR.asMatchPredicate())
        && IntStream.of(numbers).mapToObj(next::cell).noneMatch(YEAR.asMatchPredicate());
  }

  /** Columns without names are 0, 1, 2 to pandas, which leaves the cell above its index empty. */
  private static boolean arePositions(CsvRow row, CsvRow next, int[] numbers) {
    boolean counts =
        IntStream.range(0, numbers.length)
            .allMatch(i -> row.cell(numbers[i]).equals(Integer.toString(i)));
    boolean besideIndex =
        row.cell(0).isEmpty() && numbers.length == row.size() - 1 && !next.cell(0).isEmpty();
    boolean aboveFractions =
        numbers.length > 1
            && IntStream.of(numbers).mapToObj(next::cell).noneMatch(INTEGER.asMatchPredicate());
    return counts && numbers.length > 0 && (besideIndex || aboveFractions);
  }
}
