package org.ndcl.internal.layout;

/**
 * Tells whether two views of one buffer can share an element. To tell columns and blocks apart, it
 * sees the buffer as a matrix whose rows are a <i>pitch</i> apart.
 */
public final class Overlap {
  private Overlap() {}

  /** Never false for views that share an element; sometimes true for interleaved ones. */
  public static boolean isPossible(Layout one, Layout other) {
    if (one.size() == 0 || other.size() == 0) {
      return false;
    }
    if (one.offset() == other.offset()) {
      return true;
    }
    long lowest = one.lowest();
    long otherLowest = other.lowest();
    long distance = otherLowest - lowest;
    if (one.highest() < otherLowest
        || other.highest() < lowest
        || haveSeparateColumns(one, other, distance)
        || haveSeparateColumns(other, one, -distance)) {
      return false;
    }
    // All positions of a view are congruent modulo the common divisor of its strides, which
    // separates even and odd elements.
    long divisor = commonDivisor(other, commonDivisor(one, 0));
    return divisor <= 1 || distance % divisor == 0;
  }

  /**
   * An axis along which a view may show an element twice: the shorter of the first two that
   * interleave. It is -1 if each axis steps past all that the faster ones reach, as a slice's do.
   */
  public static int selfOverlappingAxis(Layout view) {
    long reach = view.highest() - view.lowest();
    int found = -1;
    for (int axis : view.axesSlowestFirst()) {
      long length = view.shape().get(axis);
      if (length > 1 && found >= 0) {
        return length < view.shape().get(found) ? axis : found;
      }
      reach -= step(view, axis) * (length - 1);
      found = length > 1 && step(view, axis) <= reach ? axis : found;
    }
    return found;
  }

  /** How many columns lie after a view's first one, up to its last. They may wrap around. */
  static long width(Layout view, long pitch) {
    long width = 0;
    for (int axis = 0; axis < view.ndim(); axis++) {
      long step = step(view, axis);
      if (step < pitch || (step > pitch && step % pitch != 0)) {
        width += step * (view.shape().get(axis) - 1);
      }
    }
    return width;
  }

  /** Whether two ranges of columns meet, of which the second starts {@code distance} later. */
  static boolean columnsMeet(long width, long otherWidth, long distance, long pitch) {
    if (width + otherWidth >= pitch) {
      return true;
    }
    long start = Math.floorMod(distance, pitch);
    return start <= width || start + otherWidth >= pitch;
  }

  /** The distance between neighbours along an axis, or 0 if it has none. */
  static long step(Layout view, int axis) {
    return view.shape().get(axis) > 1 ? Math.abs(view.stride(axis)) : 0;
  }

  /** Tries each stride of the first view as the pitch. */
  private static boolean haveSeparateColumns(Layout one, Layout other, long distance) {
    for (int axis = 0; axis < one.ndim(); axis++) {
      long pitch = step(one, axis);
      if (pitch > 1 && !columnsMeet(width(one, pitch), width(other, pitch), distance, pitch)) {
        return true;
      }
    }
    return false;
  }

  private static long commonDivisor(Layout layout, long start) {
    long divisor = start;
    for (int axis = layout.ndim() - 1; axis >= 0 && divisor != 1; axis--) {
      for (long rest = step(layout, axis); rest != 0; ) {
        long remainder = divisor % rest;
        divisor = rest;
        rest = remainder;
      }
    }
    return divisor;
  }
}
