package org.ndcl.internal.ops.arrange;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.JavaScalars;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;

/** NumPy's {@code block}: joins the innermost lists along the last axis, and so on outwards. */
public final class Blocks {
  private static final String FUNCTION = "block";

  /** How many lists lie around each block; -1 until the first block is found. */
  private int depth = -1;

  private int ndim;
  private @Nullable Tensor firstArray;

  private Blocks() {}

  public static Tensor join(Object nested) {
    Blocks blocks = new Blocks();
    blocks.survey(nested, 0);
    Tensor first = blocks.firstArray;
    if (first == null || blocks.depth == 0) {
      throw error(
          "there is no list with an NdArray in it; pass List.of(List.of(a, b), List.of(c, d)) or the like");
    }
    return blocks.assemble(nested, 0, first);
  }

  private void survey(@Nullable Object item, int level) {
    Views.requireDimensions(FUNCTION, level);
    List<?> items = itemsOf(item);
    if (items != null) {
      if (items.isEmpty()) {
        throw error("a list at depth " + level + " is empty; leave it out");
      }
      items.forEach(each -> survey(each, level + 1));
      return;
    }
    if (depth >= 0 && depth != level) {
      throw error(
          "blocks lie at depths " + depth + " and " + level + "; nest all of them equally deep");
    }
    Tensor array = ArrayAccess.get().tensorIfArray(item);
    if (array == null && JavaScalars.typeOf(item) == null) {
      throw error(item + " is neither an NdArray nor a scalar; pass Java data through asarray");
    }
    depth = level;
    ndim = Math.max(ndim, Math.max(level, array == null ? 0 : array.ndim()));
    firstArray = firstArray == null ? array : firstArray;
  }

  private Tensor assemble(Object item, int level, Tensor prototype) {
    try (Temporaries temporaries = new Temporaries()) {
      List<?> items = itemsOf(item);
      if (items == null) {
        return Views.withLeadingAxes(Joining.asArray(FUNCTION, prototype, item, temporaries), ndim);
      }
      List<Tensor> parts = new ArrayList<>(items.size());
      for (Object each : items) {
        parts.add(temporaries.own(assemble(each, level + 1, prototype)));
      }
      return Joining.along(FUNCTION, parts, ndim - depth + level);
    }
  }

  private static @Nullable List<?> itemsOf(@Nullable Object item) {
    if (item instanceof Object[] array) {
      return Arrays.asList(array);
    }
    return item instanceof List<?> list ? list : null;
  }

  private static IllegalArgumentException error(String problem) {
    return new IllegalArgumentException(FUNCTION + ": " + problem);
  }
}
