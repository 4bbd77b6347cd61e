package org.ndcl.testing;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.host.HostCursor;
import org.ndcl.internal.ops.host.JavaData;

/** Turns what a test expects into a tensor on {@code jvm}, without changing any value. */
final class ExpectedValues {
  private ExpectedValues() {}

  static Tensor load(String function, Object expected) {
    if (expected instanceof NdArray array) {
      return HostCursor.onJvm(ArrayAccess.get().tensorOf(array));
    }
    try (Scope scope = Nd.scope()) {
      Object local = withArraysOnJvm(function, expected, 0);
      return stack(function, local)
          .initialize(
              loaded -> {
                if (Kind.part(loaded.dtype()) == DType.FLOAT64) {
                  requireDoubles(function, local);
                }
              });
    }
  }

  private static Tensor stack(String function, @Nullable Object data) {
    return JavaData.load(data, null, new Options(function).add(JvmBackend.INSTANCE));
  }

  /** Moves nested arrays to {@code jvm}. Stacking them on their own devices would run kernels. */
  private static @Nullable Object withArraysOnJvm(
      String function, @Nullable Object node, int depth) {
    if (node instanceof NdArray array) {
      ArrayAccess access = ArrayAccess.get();
      return access.wrap(HostCursor.onJvm(access.tensorOf(array)), NdArray.class);
    }
    List<?> children = children(node);
    if (children.isEmpty()) {
      return node;
    }
    if (depth == Views.MAX_DIMENSIONS) {
      throw new IllegalArgumentException(
          function
              + ": the data is nested more than "
              + Views.MAX_DIMENSIONS
              + " deep, or contains itself");
    }
    List<@Nullable Object> moved = new ArrayList<>(children.size());
    for (Object child : children) {
      moved.add(withArraysOnJvm(function, child, depth + 1));
    }
    return moved;
  }

  /**
   * Throws if promotion to double precision would round a value, which is the only case in which it
   * rounds.
   */
  private static void requireDoubles(String function, @Nullable Object node) {
    if (node instanceof Object[] || node instanceof List) {
      children(node).forEach(child -> requireDoubles(function, child));
    } else if (node instanceof BigDecimal decimal) {
      double rounded = decimal.doubleValue();
      if (Double.isInfinite(rounded) || new BigDecimal(rounded).compareTo(decimal) != 0) {
        throw wouldRound(function, decimal.toString());
      }
    } else if (!(node instanceof Double || node instanceof double[] || node instanceof Complex)) {
      try (Tensor leaf = stack(function, node);
          HostCursor elements = new HostCursor(leaf)) {
        for (long left = Kind.isInteger(leaf.dtype()) ? leaf.size() : 0; left > 0; left--) {
          Scalar element = elements.next();
          if (Differences.real(element, element.as(DType.FLOAT64)) != 0) {
            throw wouldRound(function, "an integer near " + element.realValue());
          }
        }
      }
    }
  }

  private static List<?> children(@Nullable Object node) {
    if (node instanceof Object[] array) {
      return Arrays.asList(array);
    }
    return node instanceof List<?> list ? list : List.of();
  }

  private static IllegalArgumentException wouldRound(String function, String value) {
    return new IllegalArgumentException(
        function
            + ": the expected values need double precision, which would round "
            + value
            + "; give them all as doubles, or all as integers of one dtype");
  }
}
