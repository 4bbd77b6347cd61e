package org.ndcl.internal.format.csv;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import java.util.List;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.format.HeapBudget;
import org.ndcl.internal.format.csv.CsvRow.Mark;

/**
 * Builds rows from the fields that FastCSV finds. It adds what FastCSV lacks: runs of spaces as a
 * delimiter, comments that do not start their line, and a limit on a row's memory.
 */
final class CsvRowBuilder extends AbstractBaseCsvCallbackHandler<CsvRow> {
  /** What a cell takes on the heap as a string, beside its characters. */
  private static final int CELL_BYTES = 64;

  private final CsvSettings settings;
  private final char delimiter;
  private final boolean keepsFirstMark;
  private final long linesAbove;
  private final PackedText texts = new PackedText();
  private @Nullable StringBuilder comment;
  private long heapBytes;
  private long line;
  private int quotedCells;
  private boolean padded;
  private boolean ended;

  CsvRowBuilder(CsvSettings settings, char delimiter, boolean keepsFirstMark, long linesAbove) {
    this.linesAbove = linesAbove;
    this.settings = settings;
    this.delimiter = delimiter;
    this.keepsFirstMark = keepsFirstMark;
  }

  /** The line on which the latest row starts. */
  long line() {
    return line;
  }

  boolean isOverlong() {
    return heapBytes > HeapBudget.TABLE_ROW.bytes();
  }

  @Override
  protected void handleBegin(long startingLine) {
    texts.clear();
    comment = null;
    heapBytes = 0;
    line = linesAbove + startingLine;
    quotedCells = 0;
    padded = false;
    ended = false;
  }

  @Override
  protected void handleComment(char[] buffer, int offset, int length) {
    comment = new StringBuilder(length + 1).append(settings.comment).append(buffer, offset, length);
  }

  @Override
  protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
    if (comment != null) {
      charge(length + 1, 0);
      comment.append(delimiter).append(buffer, offset, length);
      return;
    }
    if (!ended && !tryAddPlain(buffer, offset, length, quoted)) {
      addField(new String(buffer, offset, length), quoted);
    }
  }

  /** Adds the usual cell, in which nothing can start a comment or another cell, with no string. */
  private boolean tryAddPlain(char[] buffer, int offset, int length, boolean quoted) {
    int start = offset;
    int end = offset + length;
    while (start < end && buffer[start] == ' ') {
      start++;
    }
    while (start < end && buffer[end - 1] == ' ') {
      end--;
    }
    if ((length == 0 && delimiter == ' ')
        || !texts.tryAppend(buffer, start, end - start, settings.comment)) {
      return false;
    }
    charge(end - start, CELL_BYTES);
    quotedCells += quoted ? 1 : 0;
    padded |= !quoted && end - start < length;
    return true;
  }

  private void addField(String field, boolean quoted) {
    if (quoted) {
      add(field.strip());
      quotedCells++;
    } else if (texts.isEmpty() && !keepsFirstMark && startsWithMark(field.stripLeading())) {
      comment = new StringBuilder(field.stripLeading());
    } else if (delimiter != ' ') {
      addUnquoted(field);
    } else {
      for (var words = new StringTokenizer(field, "\t"); words.hasMoreTokens() && !ended; ) {
        addUnquoted(words.nextToken());
      }
    }
  }

  @Override
  protected CsvRow buildRecord() {
    return comment != null
        ? new CsvRow(line, PackedText.of(List.of(comment.toString())), 0, false, Mark.COMMENT)
        : new CsvRow(line, texts.copy(), quotedCells, padded, ended ? Mark.ENDS_ROW : Mark.NONE);
  }

  private boolean startsWithMark(String text) {
    return settings.markMayBeText()
        ? CsvComments.isProse(text)
        : settings.comment != '\0' && !text.isEmpty() && text.charAt(0) == settings.comment;
  }

  private void add(String text) {
    charge(text.length(), CELL_BYTES);
    texts.append(text);
  }

  private void charge(int characters, int overhead) {
    heapBytes += (long) characters * Character.BYTES + overhead;
    if (isOverlong()) {
      throw new CsvParseException("it is too long");
    }
  }

  /** A comment may follow a number. In other text, its mark is just text. */
  private void addUnquoted(String field) {
    String text = field.strip();
    padded |= text.length() < field.length();
    int mark =
        settings.comment == '\0' || settings.markMayBeText() || (keepsFirstMark && texts.isEmpty())
            ? -1
            : text.indexOf(settings.comment);
    if (mark == 0 && delimiter == ' ' && !CsvComments.isCell(text, settings)) {
      ended = true;
    } else if (mark > 0 && followsNumber(text, mark)) {
      add(text.substring(0, mark).strip());
      ended = true;
    } else {
      add(text);
    }
  }

  /** Without the space, the C runtime's 1.#INF would be 1. */
  private static boolean followsNumber(String text, int mark) {
    return Character.isWhitespace(text.charAt(mark - 1))
        && CsvCells.isValue(text.substring(0, mark).strip());
  }
}
