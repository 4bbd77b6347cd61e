package org.ndcl.internal.jvm.interpreter;

import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.memory.BufferWindows;
import org.ndcl.internal.memory.HostBytes;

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

  private static final int SLOTS = 32;

  /** Gives each slot a cache line of its own. */
  private static final int SLOT_SPACING = 16;

  private static final AtomicReferenceArray<@Nullable Scratch> IDLE =
      new AtomicReferenceArray<>(SLOTS * SLOT_SPACING);

  private final int slot;

  // For each kind of lanes: the registers, how many exist, and how many of those are taken.
  private final Register[][] pools = new Register[Register.KINDS][MAX_POOLED_REGISTERS];
  private final int[] made = new int[Register.KINDS];
  private final int[] taken = new int[Register.KINDS];

  private final @Nullable Register[] temporaries = new Register[Register.KINDS];
  private @Nullable HostBytes buffer;
  private int bufferBytes;

  private Scratch(int slot) {
    this.slot = slot;
  }

  public static Scratch open() {
    int slot = (int) (Thread.currentThread().getId() & (SLOTS - 1)) * SLOT_SPACING;
    Scratch idle = IDLE.getAndSet(slot, null);
    return idle != null ? idle : new Scratch(slot);
  }

  /** An uninitialised register with at least the given number of lanes. */
  public Register take(DType type, int lanes) {
    int kind = Register.kindOf(type);
    if (taken[kind] == MAX_POOLED_REGISTERS || lanes * type.itemSize() > REGISTER_BYTES) {
      return Register.of(type, lanes);
    }
    if (taken[kind] == made[kind]) {
      for (int i = 0; i < MADE_AT_ONCE; i++) {
        pools[kind][made[kind]] = Register.of(type, REGISTER_BYTES / type.itemSize());
        made[kind]++;
      }
    }
    return pools[kind][taken[kind]++].reusedAs(type);
  }

  /** A register for use within one step. There is one for each kind of lanes. */
  Register temporary(DType type, int lanes) {
    int kind = Register.kindOf(type);
    Register temporary = temporaries[kind];
    if (temporary == null || temporary.capacity() < lanes) {
      temporary = Register.of(type, Math.max(lanes, REGISTER_BYTES / type.itemSize()));
      temporaries[kind] = temporary;
    }
    return temporary.reusedAs(type);
  }

  /** The register itself or, if it is uniform, a temporary with its value in every lane. */
  Register filled(Register register, int count) {
    if (!register.isUniform()) {
      return register;
    }
    Register copy = temporary(register.type, count);
    copy.assign(register, count);
    return copy.spread(count);
  }

  /** Room for the bits of one register, within one step. */
  HostBytes buffer(int bytes) {
    if (buffer == null || bufferBytes < bytes) {
      bufferBytes = Math.max(bytes, REGISTER_BYTES);
      buffer = BufferWindows.over(ByteBuffer.allocate(bufferBytes));
    }
    return buffer;
  }

  @Override
  public void close() {
    for (int kind = 0; kind < Register.KINDS; kind++) {
      taken[kind] = 0;
    }
    IDLE.setRelease(slot, this);
  }
}
