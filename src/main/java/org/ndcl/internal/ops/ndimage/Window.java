package org.ndcl.internal.ops.ndimage;

import java.util.Arrays;
import java.util.List;
import org.ndcl.core.Shape;

/**
 * A filter's window along one axis. Tap {@code t} of result {@code i} is the element at {@code
 * first + i + step * t}, which may lie in the border.
 */
record Window(long results, int taps, long first, int step) {
  /** The most taps of a linear filter, which bounds the work for one result. */
  static final int MAX_TAPS = 1 << 24;

  /** An even window has one tap more before its centre than after it. */
  static Window centred(long length, int taps) {
    return new Window(length, taps, -(taps / 2), 1);
  }

  static Shape shapeOfResults(List<Window> windows) {
    return Shape.of(windows.stream().mapToLong(Window::results).toArray());
  }

  static Shape shapeOfTaps(List<Window> windows) {
    return Shape.of(windows.stream().mapToLong(Window::taps).toArray());
  }

  /** The windows of all axes, where only one axis is filtered. */
  List<Window> along(int axis, Shape shape) {
    Window[] windows = new Window[shape.ndim()];
    Arrays.setAll(windows, i -> i == axis ? this : centred(shape.get(i), 1));
    return List.of(windows);
  }

  /** The distance from the first tap to the last. */
  long span() {
    return (taps - 1L) * step;
  }

  /** The window that copies all that this one reads. */
  Window reach() {
    return new Window(results + span(), 1, first, 1);
  }

  /** The window over this one's results that finds, for each of some places, those that read it. */
  Window reversed(Window places) {
    return new Window(places.results, taps, places.first - first - span(), step);
  }

  /** The same window for some of the results. */
  Window part(long start, long stop) {
    return new Window(stop - start, taps, first + start, step);
  }

  /** Whether this passes an axis of the length on as it is. */
  boolean keeps(long length) {
    return taps == 1 && first == 0 && results == length;
  }
}
