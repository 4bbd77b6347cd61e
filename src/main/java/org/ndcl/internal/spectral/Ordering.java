package org.ndcl.internal.spectral;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/**
 * An argsort by insertion: quick for small matrices, and negligible beside decomposing large ones.
 */
final class Ordering {
  private Ordering() {}

  /** The indices below a count, by ascending key. Equal ones keep their order. */
  static int[] ascending(int count, IntToDoubleFunction key) {
    double[] keys = new double[count];
    Arrays.setAll(keys, key);
    int[] order = new int[count];
    for (int next = 0; next < count; next++) {
      int place = next;
      for (; place > 0 && keys[order[place - 1]] > keys[next]; place--) {
        order[place] = order[place - 1];
      }
      order[place] = next;
    }
    return order;
  }
}
