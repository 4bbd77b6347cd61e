package org.ndcl.internal.format.csv;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.text.Quoted;

/** The messages for a line that cannot be loaded, each with the settings that would load it. */
final class CsvErrorHints {
  private CsvErrorHints() {}

  static String forEmptyRow(CsvRow row, CsvRow next, char delimiter) {
    boolean mayEndTitle = !next.hasNumber() && !CsvSettings.USUAL_MISSING.contains(next.cell(0));
    return (row.describe(delimiter) + " is empty, and may be a missing record or a gap")
        + "; Csv.Format's emptyRows(EmptyRows.KEEP) loads such rows as NaN,"
        + " and emptyRows(EmptyRows.SKIP) leaves them out"
        + (mayEndTitle ? startingAt(next) : "");
  }

  static String forComment(CsvRow row, CsvLayout layout) {
    return (row.describe(layout.delimiter()) + " may be a comment or a row; for a comment,")
        + (layout.settings().keepsText ? "" : " put a space after the mark or")
        + " use Csv.Format's comments('#'), and for a row, use"
        + (" comments('\\0'), or " + missing(row.cell(0), layout.settings()))
        + " if the cell stands for no value";
  }

  /** For a first row that may be a header, or else for the title above one that is data. */
  static String forStart(
      @Nullable CsvRow title, CsvRow first, boolean mayBeHeader, char delimiter) {
    if (mayBeHeader || title == null) {
      String data = (title == null ? "" : "skipRows(" + title.line() + ").") + "header(false)";
      return (first.describe(delimiter) + " may be a header or data")
          + ("; say which with Csv.Format's header(true) or " + data);
    }
    return (title.describe(delimiter) + " is neither a header nor data of width " + first.size())
        + ("; if it is a title or a header, use Csv.Format's skipRows(" + title.line() + ")")
        + (title.size() == first.size()
            ? ", and if it is data with missing cells, header(false)"
            : forSplitNumber(first, delimiter));
  }

  static String forTitleOrHeader(CsvRow row, char delimiter) {
    return (row.describe(delimiter) + " may be a title or the header; use Csv.Format's ")
        + ("skipRows(" + row.line() + "), with header(true) if a header follows it")
        + " and header(false) if the data does";
  }

  static String forSecondHeader(CsvRow row, char delimiter) {
    return (row.describe(delimiter) + " may be a second header or data; Csv.Format's ")
        + ("skipRows(" + (row.line() - 1) + ") takes the names from it, ")
        + ("skipRows(" + row.line() + ").header(false) leaves both headers out")
        + ", and header(true) loads it as data";
  }

  static String forHeaderOrLineAbove(CsvRow above, CsvRow header, char delimiter) {
    return (above.describe(delimiter) + " or " + header.describe(delimiter) + " may be the header")
        + ("; for the lower, use Csv.Format's skipRows(" + above.line() + "), and for the upper, ")
        + (above.isComment()
            ? "comments('\\0')"
            : "give it a name for each column, or set delimiter(...) if there is only one");
  }

  static String forOneNumberOrSeveral(CsvRow row) {
    return (row.describe(',') + " may be several numbers or one; for several, use Csv.Format's")
        + (" delimiter(',')" + forSplitNumber(row, ','));
  }

  static String forTotal(CsvRow row, long footer, char delimiter) {
    return (row.describe(delimiter) + " may be data or a summary of the rows above")
        + ("; Csv.Format's skipFooter(" + (footer + 1) + ") leaves it out")
        + (", and skipFooter(" + footer + ") loads it");
  }

  /** The footer is the count of rows from this one on, or 0 if one of them fits the table. */
  static String forWidth(CsvRow row, CsvRow model, long footer, CsvLayout layout) {
    char delimiter = layout.delimiter();
    List<CsvRow> sample = layout.sample().rows();
    CsvRow last = sample.get(sample.size() - 1);
    boolean mayStartTable = row.line() < last.line() && row.size() == last.size();
    return (row.describe(delimiter) + " has " + cells(row))
        + (", but " + model.describe(delimiter) + " has " + model.size())
        + "; mend the line or make it a comment"
        + (row.mark() == CsvRow.Mark.ENDS_ROW
            ? "; a comment ends it, so if that is part of a cell, set comments('\\0')"
            : "")
        + (mayStartTable ? startingAt(row) : "")
        + (footer > 0 ? "; if the table ends above it, use skipFooter(" + footer + ")" : "")
        + forSplitNumber(row.size() > model.size() ? row : model, delimiter);
  }

  static String forPosition(CsvRow row, int position, char delimiter) {
    return (row.describe(delimiter) + " has " + cells(row) + ", and so no position " + position)
        + "; count from 0 in columns(...), or set delimiter(...)";
  }

  /** The settings that read a whole row as one number, as a clause, or else nothing. */
  private static String forSplitNumber(CsvRow row, char delimiter) {
    if (row.size() < 2 || !row.mayBeOneNumber(delimiter)) {
      return "";
    }
    String text = row.joined(delimiter);
    Map<Character, String> plainest = new LinkedHashMap<>();
    for (NumberSyntax syntax : NumberSyntax.ALL) {
      if (CsvCells.isNumber(text, syntax)) {
        plainest.putIfAbsent(syntax.decimal(), syntax.settings());
      }
    }
    return ("; if " + Quoted.text(text) + " is one number, use ")
        + String.join(" or ", plainest.values());
  }

  /** The call that adds a marker. It repeats the format's own, which it would replace. */
  static String missing(String cell, CsvSettings settings) {
    return Stream.concat(settings.missing.stream(), Stream.of(cell))
        .map(Quoted::text)
        .collect(Collectors.joining(", ", "missing(", ")"));
  }

  /** A message shows bytes that the charset cannot decode, and NULs, as U+FFFD. */
  static IOException withLikelyCause(IOException refusal, CsvSettings settings) {
    String message = String.valueOf(refusal.getMessage());
    String hint =
        message.indexOf('\uFFFD') < 0
            ? forMark(message, settings)
            : ("; if the text is not " + settings.charset + ", set Csv.Format's charset(...) first")
                + "; a workbook or a compressed file must be saved as plain CSV";
    return hint.isEmpty() ? refusal : new IOException(message + hint, refusal);
  }

  /** A clause for a text with a comment that a table has kept as cells, or else nothing. */
  static String forMark(String text, CsvSettings settings) {
    return settings.markMayBeText() && text.contains("#") && !text.contains("comments(")
        ? "; if # starts a comment, set Csv.Format's comments('#')"
        : "";
  }

  private static String startingAt(CsvRow row) {
    return ("; if the table starts at line " + row.line())
        + (", use Csv.Format's skipRows(" + (row.line() - 1) + ")");
  }

  private static String cells(CsvRow row) {
    return row.size() + (row.size() == 1 ? " cell" : " cells");
  }
}
