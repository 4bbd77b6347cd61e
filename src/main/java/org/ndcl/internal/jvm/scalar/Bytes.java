package org.ndcl.internal.jvm.scalar;

import java.util.Arrays;

/** A growing sequence of bytes, to which numbers are appended as a class file has them. */
final class Bytes {
  private byte[] bytes = new byte[256];
  private int size;

  int size() {
    return size;
  }

  Bytes u1(int value) {
    reserve(1);
    bytes[size++] = (byte) value;
    return this;
  }

  Bytes u2(int value) {
    return u1(value >> Byte.SIZE).u1(value);
  }

  Bytes u4(int value) {
    return u2(value >> Short.SIZE).u2(value);
  }

  Bytes append(Bytes other) {
    reserve(other.size);
    System.arraycopy(other.bytes, 0, bytes, size, other.size);
    size += other.size;
    return this;
  }

  /** Overwrites two earlier bytes. */
  void setU2(int index, int value) {
    bytes[index] = (byte) (value >> Byte.SIZE);
    bytes[index + 1] = (byte) value;
  }

  byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  private void reserve(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * (size + more));
    }
  }
}
