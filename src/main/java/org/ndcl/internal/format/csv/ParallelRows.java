package org.ndcl.internal.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.format.HeapBudget;
import org.ndcl.internal.format.Input;
import org.ndcl.internal.util.Parallel;

/**
 * Gives the rows that {@link CsvRows} gives, but splits pieces of a long UTF-8 file on all cores.
 *
 * <p>A piece ends at a line feed. That ends a row too, unless it lies within quotes, and then the
 * piece fails for its open quote. From the first piece that fails for any reason, one reader takes
 * the rest of the file, so every error is found and worded as usual.
 */
final class ParallelRows {
  /** A batch has a few pieces for each thread, to even out their times. */
  private static final int PIECES = 4 * Math.min(Parallel.THREADS, 8);

  /** Rows of one digit take this many times their bytes on the heap. */
  private static final int MAX_EXPANSION = 64;

  private static final int PIECE_BYTES =
      (int) Math.min(64 << 10, HeapBudget.TABLE_ROW.bytes() / MAX_EXPANSION / PIECES);

  /** The rows of a piece, whose lines count from its own start. */
  private record Piece(List<CsvRow> rows, long lines) {}

  private final Input file;
  private final CsvSettings settings;
  private final char delimiter;
  private final Deque<Piece> pieces = new ArrayDeque<>();
  private Iterator<CsvRow> current = Collections.emptyIterator();
  private long linesAboveCurrent;

  /** The bytes and lines that all pieces so far cover. */
  private long position;

  private long lines;
  private boolean canCut;
  private @Nullable CsvRows rest;

  ParallelRows(Input file, CsvSettings settings, char delimiter) throws IOException {
    this.file = file;
    this.settings = settings;
    this.delimiter = delimiter;
    // The byte-order marks of UTF-16 and UTF-32 start with 0, 0xfe or 0xff.
    int first = file.stream().read();
    canCut = Parallel.THREADS > 1 && settings.charset.equals(UTF_8) && first > 0 && first < 0xfe;
  }

  /** Returns null after the last line. */
  @Nullable CsvRow next() throws IOException {
    while (!current.hasNext() && (canCut || !pieces.isEmpty())) {
      Piece piece = pieces.poll();
      if (piece == null) {
        canCut = readBatch();
      } else {
        current = piece.rows.iterator();
        linesAboveCurrent = lines;
        lines += piece.lines;
      }
    }
    if (current.hasNext()) {
      CsvRow row = current.next();
      return row.onLine(linesAboveCurrent + row.line());
    }
    if (rest == null) {
      rest =
          new CsvRows(
              Channels.newInputStream(file.channel(position)),
              position == 0,
              lines,
              settings,
              delimiter);
    }
    return rest.next();
  }

  /** Returns whether another batch may follow. */
  private boolean readBatch() throws IOException {
    int length = PIECES * PIECE_BYTES;
    if (file.sizeUpTo(position + length) < position + length) {
      return false;
    }
    byte[] batch = new byte[length];
    int count = Channels.newInputStream(file.channel(position)).readNBytes(batch, 0, length);
    int[] cuts = new int[PIECES + 1];
    for (int i = 1; i <= PIECES; i++) {
      cuts[i] = Math.min(count, i * PIECE_BYTES);
      while (cuts[i] > cuts[i - 1] && batch[cuts[i] - 1] != '\n') {
        cuts[i]--;
      }
    }
    @Nullable Piece[] split = new Piece[PIECES];
    Parallel.forShares(PIECES, PIECES, i -> split[i] = split(batch, cuts[i], cuts[i + 1]));
    for (int i = 0; i < PIECES; i++) {
      Piece piece = split[i];
      if (piece == null) {
        return false;
      }
      pieces.add(piece);
      position += cuts[i + 1] - cuts[i];
    }
    return true;
  }

  /** Returns null if the piece cannot be read by itself. */
  private @Nullable Piece split(byte[] batch, int from, int to) {
    // The number of an added empty line tells how many the piece has.
    byte[] text = Arrays.copyOfRange(batch, from, to + 1);
    text[to - from] = '\n';
    List<CsvRow> rows = new ArrayList<>();
    try {
      CsvRows source =
          new CsvRows(new ByteArrayInputStream(text), position + from == 0, 0, settings, delimiter);
      for (CsvRow row = source.next(); row != null; row = source.next()) {
        rows.add(row);
      }
    } catch (IOException notAlone) {
      return null;
    }
    return from == to || rows.isEmpty()
        ? null
        : new Piece(rows, rows.remove(rows.size() - 1).line() - 1);
  }
}
