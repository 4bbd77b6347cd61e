package org.ndcl.internal.memory;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * The objects that caches hold weakly, and that are costly to make again. They survive the frequent
 * collections that a pool asks for only to save fresh pages, and go in any other.
 */
public final class WeakCaches {
  private static final Set<Object> CACHED = Collections.newSetFromMap(new WeakHashMap<>());

  private WeakCaches() {}

  public static synchronized void add(Object cached) {
    CACHED.add(cached);
  }

  /** They stay alive while the caller keeps the list reachable. */
  static synchronized List<Object> pin() {
    return new ArrayList<>(CACHED);
  }
}
