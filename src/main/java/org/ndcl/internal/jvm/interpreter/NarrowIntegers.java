package org.ndcl.internal.jvm.interpreter;

import java.nio.ByteBuffer;

/**
 * Moves contiguous integers of 1, 2 or 4 bytes between memory and 64-bit lanes. A buffer checks and
 * dispatches each access, so they are copied in bulk, and widened or narrowed in a Java array.
 */
final class NarrowIntegers {
  private byte[] bytes = {};
  private short[] shorts = {};
  private int[] ints = {};

  /** Loads integers: each is sign-extended, and then masked. */
  void load(ByteBuffer memory, int start, int size, long mask, long[] lanes, int lane, int count) {
    switch (size) {
      case 1 -> {
        byte[] run = bytes(count);
        memory.get(start, run, 0, count);
        for (int i = 0; i < count; i++) {
          lanes[lane + i] = run[i] & mask;
        }
      }
      case 2 -> {
        short[] run = shorts(count);
        memory.asShortBuffer().get(start / Short.BYTES, run, 0, count);
        for (int i = 0; i < count; i++) {
          lanes[lane + i] = run[i] & mask;
        }
      }
      default -> {
        int[] run = ints(count);
        memory.asIntBuffer().get(start / Integer.BYTES, run, 0, count);
        for (int i = 0; i < count; i++) {
          lanes[lane + i] = run[i] & mask;
        }
      }
    }
  }

  /** Loads booleans as 0 or 1. Any byte but 0 is true. */
  void loadTruths(ByteBuffer memory, int start, long[] lanes, int lane, int count) {
    byte[] run = bytes(count);
    memory.get(start, run, 0, count);
    for (int i = 0; i < count; i++) {
      lanes[lane + i] = (long) (run[i] | -run[i]) >>> (Long.SIZE - 1);
    }
  }

  void store(ByteBuffer memory, int start, int size, long[] lanes, int lane, int count) {
    switch (size) {
      case 1 -> {
        byte[] run = bytes(count);
        for (int i = 0; i < count; i++) {
          run[i] = (byte) lanes[lane + i];
        }
        memory.put(start, run, 0, count);
      }
      case 2 -> {
        short[] run = shorts(count);
        for (int i = 0; i < count; i++) {
          run[i] = (short) lanes[lane + i];
        }
        memory.asShortBuffer().put(start / Short.BYTES, run, 0, count);
      }
      default -> {
        int[] run = ints(count);
        for (int i = 0; i < count; i++) {
          run[i] = (int) lanes[lane + i];
        }
        memory.asIntBuffer().put(start / Integer.BYTES, run, 0, count);
      }
    }
  }

  private byte[] bytes(int count) {
    if (bytes.length < count) {
      bytes = new byte[Math.max(count, Scratch.LANES)];
    }
    return bytes;
  }

  private short[] shorts(int count) {
    if (shorts.length < count) {
      shorts = new short[Math.max(count, Scratch.LANES)];
    }
    return shorts;
  }

  private int[] ints(int count) {
    if (ints.length < count) {
      ints = new int[Math.max(count, Scratch.LANES)];
    }
    return ints;
  }
}
