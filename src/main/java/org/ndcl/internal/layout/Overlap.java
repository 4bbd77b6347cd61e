package org.ndcl.internal.layout;

/** Tells whether two views of one buffer can share an element. */
public final class Overlap {
  private Overlap() {}

  /** Never false for views that share an element; sometimes true for interleaved ones. */
  public static boolean isPossible(Layout one, Layout other) {
    if (one.size() == 0
        || other.size() == 0
        || one.highest() < other.lowest()
        || other.highest() < one.lowest()) {
      return false;
    }
    // All positions of a view are congruent modulo the common divisor of its strides, which
    // separates two columns of a matrix, or its even and odd elements.
    long divisor = commonDivisor(other, commonDivisor(one, 0));
    return divisor == 0 || (one.offset() - other.offset()) % divisor == 0;
  }

  private static long commonDivisor(Layout layout, long start) {
    long divisor = start;
    for (int axis = 0; axis < layout.ndim(); axis++) {
      long rest = layout.shape().get(axis) > 1 ? Math.abs(layout.stride(axis)) : 0;
      while (rest != 0) {
        long remainder = divisor % rest;
        divisor = rest;
        rest = remainder;
      }
    }
    return divisor;
  }
}
