package org.ndcl.internal.lazy;

import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * The references that one scope owns on one storage. It only counts them, so a loop that makes
 * views adds nothing to its scope. It holds the storage weakly, so a long loop inside a scope still
 * has its garbage collected.
 */
final class ScopeEntry extends WeakReference<Storage> {
  private static final long ENDED = -2;
  private static final AtomicLongFieldUpdater<ScopeEntry> MORE_REFERENCES =
      AtomicLongFieldUpdater.newUpdater(ScopeEntry.class, "moreReferences");

  private final ScopeState scope;

  /** The reference count minus one, so that a new entry needs no volatile write. */
  private volatile long moreReferences;

  /**
   * Set for a leak-checked storage, so that closing the scope frees it before its owner checks for
   * it. The cleaner might free it only later.
   */
  private @Nullable Storage strongReference;

  /** Starts with one reference. */
  ScopeEntry(ScopeState scope, Storage storage) {
    super(storage);
    this.scope = scope;
    this.strongReference = storage.isLeakChecked() ? storage : null;
  }

  ScopeState scope() {
    return scope;
  }

  /** Whether its references have been released. */
  boolean hasEnded() {
    return moreReferences == ENDED;
  }

  /** Adds a reference, unless the entry has ended. */
  boolean tryJoin() {
    return tryCount(1);
  }

  /** Removes a reference. Returns false if the entry has ended, and so has dropped it already. */
  boolean tryLeave() {
    return tryCount(-1);
  }

  /**
   * Ends the entry if it has no references or its storage was collected, and returns whether it
   * did. Only the scope's thread calls this or {@link #tryJoin}, so they do not race.
   */
  boolean endIfUseless() {
    boolean isUseless = moreReferences < 0 || refersTo(null);
    if (isUseless) {
      end();
    }
    return isUseless;
  }

  /** Drops the references that are left, whether or not anyone can still reach them. */
  void end() {
    long references = MORE_REFERENCES.getAndSet(this, ENDED) + 1;
    Storage storage = strongReference != null ? strongReference : get();
    strongReference = null;
    if (storage == null) {
      return;
    }
    if (storage.latestScopeEntry == this) {
      storage.latestScopeEntry = null;
    }
    if (references > 0) {
      storage.release(references);
    }
  }

  private boolean tryCount(int change) {
    for (long count = moreReferences; count != ENDED; count = moreReferences) {
      if (MORE_REFERENCES.compareAndSet(this, count, count + change)) {
        return true;
      }
    }
    return false;
  }
}
