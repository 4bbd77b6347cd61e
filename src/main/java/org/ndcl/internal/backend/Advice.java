package org.ndcl.internal.backend;

import java.lang.System.Logger.Level;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Warnings about the machine's set-up, which go to the logger {@code org.ndcl}. */
public final class Advice {
  private static final Set<String> GIVEN = ConcurrentHashMap.newKeySet();

  private Advice() {}

  /** Only the first message on a topic is logged. */
  public static void once(String topic, String message) {
    if (GIVEN.add(topic)) {
      System.getLogger("org.ndcl").log(Level.WARNING, "ndcl: " + message);
    }
  }
}
