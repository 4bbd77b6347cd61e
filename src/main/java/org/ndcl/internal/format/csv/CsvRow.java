package org.ndcl.internal.format.csv;

import java.util.List;
import org.ndcl.internal.text.Quoted;

/**
 * One row of a text table.
 *
 * @param line where it starts, counted from 1
 * @param cells their text, without quotes or the spaces around it
 * @param quotedCells how many of them were in quotes
 * @param padded whether any had spaces around it
 */
record CsvRow(long line, List<String> cells, int quotedCells, boolean padded) {
  int size() {
    return cells.size();
  }

  /** Returns an empty cell for a column past the row's end. */
  String cell(int column) {
    return column < cells.size() ? cells.get(column) : "";
  }

  /** The size without the empty cells at the end. */
  int filled() {
    int count = cells.size();
    while (count > 0 && cells.get(count - 1).isEmpty()) {
      count--;
    }
    return count;
  }

  boolean hasNumber() {
    return cells.stream().anyMatch(CsvCells::isValue);
  }

  String joined(char delimiter) {
    return String.join(String.valueOf(delimiter), cells);
  }

  /** The line and its text, for a message. */
  String describe(char delimiter) {
    return "line " + line + " (" + Quoted.text(joined(delimiter)) + ")";
  }
}
