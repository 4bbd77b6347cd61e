package org.ndcl.internal.format.csv;

import java.io.IOException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;

/** The cells of one column as the file writes them, in blocks. Only a load can add to it. */
final class TextColumn extends AbstractList<String> implements RandomAccess {
  private static final int BLOCK_ROWS = 1024;
  private static final int MAX_BLOCK_BYTES = 1 << 30;

  /** Reading a cell takes about as long as adding this many elements. */
  static final long CELL_COST = 16;

  /** What a column takes on the heap with its name, before it has a cell. */
  static final int EMPTY_BYTES = 400;

  private final List<PackedText> full = new ArrayList<>(0);
  private final PackedText last = new PackedText();

  @Override
  public int size() {
    return full.size() * BLOCK_ROWS + last.size();
  }

  @Override
  public String get(int row) {
    return blockOf(Objects.checkIndex(row, size())).get(placeOf(row));
  }

  PackedText blockOf(int row) {
    return row / BLOCK_ROWS < full.size() ? full.get(row / BLOCK_ROWS) : last;
  }

  /** A row's place in its block. */
  static int placeOf(int row) {
    return row % BLOCK_ROWS;
  }

  /** Adds a cell of a row, and returns by how many bytes the heap has grown. */
  long append(PackedText row, int column) throws IOException {
    if (last.start(last.size()) > MAX_BLOCK_BYTES) {
      throw new IOException(
          ("column "
                  + (column + 1)
                  + " has more than the limit of 1 GiB in "
                  + BLOCK_ROWS
                  + " rows")
              + "; leave it out with Csv.Format's columns(...)");
    }
    long before = last.heapBytes();
    last.append(row, column);
    long growth = last.heapBytes() - before;
    if (last.size() == BLOCK_ROWS) {
      PackedText block = last.copy();
      full.add(block);
      last.clear();
      growth += block.heapBytes();
    }
    return growth;
  }
}
