package org.ndcl.internal.jvm.interpreter;

import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;

/**
 * The registers that one thread uses during one call of a primitive. Allocating them costs more
 * than a small call does, so they are pooled. The pool is a few shared slots, because a
 * thread-local would pin the class loader and keep a set for every virtual thread.
 */
public final class Scratch implements AutoCloseable {
  /** The lanes of a register: few enough that a tile's registers stay in the first-level cache. */
  public static final int LANES = 1024;

  private static final int MAX_POOLED_REGISTERS = 32;
  private static final int MADE_AT_ONCE = 8;

  // The JIT aligns one array of a loop with the cache lines. With these bytes of padding, a
  // register and a bare array each fill whole lines, so all that are allocated together are
  // aligned.
  private static final int REGISTER_PADDING = 16;
  private static final int ARRAY_PADDING = 48;

  private static final int SLOTS = 32;

  /** Gives each slot a cache line of its own. */
  private static final int SLOT_SPACING = 16;

  private static final AtomicReferenceArray<@Nullable Scratch> IDLE =
      new AtomicReferenceArray<>(SLOTS * SLOT_SPACING);

  /** Registers with one kind of lanes, of which the first few are taken. */
  private static final class RegisterPool {
    private final Register[] registers = new Register[MAX_POOLED_REGISTERS];
    private int made;
    private int taken;

    Register take(DType type, int lanes) {
      if (taken == MAX_POOLED_REGISTERS) {
        return new Register(type, lanes);
      }
      if (taken == made) {
        int padding = REGISTER_PADDING / (type == DType.FLOAT32 ? Float.BYTES : Long.BYTES);
        for (int i = 0; i < MADE_AT_ONCE; i++) {
          registers[made++] = new Register(type, LANES + padding);
        }
      }
      return registers[taken++].reusedAs(type);
    }
  }

  private final int slot;
  private final RegisterPool floats = new RegisterPool();
  private final RegisterPool doubles = new RegisterPool();
  private final RegisterPool longs = new RegisterPool();
  private @Nullable SeriesLanes seriesLanes;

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
    RegisterPool pool = type == DType.FLOAT32 ? floats : type == DType.FLOAT64 ? doubles : longs;
    return pool.take(type, lanes);
  }

  SeriesLanes seriesLanes() {
    if (seriesLanes == null) {
      seriesLanes = new SeriesLanes(LANES + ARRAY_PADDING / Double.BYTES);
    }
    return seriesLanes;
  }

  @Override
  public void close() {
    floats.taken = 0;
    doubles.taken = 0;
    longs.taken = 0;
    IDLE.setRelease(slot, this);
  }
}
