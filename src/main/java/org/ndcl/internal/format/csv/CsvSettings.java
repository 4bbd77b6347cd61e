package org.ndcl.internal.format.csv;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.text.Quoted;
import org.ndcl.io.Csv;

/**
 * The inside of a {@link Csv.Format}, which changes only a fresh copy. Null leaves it to the file.
 */
public final class CsvSettings {
  public @Nullable Character delimiter;
  public @Nullable Character decimal;
  public @Nullable Boolean header;
  public char thousands = NumberSyntax.UNGROUPED;
  public char comment = '#';
  public boolean commentIsStated;
  public int skipRows;
  List<String> names = List.of();
  List<Integer> positions = List.of();
  public List<String> missing = List.of();

  /** Whether a character can stand between numbers without being taken for part of one. */
  public static boolean isMark(char mark) {
    return !Character.isLetterOrDigit(mark) && "\"\r\n.+-".indexOf(mark) < 0;
  }

  public CsvSettings copy() {
    CsvSettings copy = new CsvSettings();
    copy.delimiter = delimiter;
    copy.decimal = decimal;
    copy.header = header;
    copy.thousands = thousands;
    copy.comment = comment;
    copy.commentIsStated = commentIsStated;
    copy.skipRows = skipRows;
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

  /** The notation that the settings state or imply, if they do. */
  @Nullable NumberSyntax notation() {
    if (decimal != null) {
      return new NumberSyntax(decimal, thousands);
    }
    if (thousands == '.' || thousands == ',') {
      return new NumberSyntax(thousands == '.' ? ',' : '.', thousands);
    }
    return null;
  }

  boolean numbersHold(char mark) {
    NumberSyntax notation = notation();
    return thousands == mark || (notation != null && notation.decimal() == mark);
  }

  boolean isMissing(String cell) {
    return cell.isEmpty() || missing.contains(cell);
  }

  private static IllegalArgumentException clash(String problem) {
    return new IllegalArgumentException("Csv.Format: " + problem + "; change one of them");
  }
}
