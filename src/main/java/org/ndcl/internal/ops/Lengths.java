package org.ndcl.internal.ops;

/** Sums and products of axis lengths, which throw a clear error on overflow. */
public final class Lengths {
  private Lengths() {}

  public static long sum(String function, long length, long more) {
    if (more > Long.MAX_VALUE - length) {
      throw overflow(function, length + " + " + more);
    }
    return length + more;
  }

  public static long product(String function, long length, long times) {
    if (length > 0 && times > Long.MAX_VALUE / length) {
      throw overflow(function, length + " * " + times);
    }
    return length * times;
  }

  public static IllegalArgumentException overflow(String function, String length) {
    return new IllegalArgumentException(
        function + ": the result's length, " + length + ", overflows a long");
  }
}
