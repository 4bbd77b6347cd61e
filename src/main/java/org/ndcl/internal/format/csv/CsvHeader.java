package org.ndcl.internal.format.csv;

import static org.ndcl.internal.format.csv.CsvCells.isTruthValue;
import static org.ndcl.internal.format.csv.CsvCells.isValue;

import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a table's header among its first rows. A row is passed over only if it cannot be data, and
 * is taken for data only if nothing in it suggests a header.
 */
final class CsvHeader {
  /** A letter before any digit. One of another charset arrives as the replacement character. */
  private static final Pattern NAME = Pattern.compile("(?!#)\\D*?[\\p{L}\\x{FFFD}]");

  /** What people type in place of a number. */
  private static final Pattern VALUE_IN_WORDS =
      Pattern.compile("(?i)n[./]?a\\.?|null|none|missing|err(or)?|(about|approx\\.?) \\d.*");

  /** A label that is one of a series, such as B, S12 or Jan 2020. */
  private static final Pattern CODE = Pattern.compile("^.$|\\d");

  private static final Pattern YEAR = Pattern.compile("(18|19|20|21)\\d\\d");
  private static final Pattern INTEGER = Pattern.compile("[-+]?\\d+");

  private final CsvSettings settings;
  private final char delimiter;
  private final List<CsvRow> rows;

  /** The last comment above the rows, as cells: {@code numpy.savetxt} writes its header there. */
  private final @Nullable CsvRow comment;

  private CsvHeader(CsvSample sample, CsvSettings settings) {
    this.settings = settings;
    delimiter = sample.delimiter();
    rows = sample.rows();
    List<CsvRow> above = sample.comments();
    comment = above.isEmpty() ? null : CsvRows.splitComment(above.get(0), 1, settings, delimiter);
  }

  /** Returns the row after which the data starts, or null if it starts at once. */
  static @Nullable CsvRow find(CsvSample sample, CsvSettings settings) throws IOException {
    CsvHeader search = new CsvHeader(sample, settings);
    if (sample.rows().isEmpty() || Boolean.FALSE.equals(settings.header)) {
      return settings.names.isEmpty() ? null : search.comment;
    }
    int titles = search.countTitles();
    return settings.names.isEmpty() ? search.byAppearance(titles) : search.byNames(titles);
  }

  /** A title is of another width than the table, or a spreadsheet has padded it to that width. */
  private int countTitles() {
    Comparator<CsvRow> commonness = Comparator.comparingInt(this::votesForWidth);
    int size = Collections.max(rows, commonness.thenComparingInt(CsvRow::size)).size();
    int filled =
        rows.stream().filter(row -> row.size() == size).mapToInt(CsvRow::filled).max().orElse(0);
    int at = 0;
    for (; at < rows.size() - 1 && !startsWithValue(rows.get(at)); at++) {
      CsvRow row = rows.get(at);
      boolean fitsNext = startsWithValue(rows.get(at + 1)) && row.size() == rows.get(at + 1).size();
      boolean fits = row.size() == size || (row.filled() >= filled && row.filled() <= size);
      if ((fits || fitsNext) && (row.filled() != 1 || filled <= 1)) {
        break;
      }
    }
    return at;
  }

  /** One row with a number outvotes all those without. */
  private int votesForWidth(CsvRow row) {
    return rows.stream()
        .filter(other -> other.size() == row.size())
        .mapToInt(other -> other.hasNumber() ? rows.size() : 1)
        .sum();
  }

  private boolean startsWithValue(CsvRow row) {
    return isValue(row.cell(0)) || (!row.cell(0).isEmpty() && settings.isMissing(row.cell(0)));
  }

  /** Lower rows count too, as long as they hold no data: names may stand under those of groups. */
  private CsvRow byNames(int titles) {
    for (int at = titles; at < rows.size() && (at == titles || !rows.get(at).hasNumber()); at++) {
      if (CsvColumns.hasAll(rows.get(at), settings.names)) {
        return rows.get(at);
      }
    }
    CsvRow above = titles > 0 ? rows.get(titles - 1) : rows.get(0).hasNumber() ? comment : null;
    return above != null && CsvColumns.hasAll(above, settings.names) ? above : rows.get(titles);
  }

  private @Nullable CsvRow byAppearance(int titles) throws IOException {
    CsvRow first = rows.get(titles);
    List<CsvRow> below = rows.subList(titles + 1, rows.size());
    if (holdsNames(first, below)) {
      return first;
    }
    boolean isDoubtful = !below.isEmpty() && mayBeHeader(first, below);
    CsvRow title = titles > 0 ? rows.get(titles - 1) : null;
    if (Boolean.TRUE.equals(settings.header)) {
      return isDoubtful ? first : requireOnlyCandidate(first, title, below);
    }
    if (isDoubtful || title != null) {
      throw new IOException(CsvErrorHints.forStart(title, first, isDoubtful, delimiter));
    }
    return null;
  }

  /** Under {@code header(true)}, taking the wrong one of two lines would lose a row of data. */
  private CsvRow requireOnlyCandidate(CsvRow first, @Nullable CsvRow title, List<CsvRow> below)
      throws IOException {
    boolean isPadded = first.filled() == 1 && below.stream().anyMatch(row -> row.filled() > 1);
    boolean inComment = comment != null && comment.size() == first.size() && comment.filled() > 0;
    CsvRow other = title != null ? title : isPadded ? first : inComment ? comment : null;
    if (other != null) {
      throw new IOException(CsvErrorHints.forTitleOrHeader(other, delimiter));
    }
    return first;
  }

  /** A row of words is data all the same if it starts with a date or a time, as the next does. */
  private boolean holdsNames(CsvRow row, List<CsvRow> below) {
    return !row.hasNumber()
        && IntStream.range(0, row.size()).anyMatch(at -> isName(row.cell(at)) && isChosen(row, at))
        && !(INTEGER.matcher(row.cell(0)).lookingAt() && recurs(row, 0, below));
  }

  private boolean isName(String cell) {
    return NAME.matcher(cell).lookingAt()
        && !VALUE_IN_WORDS.matcher(cell).matches()
        && !settings.isMissing(cell)
        && !isValue(cell);
  }

  /** Whether a row whose chosen cells may all load differs from those below as a header would. */
  private boolean mayBeHeader(CsvRow row, List<CsvRow> below) {
    CsvRow next = below.get(0);
    int[] numbers = IntStream.range(0, row.size()).filter(at -> isValue(row.cell(at))).toArray();
    boolean aloneInQuotes =
        row.quotedCells() == row.size()
            && next.quotedCells() == 0
            && row.filled() > 0
            && IntStream.of(numbers).allMatch(at -> row.cell(at).indexOf(delimiter) < 0);
    boolean hasUniqueWord =
        IntStream.range(0, row.size())
            .filter(
                at -> isWord(row, at, below) ? wouldLoadWord(row, at) : isTruthValue(row.cell(at)))
            .anyMatch(at -> !recurs(row, at, below));
    // pandas leaves the cell above its index empty, and calls nameless columns 0, 1, 2.
    boolean aboveIndex = row.size() > 1 && row.cell(0).isEmpty() && !next.cell(0).isEmpty();
    boolean arePositions =
        IntStream.range(0, numbers.length).allMatch(i -> row.cell(numbers[i]).equals("" + i))
            && IntStream.of(numbers).mapToObj(next::cell).noneMatch(INTEGER.asMatchPredicate());
    boolean areYears =
        IntStream.of(numbers).mapToObj(row::cell).allMatch(YEAR.asMatchPredicate())
            && IntStream.of(numbers).mapToObj(next::cell).noneMatch(YEAR.asMatchPredicate());
    return aloneInQuotes
        || hasUniqueWord
        || aboveIndex
        || (numbers.length > 1 && (arePositions || areYears));
  }

  /** Above numbers, any text is a word, even 2theta or %, unless it is a number such as #1001. */
  private boolean isWord(CsvRow row, int column, List<CsvRow> below) {
    String cell = row.cell(column);
    boolean isText = !isValue(cell.replace("#", "")) && !settings.isMissing(cell);
    return isName(cell) || (isText && isValue(below.get(0).cell(column)));
  }

  /** Otherwise a word in the first row is an error of its own, and needs no question. */
  private boolean wouldLoadWord(CsvRow row, int column) {
    return settings.keepsText || !isChosen(row, column);
  }

  private boolean isChosen(CsvRow row, int column) {
    return settings.positions.isEmpty()
        || settings.positions.stream().anyMatch(at -> Math.min(at, row.size() - 1) == column);
  }

  /** Whether a cell, or a code of the same form, stands lower in its column too. */
  private static boolean recurs(CsvRow row, int column, List<CsvRow> below) {
    String form = form(row.cell(column));
    return below.stream().anyMatch(other -> form(other.cell(column)).equals(form));
  }

  private static String form(String cell) {
    if (CODE.matcher(cell).find()) {
      return cell.replaceAll("\\p{Lu}+", "A").replaceAll("\\p{Ll}+", "a").replaceAll("\\d+", "0");
    }
    return isTruthValue(cell) ? "true" : cell;
  }
}
