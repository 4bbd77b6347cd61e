package org.ndcl.internal.layout;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ndcl.core.Shape;

/** Finds the positions of a buffer that a view does not cover. */
public final class Gaps {
  private Gaps() {}

  /**
   * Layouts that cover each position below {@code elements} that the view does not. For a view
   * whose axes interleave, it is one layout that covers everything.
   */
  public static List<Layout> around(Layout view, long elements) {
    if (view.size() == elements) {
      return List.of();
    }
    LoopNest nest = LoopNest.of(view);
    long start = nest.offset(0);
    long[] lengths = new long[nest.rank()];
    long[] strides = new long[nest.rank()];
    for (int axis = 0; axis < lengths.length; axis++) {
      lengths[axis] = nest.extent(axis);
      strides[axis] = nest.stride(0, axis);
    }
    List<Layout> gaps = new ArrayList<>();
    long span = 1;
    for (int axis = nest.rank() - 1; axis >= 0; axis--) {
      if (strides[axis] < span) {
        return List.of(run(0, elements));
      }
      long[] between = Arrays.copyOf(lengths, axis + 2);
      long[] steps = Arrays.copyOf(strides, axis + 2);
      between[axis]--;
      between[axis + 1] = strides[axis] - span;
      steps[axis + 1] = 1;
      addUnlessEmpty(gaps, new Layout(Shape.of(between), steps, start + span));
      span += strides[axis] * (lengths[axis] - 1);
    }
    addUnlessEmpty(gaps, run(0, start));
    addUnlessEmpty(gaps, run(start + span, elements - start - span));
    return gaps;
  }

  public static Layout run(long start, long length) {
    return new Layout(Shape.of(length), new long[] {1}, start);
  }

  private static void addUnlessEmpty(List<Layout> gaps, Layout gap) {
    if (gap.size() > 0) {
      gaps.add(gap);
    }
  }
}
