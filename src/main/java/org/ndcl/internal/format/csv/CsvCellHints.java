package org.ndcl.internal.format.csv;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.text.Quoted;

/**
 * The message for a cell that cannot be loaded. It looks at the file's first rows, so that what it
 * advises suits the other cells too.
 */
final class CsvCellHints {
  private static final int MAX_POSITIONS_SHOWN = 30;
  private static final Pattern LETTER_OR_DIGIT = Pattern.compile("[\\p{L}\\p{N}]");
  private static final Pattern DIGIT = Pattern.compile("\\p{N}");
  private static final Pattern OTHER_DELIMITER =
      Pattern.compile("[;|]|(?<=[\\d.])[ \t](?=[ \t]*+[-+]?[.\\d])");

  private final CsvLayout layout;
  private final CsvSettings settings;
  private final int[] columns;
  private final DType dtype;
  private final NumberSyntax syntax;

  CsvCellHints(CsvLayout layout, int[] columns, DType dtype, NumberSyntax syntax) {
    this.layout = layout;
    this.settings = layout.settings();
    this.columns = columns;
    this.dtype = dtype;
    this.syntax = syntax;
  }

  String at(CsvRow row, int column) {
    CsvRow header = layout.header();
    String name = header == null ? "" : header.cell(column);
    return ("line " + row.line() + ", column " + (column + 1))
        + (name.isEmpty() ? "" : " (" + Quoted.text(name) + ")")
        + (": " + Quoted.text(row.cell(column)) + fault(row, column));
  }

  private String fault(CsvRow row, int column) {
    String cell = row.cell(column);
    if (settings.isMissing(cell)) {
      return " is a missing value, and " + dtype + " has no NaN; load it as FLOAT64";
    }
    if (syntax.toJava(cell) != null) {
      return " is no value of " + dtype + "; load it as FLOAT64, or as a type that holds it";
    }
    if (CsvCells.isNumber(cell, syntax)) {
      return " is no value of " + dtype + "; load it as COMPLEX128";
    }
    if (CsvCells.isValue(cell)) {
      return " is not a number with " + syntax.settings() + otherSyntax(cell);
    }
    return " is not a number" + forText(cell, column) + forDelimiter(cell) + forTopRows(row);
  }

  /** Advises only a syntax that reads the other numbers too, or the next error would undo it. */
  private String otherSyntax(String cell) {
    List<String> numbers =
        Stream.concat(Stream.of(cell), IntStream.of(columns).boxed().flatMap(this::cellsOf))
            .filter(text -> CsvCells.syntaxOf(text) != null)
            .toList();
    Stream<NumberSyntax> sameMark =
        NumberSyntax.ALL.stream().filter(other -> other.decimal() == syntax.decimal());
    boolean isStated = settings.syntax() != null;
    return (isStated ? Stream.concat(sameMark, NumberSyntax.ALL.stream()) : sameMark)
        .filter(other -> numbers.stream().allMatch(text -> CsvCells.isNumber(text, other)))
        .findFirst()
        .map(
            other ->
                ("; Csv.Format's " + other.settings() + (isStated ? " instead" : "") + " reads it")
                    + (other.toJava(cell) == null ? "" : " as " + other.toJava(cell)))
        .orElse("; the file writes numbers in two ways, so save it with one decimal mark");
  }

  private String forText(String cell, int column) {
    boolean isMarker = isMarker(cell);
    if (!isMarker && holdsText(column)) {
      return ", and its column holds text; " + forTextColumn();
    }
    String marker = "Csv.Format's " + CsvErrorHints.missing(cell, settings) + " reads it as NaN";
    return (!isMarker && DIGIT.matcher(cell).find() ? "; write it as a plain one, or" : ";")
        + (" if it stands for no value, " + marker)
        + (CsvCells.hasNaN(dtype) ? "" : " in a floating-point dtype");
  }

  /** Whether a cell can only stand for an absent value, as *** and #DIV/0! do. */
  private boolean isMarker(String cell) {
    return !LETTER_OR_DIGIT.matcher(cell).find() || CsvComments.isCell(cell, settings);
  }

  /**
   * Dates, prices and names vary and fill their column. A word for absence repeats among numbers.
   */
  private boolean holdsText(int column) {
    long texts =
        cellsOf(column)
            .filter(cell -> !CsvCells.isValue(cell) && !isMarker(cell))
            .distinct()
            .count();
    return texts > cellsOf(column).filter(CsvCells::isValue).count();
  }

  private String forTextColumn() {
    int[] others = IntStream.of(columns).filter(at -> !holdsText(at)).toArray();
    String rewrite = "write it as plain numbers, with no unit or currency";
    if (others.length == 0) {
      return rewrite;
    }
    return (rewrite + ", or leave it out with Csv.Format's columns(...)")
        + (others.length > MAX_POSITIONS_SHOWN ? "" : ", as in " + choosing(others));
  }

  private String forDelimiter(String cell) {
    Matcher mark = OTHER_DELIMITER.matcher(cell);
    if (!mark.find()) {
      return "";
    }
    char other = mark.group().charAt(0);
    return other == layout.delimiter()
        ? ""
        : "; if it is several cells, use delimiter(" + Quoted.mark(other) + ")";
  }

  /** Skipping lines skips the header too, so settings that need one must change. */
  private String forTopRows(CsvRow row) {
    CsvRow last = lastLineOfPreamble();
    if (last != null && last.line() > row.line()) {
      return "; if the numbers start below line " + last.line() + ", use " + skipping(last);
    }
    boolean isFirst =
        layout.data().contains(row)
            && layout.data().stream()
                .noneMatch(above -> above.line() < row.line() && above.hasNumber());
    if (!isFirst || (layout.header() != null && row.hasNumber())) {
      return "";
    }
    return "; if the line is not data, use "
        + (layout.header() == null ? "header(true) or " : "")
        + skipping(row);
  }

  /**
   * An instrument lists its settings above its readings, in lines as wide as those. Returns the
   * last row with text, if every row above it has text too and some row follows it.
   */
  private @Nullable CsvRow lastLineOfPreamble() {
    List<CsvRow> data = layout.data();
    int count = (int) data.stream().takeWhile(this::hasText).count();
    boolean isPreamble =
        count > 0 && count < data.size() && data.stream().skip(count).noneMatch(this::hasText);
    return isPreamble ? data.get(count - 1) : null;
  }

  private boolean hasText(CsvRow row) {
    return IntStream.of(columns)
        .mapToObj(row::cell)
        .anyMatch(cell -> layout.isText(cell) && !isMarker(cell));
  }

  private String skipping(CsvRow last) {
    boolean canChoose = !settings.names.isEmpty() && columns.length <= MAX_POSITIONS_SHOWN;
    return ("skipRows(" + last.line() + ")")
        + (settings.names.isEmpty() ? "" : "." + (canChoose ? choosing(columns) : "columns(...)"))
        + (Boolean.TRUE.equals(settings.header) ? ".header(false)" : "");
  }

  /** The cells of a column in the first rows, without the missing ones. */
  private Stream<String> cellsOf(int column) {
    return layout.data().stream()
        .map(row -> row.cell(column))
        .filter(cell -> !settings.isMissing(cell));
  }

  private static String choosing(int[] positions) {
    return IntStream.of(positions)
        .mapToObj(Integer::toString)
        .collect(Collectors.joining(", ", "columns(", ")"));
  }
}
