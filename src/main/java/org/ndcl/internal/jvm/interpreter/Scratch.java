package org.ndcl.internal.jvm.interpreter;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;

/**
 * The registers that one thread uses during one call of a primitive. Allocating them costs more
 * than a small call does, so they are pooled. The pool is a few shared slots, because a
 * thread-local would pin the class loader and keep a set for every virtual thread.
 */
public final class Scratch implements AutoCloseable {
  /**
   * The size of a register. A smaller one would spend much of each loop in the scalar iterations at
   * its ends, and a larger one would push a tile's registers out of the first-level cache.
   */
  static final int REGISTER_BYTES = 8 << 10;

  /** The lanes that a register of any type has. */
  public static final int LANES = REGISTER_BYTES / Long.BYTES;

  /** Of each kind of lanes. */
  private static final int MAX_POOLED_REGISTERS = 32;

  // The JIT aligns one array of a loop with the cache lines. A register and its array together fill
  // whole lines, so all that are allocated together are aligned.
  private static final int MADE_AT_ONCE = 8;

  /** Longer registers than this are not pooled. */
  static final int LONG_REGISTER_BYTES = 256 << 10;

  /** Of each kind of lanes. */
  static final int MAX_LONG_REGISTERS = 4;

  private static final int SLOTS = 32;

  private static final AtomicReferenceArray<@Nullable Scratch> POOLED =
      new AtomicReferenceArray<>(SLOTS);

  private static final AtomicIntegerFieldUpdater<Scratch> IS_OPEN =
      AtomicIntegerFieldUpdater.newUpdater(Scratch.class, "isOpen");

  /** The same bytes as four types. */
  record Views(IntBuffer ints, LongBuffer longs, FloatBuffer floats, DoubleBuffer doubles) {}

  // For each kind of lanes, and again for the long registers: those that exist, and how many of
  // them are taken.
  private final @Nullable Register[][] pools = new Register[2 * Register.KINDS][];
  private final int[] taken = new int[2 * Register.KINDS];

  private final @Nullable Register[] temporaries = new Register[Register.KINDS];
  private @Nullable Views views;

  /** 1 while a thread uses this. A flag is quicker to write than a reference. */
  private volatile int isOpen = 1;

  private Scratch() {
    for (int kind = 0; kind < Register.KINDS; kind++) {
      pools[kind] = new Register[MAX_POOLED_REGISTERS];
      pools[Register.KINDS + kind] = new Register[MAX_LONG_REGISTERS];
    }
  }

  public static Scratch open() {
    int home = (int) Thread.currentThread().getId();
    for (int probe = 0; probe < SLOTS; probe++) {
      int slot = (home + probe) & (SLOTS - 1);
      Scratch pooled = POOLED.get(slot);
      if (pooled == null) {
        Scratch made = new Scratch();
        POOLED.set(slot, made);
        return made;
      }
      if (pooled.isOpen == 0 && IS_OPEN.compareAndSet(pooled, 0, 1)) {
        return pooled;
      }
    }
    return new Scratch();
  }

  /** An uninitialised register with at least the given number of lanes. */
  public Register take(DType type, int lanes) {
    boolean isLong =
        lanes > REGISTER_BYTES / Long.BYTES && lanes > REGISTER_BYTES / type.itemSize();
    int pool = Register.kindOf(type) + (isLong ? Register.KINDS : 0);
    int next = taken[pool];
    Register register = next < pools[pool].length ? pools[pool][next] : null;
    if (register == null || (isLong && register.capacity() < lanes)) {
      return make(type, lanes, pool);
    }
    taken[pool] = next + 1;
    return register.reusedAs(type);
  }

  private Register make(DType type, int lanes, int pool) {
    int next = taken[pool];
    if (next == pools[pool].length || lanes > LONG_REGISTER_BYTES / type.itemSize()) {
      return Register.of(type, lanes);
    }
    int length =
        pool < Register.KINDS
            ? REGISTER_BYTES / type.itemSize()
            : Integer.highestOneBit(2 * lanes - 1);
    Register register = Register.of(type, length);
    pools[pool][next] = register;
    for (int i = 1; pool < Register.KINDS && i < MADE_AT_ONCE; i++) {
      pools[pool][next + i] = Register.of(type, length);
    }
    taken[pool] = next + 1;
    return register;
  }

  /** A register for use within one step. There is one for each kind of lanes. */
  Register temporary(DType type, int lanes) {
    int kind = Register.kindOf(type);
    Register temporary = temporaries[kind];
    if (temporary == null || temporary.capacity() < lanes) {
      temporary =
          Register.of(
              type,
              Integer.highestOneBit(2 * Math.max(lanes, REGISTER_BYTES / type.itemSize()) - 1));
      temporaries[kind] = temporary;
    }
    return temporary.reusedAs(type);
  }

  /** The register itself or, if it is uniform, a temporary with its value in a range of lanes. */
  Register filled(Register register, int from, int to) {
    if (!register.isUniform()) {
      return register;
    }
    Register copy = temporary(register.type, to);
    copy.assign(register, from, to);
    return copy;
  }

  /** Room for the bits of one register, within one step. */
  Views views(int bytes) {
    Views known = views;
    if (known == null || known.ints.capacity() * Integer.BYTES < bytes) {
      int size = Integer.highestOneBit(2 * Math.max(bytes, REGISTER_BYTES) - 1);
      ByteBuffer room = ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
      known =
          new Views(
              room.asIntBuffer(), room.asLongBuffer(), room.asFloatBuffer(), room.asDoubleBuffer());
      views = known;
    }
    return known;
  }

  @Override
  public void close() {
    Arrays.fill(taken, 0);
    IS_OPEN.lazySet(this, 0);
  }
}
