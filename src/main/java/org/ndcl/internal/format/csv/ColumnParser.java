package org.ndcl.internal.format.csv;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.format.PlainNumber;
import org.ndcl.internal.util.Parallel;

/** Turns the text of a column into the elements of an array, once. */
final class ColumnParser {
  /** A double holds every integer of this many bits. */
  private static final int EXACT_BITS = 53;

  /** Names the first row that cannot be read. The caller writes the message. */
  static final class BadCell extends RuntimeException {
    private static final long serialVersionUID = 1;

    final int row;

    /** The type that the cell does not fit, or null if no type holds it exactly. */
    final @Nullable DType dtype;

    BadCell(int row, @Nullable DType dtype) {
      this.row = row;
      this.dtype = dtype;
    }
  }

  private final TextColumn column;
  private final NumberSyntax syntax;
  private final CsvSettings settings;
  private int nextRow;

  ColumnParser(TextColumn column, NumberSyntax syntax, CsvSettings settings) {
    this.column = column;
    this.syntax = syntax;
    this.settings = settings;
  }

  /** The type that pandas would choose, except that no integer is ever rounded. */
  DType infer() {
    Kinds all = new Kinds();
    Parallel.forRanges(
        column.size(),
        column.size() * TextColumn.CELL_COST,
        (from, to) -> all.include(scan((int) from, (int) to)));
    return all.dtype();
  }

  private Kinds scan(int from, int to) {
    Kinds kinds = new Kinds();
    PlainNumber number = new PlainNumber(syntax.decimal());
    for (int row = from; row < to && !kinds.hasOther; row++) {
      PackedText block = column.blockOf(row);
      int place = TextColumn.placeOf(row);
      if (!settings.isStatedMissing(block, place)
          && block.readNumber(place, number)
          && number.isLong()) {
        long value = number.toLong();
        kinds.addInteger(
            row, value < 0, Long.SIZE - Long.numberOfLeadingZeros(value < 0 ? ~value : value));
        continue;
      }
      String cell = block.get(place);
      String java = syntax.toJava(cell);
      if (settings.isMissing(cell) || "NaN".equals(java)) {
        kinds.hasMissing = true;
      } else if (CsvCells.isTruthValue(cell)) {
        kinds.hasTruth = true;
      } else if (java != null && CsvCells.isSignAndDigits(java)) {
        BigInteger value = new BigInteger(java);
        kinds.addInteger(row, value.signum() < 0, value.bitLength());
      } else {
        kinds.hasOther = true;
      }
    }
    return kinds;
  }

  /** Parses the next rows into a chunk, on several threads. */
  void fill(DType dtype, ByteBuffer chunk) {
    int first = nextRow;
    int count = chunk.remaining() / dtype.itemSize();
    nextRow += count;
    AtomicInteger firstBad = new AtomicInteger(Integer.MAX_VALUE);
    Parallel.forRanges(
        count,
        count * TextColumn.CELL_COST,
        (from, to) -> {
          CsvCells cells = new CsvCells(dtype, syntax, settings);
          ByteBuffer out =
              chunk.duplicate().order(chunk.order()).position((int) from * dtype.itemSize());
          for (int row = first + (int) from; row < first + to; row++) {
            if (!cells.put(column.blockOf(row), TextColumn.placeOf(row), out)) {
              firstBad.accumulateAndGet(row, Math::min);
              return;
            }
          }
        });
    if (firstBad.get() < Integer.MAX_VALUE) {
      throw new BadCell(firstBad.get(), dtype);
    }
  }

  /** The kinds of cell that some rows have. */
  private static final class Kinds {
    boolean hasMissing;
    boolean hasTruth;

    /** Whether there is a fraction, or a word, which fails as a FLOAT64 with the right advice. */
    boolean hasOther;

    private boolean hasNegative;

    /** The length of the longest integer without its sign, or -1 if there is none. */
    private int mostBits = -1;

    private int firstInexact = Integer.MAX_VALUE;

    void addInteger(int row, boolean isNegative, int bits) {
      hasNegative |= isNegative;
      mostBits = Math.max(mostBits, bits);
      if (bits > EXACT_BITS) {
        firstInexact = Math.min(firstInexact, row);
      }
    }

    synchronized void include(Kinds part) {
      hasMissing |= part.hasMissing;
      hasTruth |= part.hasTruth;
      hasOther |= part.hasOther;
      addInteger(part.firstInexact, part.hasNegative, part.mostBits);
    }

    DType dtype() {
      if (hasOther || mostBits < 0) {
        return hasTruth && !hasMissing && !hasOther ? DType.BOOL : DType.FLOAT64;
      }
      if (!hasMissing && mostBits <= Long.SIZE - (hasNegative ? 1 : 0)) {
        return mostBits < Long.SIZE ? DType.INT64 : DType.UINT64;
      }
      if (mostBits > EXACT_BITS) {
        throw new BadCell(firstInexact, null);
      }
      return DType.FLOAT64;
    }
  }
}
