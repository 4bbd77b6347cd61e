package org.ndcl.internal.format.csv;

import org.ndcl.internal.text.Quoted;

/**
 * One row of a text table, or one comment line.
 *
 * @param line where it starts, counted from 1
 * @param cells their text, without quotes or the spaces around it
 * @param quotedCells how many of them were in quotes
 * @param padded whether any had spaces around it
 * @param mark what a comment mark outside quotes has made of the line
 */
record CsvRow(long line, PackedText cells, int quotedCells, boolean padded, Mark mark) {
  enum Mark {
    NONE,
    /** The line is a comment, and its one cell is the text from the mark on. */
    COMMENT,
    /** The mark was kept, as the start of the first cell. */
    STARTS_CELL,
    /** A comment followed the cells, and was left out. */
    ENDS_ROW
  }

  boolean isComment() {
    return mark == Mark.COMMENT;
  }

  int size() {
    return cells.size();
  }

  CsvRow onLine(long other) {
    return new CsvRow(other, cells, quotedCells, padded, mark);
  }

  /** Returns an empty cell for a column past the row's end. */
  String cell(int column) {
    return column < cells.size() ? cells.get(column) : "";
  }

  /** The size without the empty cells at the end. */
  int filled() {
    int count = cells.size();
    while (count > 0 && cells.length(count - 1) == 0) {
      count--;
    }
    return count;
  }

  /** Whether the line is blank or all delimiters. A lone "" is one column's missing value. */
  boolean isEmpty() {
    return filled() == 0 && !(size() == 1 && quotedCells == 1);
  }

  /** Whether it is neither a comment nor empty. */
  boolean hasContent() {
    return !isComment() && !isEmpty();
  }

  boolean hasNumber() {
    return cells.stream().anyMatch(CsvCells::isValue);
  }

  /** Whether the delimiters may be marks within a single number, as in 1,5. */
  boolean mayBeOneNumber(char delimiter) {
    return quotedCells == 0 && !padded && CsvCells.syntaxOf(joined(delimiter)) != null;
  }

  String joined(char delimiter) {
    return String.join(String.valueOf(delimiter), cells);
  }

  /** The line and its text, for a message. */
  String describe(char delimiter) {
    return "line " + line + " (" + Quoted.text(joined(delimiter)) + ")";
  }
}
