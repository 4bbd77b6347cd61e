package org.ndcl.internal.lazy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.ndcl.core.DeviceException;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.Evictor;
import org.ndcl.internal.memory.MemoryPool;

/**
 * Frees a device's memory by computing pending results. If the program collects {@code (a + b + c)
 * / 3} and drops {@code a}, {@code b} and {@code c}, each result holds three times its own size
 * until it is computed.
 *
 * <p>It watches the arrays that pending results read. A garbage collection shows which of those the
 * program has dropped, and which results it still holds. Results are computed only if that frees
 * more memory than they take.
 */
final class PendingResultEvictor implements Evictor {
  /** Dropped inputs of {@code bytes} in all, which are freed once all the results are computed. */
  private record Group(Set<Storage> results, long bytes) {}

  private final Set<Storage> watched = Collections.newSetFromMap(new WeakHashMap<>());

  private PendingResultEvictor() {}

  /** The evictor of a storage's device. */
  static PendingResultEvictor of(Storage storage) {
    return (PendingResultEvictor) storage.backend().pool().evictor(PendingResultEvictor::new);
  }

  synchronized void watch(Storage input) {
    watched.add(input);
  }

  synchronized void forget(Storage freed) {
    watched.remove(freed);
  }

  @Override
  public boolean evict(boolean isFull) {
    boolean computed = false;
    for (Storage input : droppedInputs()) {
      computed |= SliceReadEvictor.tryEvict(input);
    }
    List<Group> groups = groupsOfDroppedInputs();
    Map<Storage, List<Group>> byOneResult = new HashMap<>();
    for (Group group : groups) {
      byOneResult
          .computeIfAbsent(group.results.iterator().next(), result -> new ArrayList<>(1))
          .add(group);
    }
    for (Group group : groups) {
      long freed = bytesFreedBy(group.results, byOneResult);
      computed |= computeIfSmaller(group.results, freed, isFull && !computed);
    }
    return computed;
  }

  /** A result that a thread is computing is left out: its memory is what that thread asks for. */
  @Override
  public long surplusBytes() {
    long surplus = 0;
    List<PendingRead> left = new ArrayList<>();
    for (Storage input : droppedInputs()) {
      surplus += input.bytes();
      left.addAll(input.readers());
    }
    Set<Storage> seen = new HashSet<>();
    while (!left.isEmpty()) {
      Storage owner = left.remove(left.size() - 1).owner();
      if (owner == null || !seen.add(owner)) {
        continue;
      }
      if (!owner.mayHaveTensors()) {
        left.addAll(owner.readers());
      } else if (!owner.isInMemory() && !owner.lock().isLocked()) {
        surplus -= deviceBytes(Set.of(owner));
      }
    }
    return Math.max(surplus, 0);
  }

  /**
   * Makes way for a write whose pending reads there is no memory to protect. It drops the reads of
   * unreachable results, and computes the other results if they are smaller than the array, as a
   * mask is. The caller holds no reference to any of the reads.
   */
  static void evictReaders(Storage storage, Layout written) {
    MemoryPool pool = storage.backend().pool();
    if (!storage.readersEndangeredBy(written).isEmpty()) {
      pool.collect();
      if (computeReaders(storage, written)) {
        pool.collect();
      }
    }
  }

  private static boolean computeReaders(Storage storage, Layout written) {
    Set<Storage> results = resultsOf(storage.readersEndangeredBy(written));
    return computeIfSmaller(results, storage.bytes(), false);
  }

  /** The arrays in memory that only pending results still need. */
  private List<Storage> droppedInputs() {
    List<Storage> inputs;
    synchronized (this) {
      inputs = new ArrayList<>(watched);
    }
    inputs.removeIf(input -> !input.isInMemory() || input.mayHaveTensors());
    return inputs;
  }

  /** The groups, with the cheapest to compute first. */
  private List<Group> groupsOfDroppedInputs() {
    Map<Set<Storage>, Long> held = new HashMap<>();
    for (Storage input : droppedInputs()) {
      held.merge(resultsOf(input.readers()), input.bytes(), Long::sum);
    }
    held.remove(Set.<Storage>of());
    List<Group> groups = new ArrayList<>();
    held.forEach((results, bytes) -> groups.add(new Group(results, bytes)));
    groups.sort(Comparator.comparingLong(group -> deviceBytes(group.results)));
    return groups;
  }

  /** Each group is listed in the map under one of its results. */
  private static long bytesFreedBy(Set<Storage> results, Map<Storage, List<Group>> groups) {
    long bytes = 0;
    for (Storage result : results) {
      for (Group group : groups.getOrDefault(result, List.of())) {
        if (group.results.size() <= results.size() && results.containsAll(group.results)) {
          bytes += group.bytes;
        }
      }
    }
    return bytes;
  }

  /**
   * The results that the program holds and that need these reads, directly or through temporaries.
   * An undo log that is not yet restored counts as a result, and so does a temporary on the heap,
   * whose readers are not known. Returns none if a kernel call is using one of the reads, which
   * would then outlast them.
   */
  private static Set<Storage> resultsOf(List<PendingRead> reads) {
    Set<Storage> results = new HashSet<>();
    Set<Storage> seen = new HashSet<>();
    List<PendingRead> left = new ArrayList<>(reads);
    while (!left.isEmpty()) {
      PendingRead read = left.remove(left.size() - 1);
      Storage owner = read.owner();
      if (read.isInUse()) {
        return Set.of();
      }
      if (owner == null) {
        continue;
      }
      if (owner.mayHaveTensors() || owner.undoLog() != null || owner.startsOnHeap()) {
        results.add(owner);
      } else if (seen.add(owner)) {
        left.addAll(owner.readers());
      }
    }
    return results;
  }

  /**
   * Computes results that take less than {@code freed}, and returns whether it computed any. An
   * undo log may take as much, since its readers can only be computed after it.
   *
   * @param mayBorrow whether they need not fit the device
   */
  private static boolean computeIfSmaller(Set<Storage> results, long freed, boolean mayBorrow) {
    if (results.isEmpty() || results.stream().anyMatch(Storage::isInMemory)) {
      return false;
    }
    Storage first = results.iterator().next();
    long allowed = first.undoLog() != null ? freed : freed - 1;
    long bytes = deviceBytes(results);
    if (bytes > allowed
        || (!mayBorrow && bytes > Math.max(first.backend().pool().bytesFree(), 0))) {
      return false;
    }
    boolean computed = false;
    try {
      for (Storage result : results) {
        UndoLog log = result.undoLog();
        computed |= log != null ? log.restore() : Planner.tryMaterialize(result);
      }
    } catch (DeviceException e) {
      // The result stays pending, and reports the failure to the call that needs its values.
    }
    return computed;
  }

  private static long deviceBytes(Set<Storage> results) {
    return results.stream().mapToLong(result -> result.startsOnHeap() ? 0 : result.bytes()).sum();
  }
}
