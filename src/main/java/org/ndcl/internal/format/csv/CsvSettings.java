package org.ndcl.internal.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.EmptyRows;
import org.ndcl.internal.text.Quoted;
import org.ndcl.io.Csv;

/**
 * The settings of a {@link Csv.Format}, which changes only a fresh copy. One that is null is not
 * stated, and a load takes it from the file or stops to ask.
 */
public final class CsvSettings {
  /** How R, spreadsheets, databases, Python and the C runtime write a missing value. */
  static final Set<String> USUAL_MISSING =
      Set.of(
          "NA",
          "N/A",
          "n/a",
          "#N/A",
          "#N/A N/A",
          "#NA",
          "<NA>",
          "NULL",
          "null",
          "None",
          "1.#IND",
          "-1.#IND",
          "1.#QNAN",
          "-1.#QNAN");

  public Charset charset = UTF_8;
  public boolean charsetIsStated;
  public @Nullable EmptyRows emptyRows;
  public @Nullable Character delimiter;
  public @Nullable Character decimal;
  public @Nullable Boolean header;
  public char thousands = NumberSyntax.UNGROUPED;
  public char comment = '#';
  public boolean commentIsStated;
  public int skipRows;
  public @Nullable Integer skipFooter;
  List<String> names = List.of();
  List<Integer> positions = List.of();
  public List<String> missing = List.of();

  /** Whether the load gives a table, in which a word is a valid cell. No format sets it. */
  boolean keepsText;

  /** Whether a character can stand between numbers without being taken for part of one. */
  public static boolean isMark(char mark) {
    return !Character.isLetterOrDigit(mark) && "\"\r\n.+-".indexOf(mark) < 0;
  }

  public CsvSettings copy() {
    CsvSettings copy = new CsvSettings();
    copy.charset = charset;
    copy.charsetIsStated = charsetIsStated;
    copy.emptyRows = emptyRows;
    copy.delimiter = delimiter;
    copy.decimal = decimal;
    copy.header = header;
    copy.thousands = thousands;
    copy.comment = comment;
    copy.commentIsStated = commentIsStated;
    copy.skipRows = skipRows;
    copy.skipFooter = skipFooter;
    copy.missing = missing;
    copy.choose(names, positions);
    return copy;
  }

  public void choose(List<String> names, List<Integer> positions) {
    this.names = names;
    this.positions = positions;
  }

  public void requireConsistent() {
    if (decimal != null && decimal == thousands) {
      throw clash("decimal and thousands are both " + Quoted.mark(thousands));
    }
    if (delimiter != null && delimiter == comment) {
      throw clash("delimiter and comments are both " + Quoted.mark(comment));
    }
    if (header != null && !header && !names.isEmpty()) {
      throw clash("columns with names need a header, which header(false) denies");
    }
  }

  /** The syntax of numbers that the settings state or imply, if they do. */
  @Nullable NumberSyntax syntax() {
    if (decimal != null) {
      return new NumberSyntax(decimal, thousands);
    }
    if (thousands == '.' || thousands == ',') {
      return new NumberSyntax(thousands == '.' ? ',' : '.', thousands);
    }
    return null;
  }

  /** Whether any cell may hold the comment mark, as 12 #4 and #ff0000 do in a table of texts. */
  boolean markMayBeText() {
    return keepsText && !commentIsStated;
  }

  /** Whether the stated decimal or thousands mark is this one. */
  boolean numbersHold(char mark) {
    NumberSyntax syntax = syntax();
    return thousands == mark || (syntax != null && syntax.decimal() == mark);
  }

  boolean isMissing(String cell) {
    return cell.isEmpty() || USUAL_MISSING.contains(cell) || missing.contains(cell);
  }

  /** Whether a cell is one of the format's own markers, which may look like a number. */
  boolean isStatedMissing(PackedText cells, int index) {
    return !missing.isEmpty() && missing.contains(cells.get(index));
  }

  private static IllegalArgumentException clash(String problem) {
    return new IllegalArgumentException("Csv.Format: " + problem + "; change one of them");
  }
}
