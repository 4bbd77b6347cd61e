package org.ndcl.internal.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import org.ndcl.internal.format.PlainNumber;

/**
 * The texts of some cells, one after another in an array of UTF-8. A string for each cell would
 * take several times the memory, and most of a load's time.
 */
final class PackedText extends AbstractList<String> implements RandomAccess {
  /** What the object and the headers of its two arrays take. */
  private static final int OVERHEAD_BYTES = 64;

  private byte[] bytes;
  private int[] ends;
  private int size;
  private boolean isAscii = true;

  PackedText() {
    this(new byte[0], new int[0]);
  }

  private PackedText(byte[] bytes, int[] ends) {
    this.bytes = bytes;
    this.ends = ends;
    this.size = ends.length;
  }

  static PackedText of(List<String> texts) {
    PackedText packed = new PackedText();
    texts.forEach(packed::append);
    return packed;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public String get(int index) {
    Objects.checkIndex(index, size);
    return new String(bytes, start(index), length(index), UTF_8);
  }

  @Override
  public void clear() {
    size = 0;
    isAscii = true;
  }

  /** Has a parser read a cell, and returns whether it is a plain number. */
  boolean readNumber(int index, PlainNumber parser) {
    return parser.parse(bytes, start(index), length(index));
  }

  /** Where a cell starts. That of the cell after the last is the length of all. */
  int start(int index) {
    return index == 0 ? 0 : ends[index - 1];
  }

  int length(int index) {
    return ends[index] - start(index);
  }

  /** Whether all cells are known to be ASCII. */
  boolean isAscii() {
    return isAscii;
  }

  boolean has(int index, char wanted) {
    for (int at = start(index); at < ends[index]; at++) {
      if (bytes[at] == wanted) {
        return true;
      }
    }
    return false;
  }

  long heapBytes() {
    return OVERHEAD_BYTES + bytes.length + (long) Integer.BYTES * ends.length;
  }

  /** A copy with no room to spare. */
  PackedText copy() {
    PackedText copy = new PackedText(Arrays.copyOf(bytes, start(size)), Arrays.copyOf(ends, size));
    copy.isAscii = isAscii;
    return copy;
  }

  void append(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    isAscii &= encoded.length == text.length();
    append(encoded, 0, encoded.length);
  }

  void append(PackedText other, int index) {
    isAscii &= other.isAscii;
    append(other.bytes, other.start(index), other.length(index));
  }

  private void append(byte[] source, int offset, int length) {
    int start = reserve(length);
    System.arraycopy(source, offset, bytes, start, length);
    ends[size++] = start + length;
  }

  /** Appends a text only if it is printable ASCII without the given mark, and says if it did. */
  boolean tryAppend(char[] source, int offset, int length, char mark) {
    int start = reserve(length);
    byte[] target = bytes;
    for (int i = 0; i < length; i++) {
      char next = source[offset + i];
      if ((char) (next - ' ') > '~' - ' ' || next == mark) {
        return false;
      }
      target[start + i] = (byte) next;
    }
    ends[size++] = start + length;
    return true;
  }

  /** Makes room for one more cell, and returns its start. */
  private int reserve(int length) {
    int start = start(size);
    if (length > bytes.length - start) {
      bytes = Arrays.copyOf(bytes, Math.max(start + length, bytes.length + bytes.length / 2));
    }
    if (size == ends.length) {
      ends = Arrays.copyOf(ends, size + size / 2 + 2);
    }
    return start;
  }
}
