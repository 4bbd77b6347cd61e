package org.ndcl.internal.ops.arrange;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.host.HeapLimit;

/** Cuts an array into views along one axis. */
public final class Splitting {
  private Splitting() {}

  public static List<Tensor> unstack(Tensor x, int axis) {
    int along = AxisLists.normalize("unstack", axis, x.ndim());
    long length = x.shape().get(along);
    if (length > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "unstack: " + length + " views fit no List; take them one at a time with get");
    }
    requireRoomForViews("unstack", length);
    Layout first = Rearranging.drop(x.layout(), 1L << along);
    long step = x.size() == 0 ? 0 : x.layout().stride(along);
    return LongStream.range(0, length)
        .mapToObj(index -> x.view(first.movedTo(first.offset() + index * step)))
        .toList();
  }

  public static List<Tensor> evenly(Tensor x, int sections, int axis) {
    long length = x.shape().get(AxisLists.normalize("split", axis, x.ndim()));
    if (sections <= 0 || length % sections != 0) {
      throw new IllegalArgumentException(
          "split: a length of "
              + length
              + " has no "
              + sections
              + " equal parts; give a positive divisor, or the cuts as a long[], or call arraySplit");
    }
    return nearlyEvenly("split", x, sections, axis);
  }

  /** The first parts are longer by one, where the sections do not divide the length. */
  public static List<Tensor> nearlyEvenly(String function, Tensor x, int sections, int axis) {
    long length = x.shape().get(AxisLists.normalize(function, axis, x.ndim()));
    if (sections <= 0) {
      throw new IllegalArgumentException(
          function + ": there cannot be " + sections + " parts; give 1 or more");
    }
    requireRoomForViews(function, sections);
    long[] cuts =
        LongStream.range(1, sections)
            .map(i -> i * (length / sections) + Math.min(i, length % sections))
            .toArray();
    return at(function, x, cuts, axis);
  }

  public static List<Tensor> at(String function, Tensor x, long[] cuts, int axis) {
    int along = AxisLists.normalize(function, axis, x.ndim());
    long length = x.shape().get(along);
    try (Temporaries temporaries = new Temporaries()) {
      List<Tensor> parts = new ArrayList<>(cuts.length + 1);
      long start = 0;
      for (int i = 0; i <= cuts.length; i++) {
        long stop = i < cuts.length ? asSliceBound(cuts[i], length) : length;
        parts.add(temporaries.slice(x, along, start, Math.max(start, stop)));
        start = stop;
      }
      return Temporaries.keep(parts);
    }
  }

  private static void requireRoomForViews(String function, long count) {
    HeapLimit.requireRoom(
        function,
        (double) count * HeapLimit.MIN_OBJECT_BYTES,
        "take the views one at a time with get");
  }

  private static long asSliceBound(long cut, long length) {
    return cut < 0 ? Math.max(cut + length, 0) : Math.min(cut, length);
  }
}
