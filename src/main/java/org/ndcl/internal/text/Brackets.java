package org.ndcl.internal.text;

import java.util.Iterator;
import java.util.List;
import org.ndcl.core.Shape;

/** Arranges formatted elements in nested brackets, wrapping long rows and marking elisions. */
final class Brackets {
  private static final int LINE_WIDTH = 75;
  private static final String ELLIPSIS = "...";

  private final Shape shape;
  private final Iterator<String> cells;
  private final StringBuilder text = new StringBuilder();

  private Brackets(Shape shape, List<String> cells) {
    this.shape = shape;
    this.cells = cells.iterator();
  }

  /** Takes the printed elements, in C order, of an array with at least one axis. */
  static String arrange(Shape shape, List<String> cells) {
    if (shape.size() == 0) {
      return "[]";
    }
    Brackets brackets = new Brackets(shape, cells);
    brackets.appendAxis(0);
    return brackets.text.toString();
  }

  private void appendAxis(int axis) {
    boolean elided = ArrayText.elides(shape, axis);
    long items = elided ? 2 * ArrayText.EDGE_ITEMS + 1 : shape.get(axis);
    int innerAxes = shape.ndim() - 1 - axis;
    text.append('[');
    for (long item = 0; item < items; item++) {
      boolean gap = elided && item == ArrayText.EDGE_ITEMS;
      if (innerAxes == 0) {
        appendToRow(gap ? ELLIPSIS : cells.next(), item == 0);
        continue;
      }
      if (item > 0) {
        text.append("\n".repeat(innerAxes)).append(" ".repeat(axis + 1));
      }
      if (gap) {
        text.append(ELLIPSIS);
      } else {
        appendAxis(axis + 1);
      }
    }
    text.append(']');
  }

  private void appendToRow(String word, boolean first) {
    if (!first) {
      int column = text.length() - text.lastIndexOf("\n") - 1;
      // Every line leaves room for all the closing brackets, whether they come or not.
      if (column + 1 + word.length() + shape.ndim() > LINE_WIDTH) {
        breakLine();
      } else {
        text.append(' ');
      }
    }
    text.append(word);
  }

  private void breakLine() {
    while (text.charAt(text.length() - 1) == ' ') {
      text.setLength(text.length() - 1);
    }
    text.append('\n').append(" ".repeat(shape.ndim()));
  }
}
