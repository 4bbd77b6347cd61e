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

  /** What is wrong with a cell of a {@link CsvTable}, as the rest of a sentence. */
  String inTable(String cell, int column) {
    if (!layout.isText(cell)) {
      return forValue(cell);
    }
    String asText = "text(name) or categories(name)";
    return !layout.isMarker(cell) && layout.holdsText(column)
        ? " is not a number, and its column holds text; read it with " + asText
        : " is not a number" + forText(cell, column) + "; " + asText + " reads the column as text";
  }

  private String fault(CsvRow row, int column) {
    String cell = row.cell(column);
    return layout.isText(cell)
        ? " is not a number" + forText(cell, column) + forDelimiter(cell) + forTopRows(row)
        : forValue(cell);
  }

  /** For a number or a missing value that the dtype or the syntax rejects. */
  private String forValue(String cell) {
    if (settings.isMissing(cell)) {
      return " is a missing value, and " + dtype + " has no NaN; load it as FLOAT64";
    }
    if (syntax.toJava(cell) != null) {
      return " is no value of " + dtype + "; load it as FLOAT64, or as a type that holds it";
    }
    if (CsvCells.isNumber(cell, syntax)) {
      return " is no value of " + dtype + "; load it as COMPLEX128";
    }
    return " is not a number with " + syntax.settings() + otherSyntax(cell);
  }

  /** Advises only a syntax that reads the other numbers too, or the next error would undo it. */
  private String otherSyntax(String cell) {
    List<String> numbers =
        Stream.concat(Stream.of(cell), IntStream.of(columns).boxed().flatMap(layout::cellsOf))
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
    boolean isMarker = layout.isMarker(cell);
    if (!isMarker && layout.holdsText(column)) {
      return ", and its column holds text; " + forTextColumn();
    }
    String marker = "Csv.Format's " + CsvErrorHints.missing(cell, settings) + " reads it as NaN";
    return (!isMarker && DIGIT.matcher(cell).find() ? "; write it as a plain one, or" : ";")
        + (" if it stands for no value, " + marker)
        + (CsvCells.hasNaN(dtype) ? "" : " in a floating-point dtype");
  }

  private String forTextColumn() {
    int[] others = IntStream.of(columns).filter(at -> !layout.holdsText(at)).toArray();
    String rewrite = "write it as plain numbers, with no unit or currency";
    if (others.length == 0) {
      return rewrite;
    }
    return (rewrite
            + ", keep it with Csv.loadTable, or leave it out with Csv.Format's columns(...)")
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
        .anyMatch(cell -> layout.isText(cell) && !layout.isMarker(cell));
  }

  private String skipping(CsvRow last) {
    boolean canChoose = !settings.names.isEmpty() && columns.length <= MAX_POSITIONS_SHOWN;
    return ("skipRows(" + last.line() + ")")
        + (settings.names.isEmpty() ? "" : "." + (canChoose ? choosing(columns) : "columns(...)"))
        + (Boolean.TRUE.equals(settings.header) ? ".header(false)" : "");
  }

  private static String choosing(int[] positions) {
    return IntStream.of(positions)
        .mapToObj(Integer::toString)
        .collect(Collectors.joining(", ", "columns(", ")"));
  }
}
