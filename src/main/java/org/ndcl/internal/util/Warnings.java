package org.ndcl.internal.util;

import java.lang.System.Logger.Level;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Warnings about the machine's set-up, which go to the logger {@code org.ndcl}. */
public final class Warnings {
  private static final Set<String> GIVEN = ConcurrentHashMap.newKeySet();

  private Warnings() {}

  /** Only the first message on a topic is logged. */
  public static void once(String topic, String message) {
    if (GIVEN.add(topic)) {
      System.getLogger("org.ndcl").log(Level.WARNING, "ndcl: " + message);
    }
  }
}
