package org.ndcl.internal.lazy;

import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * The handles that a region owns on one storage. It only counts them, so a loop that makes views
 * adds nothing to its region, and it holds the storage weakly, so a long loop inside a scope still
 * has its garbage collected.
 */
final class ScopeEntry extends WeakReference<Storage> {
  private static final long ENDED = -2;
  private static final AtomicLongFieldUpdater<ScopeEntry> MORE_REFERENCES =
      AtomicLongFieldUpdater.newUpdater(ScopeEntry.class, "moreReferences");

  private final ScopeState scope;

  /** Handles beyond the first, so that a new stake needs no write here. */
  private volatile long moreReferences;

  /** Kept from the cleaner, which might free it only after the region has closed. */
  private @Nullable Storage strongReference;

  /** Starts with one handle. */
  ScopeEntry(ScopeState scope, Storage storage) {
    super(storage);
    this.scope = scope;
    this.strongReference = storage.isLeakChecked() ? storage : null;
  }

  ScopeState scope() {
    return scope;
  }

  /** Whether its handles have been released. */
  boolean hasEnded() {
    return moreReferences == ENDED;
  }

  boolean tryJoin() {
    return tryCount(1);
  }

  /** Returns false if it is too late, since the region has dropped the handle. */
  boolean tryLeave() {
    return tryCount(-1);
  }

  /** Returns whether it has ended. Only the region's thread calls this, and only that one joins. */
  boolean endIfUseless() {
    boolean isUseless = moreReferences < 0 || refersTo(null);
    if (isUseless) {
      end();
    }
    return isUseless;
  }

  /** Drops the handles that are left, whether or not anyone can still reach them. */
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
      storage.dropReferences(references);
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
