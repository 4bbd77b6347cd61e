package org.ndcl.internal.backend;

import java.lang.ref.WeakReference;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.memory.MemoryPool;
import org.ndcl.internal.memory.WeakCaches;

/**
 * The complex constants of Fourier transforms, in one device's memory and one precision. They are
 * computed in double precision and rounded once. The caller closes each table that it gets.
 */
final class FftTables {
  private static final int CHUNK_ENTRIES = 1 << 16;
  private static final Complex ZERO = Complex.of(0, 0);
  private static final Map<MemoryPool, Recent> RECENT = new WeakHashMap<>();

  private enum Content {
    ROOTS,
    TWIDDLES,
    CHIRP,
    FILTER
  }

  private record Key(Content content, long length, DType type) {
    // A record's own two methods take many milliseconds to link.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key
          && content == key.content
          && length == key.length
          && type == key.type;
    }

    @Override
    public int hashCode() {
      return 31 * Long.hashCode(length) + content.hashCode();
    }
  }

  private final FftSchedule.Engine engine;
  private final DType type;
  private final Recent recent;

  FftTables(FftSchedule.Engine engine, DType type) {
    this.engine = engine;
    this.type = type;
    synchronized (RECENT) {
      this.recent = RECENT.computeIfAbsent(engine.pool(), unused -> new Recent());
    }
  }

  /** Every power of {@code exp(-2 pi i / order)}. */
  Memory roots(int order) {
    return table(
        Content.ROOTS, order, order, block -> fill(block, order, i -> UnitRoots.direct(i, order)));
  }

  /** The two tables of {@link UnitRoots}, the fine one first. */
  Memory twiddles(long order) {
    int entries = UnitRoots.entries(order);
    return table(
        Content.TWIDDLES,
        order,
        entries,
        block -> {
          UnitRoots roots = new UnitRoots(order);
          fill(block, entries, i -> roots.entry((int) i));
        });
  }

  /**
   * {@code exp(-pi i j^2 / length)} for each {@code j} between {@code -length} and {@code length},
   * at {@code j} modulo the padded length, and zeros between.
   */
  Memory chirp(long length, long padded) {
    return table(
        Content.CHIRP,
        length,
        padded,
        block -> {
          UnitRoots roots = new UnitRoots(2 * length);
          fill(
              block,
              padded,
              i -> {
                long j = Math.min(i, padded - i);
                return j < length ? roots.power(squareModulo(j, 2 * length)) : ZERO;
              });
        });
  }

  /** The spectrum of the {@link #chirp}, which {@code transform} computes if it is not at hand. */
  Memory filter(long length, long padded, Consumer<Block> transform) {
    return table(Content.FILTER, length, padded, transform);
  }

  private static long squareModulo(long value, long modulus) {
    return value <= Integer.MAX_VALUE
        ? value * value % modulus
        : BigInteger.valueOf(value).pow(2).mod(BigInteger.valueOf(modulus)).longValue();
  }

  private Memory table(Content content, long length, long entries, Consumer<Block> filler) {
    Key key = new Key(content, length, type);
    Memory known = recent.retain(key);
    if (known != null) {
      return known;
    }
    long bytes = entries * type.itemSize();
    try (Memory fresh = engine.allocate(type, entries)) {
      filler.accept(fresh.block());
      recent.offer(key, fresh, bytes);
      fresh.tryRetain();
      return fresh;
    }
  }

  private void fill(Block block, long entries, LongFunction<Complex> entry) {
    int chunkBytes = (int) Math.min(entries, CHUNK_ENTRIES) * type.itemSize();
    ByteBuffer chunk = ByteBuffer.allocate(chunkBytes).order(ByteOrder.nativeOrder());
    for (long first = 0; first < entries; first += CHUNK_ENTRIES) {
      chunk.clear();
      for (long i = first; i < Math.min(first + CHUNK_ENTRIES, entries); i++) {
        Complex value = entry.apply(i);
        if (type == DType.COMPLEX64) {
          chunk.putFloat((float) value.real()).putFloat((float) value.imag());
        } else {
          chunk.putDouble(value.real()).putDouble(value.imag());
        }
      }
      block.write(first * type.itemSize(), chunk.flip());
    }
  }

  /**
   * A cache of the tables that a device used last. They are held weakly, so the collection that a
   * pool asks for when memory is short frees them too. Small ones on the heap take none of a pool.
   */
  private static final class Recent {
    private static final int MAX_TABLES = 64;
    private static final long MAX_BYTES = 128L << 20;

    private static final long MAX_STRONGLY_HELD_BYTES = 64 << 10;

    private record Entry(WeakReference<Memory> table, long bytes, @Nullable Memory stronglyHeld) {}

    private final Map<Key, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
    private long bytesHeld;

    synchronized @Nullable Memory retain(Key key) {
      Entry entry = entries.get(key);
      Memory table = entry == null ? null : entry.table.get();
      return table != null && table.tryRetain() ? table : null;
    }

    void offer(Key key, Memory table, long bytes) {
      if (bytes <= MAX_BYTES && table.tryRetain()) {
        WeakCaches.add(table);
        // Closing may wait for the device, so it happens outside the monitor.
        add(key, table, bytes).forEach(Memory::close);
      }
    }

    /** Returns the tables that were evicted. */
    private synchronized List<Memory> add(Key key, Memory table, long bytes) {
      List<Memory> dropped = new ArrayList<>();
      bytesHeld += bytes;
      boolean isSmall = table.isOnHeap() && bytes <= MAX_STRONGLY_HELD_BYTES;
      Entry replaced =
          entries.put(key, new Entry(new WeakReference<>(table), bytes, isSmall ? table : null));
      if (replaced != null) {
        drop(replaced, dropped);
      }
      Iterator<Entry> eldestFirst = entries.values().iterator();
      while (entries.size() > MAX_TABLES || bytesHeld > MAX_BYTES) {
        drop(eldestFirst.next(), dropped);
        eldestFirst.remove();
      }
      return dropped;
    }

    private void drop(Entry entry, List<Memory> dropped) {
      bytesHeld -= entry.bytes;
      Memory table = entry.table.get();
      if (table != null) {
        dropped.add(table);
      }
    }
  }
}
