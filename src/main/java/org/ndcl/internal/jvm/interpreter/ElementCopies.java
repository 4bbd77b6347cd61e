package org.ndcl.internal.jvm.interpreter;

import java.nio.ByteBuffer;

/** Copies evenly spaced elements from one byte buffer to another. Steps count bytes. */
record ElementCopies(int size, int sourceStep, int targetStep) {
  void copy(ByteBuffer source, int from, ByteBuffer target, int to, int count) {
    if (sourceStep == size && targetStep == size) {
      target.put(to, source, from, count * size);
      return;
    }
    switch (size) {
      case 1 -> {
        for (int i = 0; i < count; i++) {
          target.put(to + i * targetStep, source.get(from + i * sourceStep));
        }
      }
      case 2 -> {
        for (int i = 0; i < count; i++) {
          target.putShort(to + i * targetStep, source.getShort(from + i * sourceStep));
        }
      }
      case 4 -> {
        for (int i = 0; i < count; i++) {
          target.putInt(to + i * targetStep, source.getInt(from + i * sourceStep));
        }
      }
      default -> {
        for (int part = 0; part < size; part += Long.BYTES) {
          copyLongs(source, from + part, target, to + part, count);
        }
      }
    }
  }

  private void copyLongs(ByteBuffer source, int from, ByteBuffer target, int to, int count) {
    for (int i = 0; i < count; i++) {
      target.putLong(to + i * targetStep, source.getLong(from + i * sourceStep));
    }
  }
}
