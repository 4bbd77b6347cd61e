package org.ndcl.internal.ops.index;

import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;

/**
 * The slices among which index arrays choose. Each lies at a <em>start</em>: an offset in elements.
 *
 * @param view what the index's integers and slices leave of the array
 * @param indexedAxes the axes of the view that the arrays index, as a bit set
 * @param place how many of a slice's axes come before those of the index arrays
 */
record SelectedSlices(Layout view, long indexedAxes, int place) {
  /** The layout of one slice, at a start of 0. */
  Layout slice() {
    return Rearranging.drop(view, indexedAxes);
  }

  /** The indexed axes alone. */
  Layout indexed() {
    return only(view, indexedAxes);
  }

  /** The least distance that two different starts can have. */
  long finestStep() {
    long finest = Long.MAX_VALUE;
    for (int axis = 0; axis < view.ndim(); axis++) {
      if (AxisLists.contains(indexedAxes, axis) && view.shape().get(axis) > 1) {
        finest = Math.min(finest, Math.abs(view.stride(axis)));
      }
    }
    return finest;
  }

  static Layout only(Layout layout, long axisSet) {
    long others = AxisLists.range(0, layout.ndim()) & ~axisSet;
    return others == 0 ? layout : Rearranging.drop(layout, others);
  }
}
