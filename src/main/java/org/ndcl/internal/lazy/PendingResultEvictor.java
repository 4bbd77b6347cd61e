package org.ndcl.internal.lazy;

import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.memory.Cleanup;

/**
 * Materializes pending results that keep far more memory alive than they would take themselves,
 * once their device is over half full, so that their inputs can be freed. Only results that survive
 * a garbage collection are known to be in use, so the others are left pending.
 */
final class PendingResultEvictor {
  private static final long LARGE_BYTES = 256 << 10;
  private static final int FIRST_SWEEP = 64;

  /**
   * A result must be this many times smaller than its inputs. The program may hold the inputs too,
   * and then materializing it frees nothing.
   */
  private static final int MIN_INPUT_TO_RESULT_RATIO = 4;

  private static final class Entry extends WeakReference<Tensor> {
    final long collectionsBefore = Cleanup.collections();

    Entry(Tensor result) {
      super(result);
    }
  }

  /** The watched results, oldest first. The class's monitor guards this and {@link #nextSweep}. */
  private static final Deque<Entry> ENTRIES = new ArrayDeque<>();

  private static int nextSweep = FIRST_SWEEP;

  private PendingResultEvictor() {}

  /** Watches a new result, after evicting older ones if need be. The caller holds no lock. */
  static void watch(Tensor result, FusionCost fusionCost) {
    if (fusionCost.bytes() < LARGE_BYTES
        || fusionCost.bytes() / MIN_INPUT_TO_RESULT_RATIO < result.storage().bytes()) {
      return;
    }
    Backend backend = result.backend();
    if (backend.pool().isOverHalfFull()) {
      for (Tensor survivor : takeSurvivors(backend)) {
        try (survivor) {
          Planner.materialize(survivor);
        } catch (DeviceMemoryException e) {
          // It stays pending, and the call at hand may well need no memory.
        }
      }
    }
    add(result);
  }

  private static synchronized void add(Tensor result) {
    if (ENTRIES.size() >= nextSweep) {
      ENTRIES.removeIf(entry -> pendingStorage(entry.get()) == null);
      nextSweep = Math.max(FIRST_SWEEP, 2 * ENTRIES.size());
    }
    ENTRIES.add(new Entry(result));
  }

  /**
   * Removes the results that have survived a collection. Returns new references to them, since
   * another thread may release its own at any time.
   */
  private static synchronized List<Tensor> takeSurvivors(Backend backend) {
    List<Tensor> survivors = new ArrayList<>();
    long collections = Cleanup.collections();
    for (Iterator<Entry> entries = ENTRIES.iterator(); entries.hasNext(); ) {
      Entry entry = entries.next();
      if (entry.collectionsBefore == collections) {
        break;
      }
      Tensor result = entry.get();
      Storage storage = pendingStorage(result);
      if (result == null || storage == null) {
        entries.remove();
      } else if (storage.backend() == backend && storage.tryAddReference()) {
        entries.remove();
        survivors.add(new Tensor(storage, result.layout(), result.dtype(), true));
      }
    }
    return survivors;
  }

  private static @Nullable Storage pendingStorage(@Nullable Tensor result) {
    Storage storage = result == null ? null : result.storageUnlessReleased();
    return storage != null && storage.expression() != null ? storage : null;
  }
}
