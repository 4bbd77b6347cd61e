package org.ndcl.testing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.host.HostCursor;

/** Counts the elements of two tensors of one shape that fail a criterion, and keeps only a few. */
final class Mismatches {
  private static final int MAX_SHOWN = 5;

  private record Mismatch(long position, Scalar actual, Scalar expected, double error) {}

  private final Shape shape;
  private final Criterion criterion;
  private final LongFunction<long[]> indexOf;
  private final List<Mismatch> first = new ArrayList<>();
  private @Nullable Mismatch worst;
  private long count;

  private Mismatches(Shape shape, Criterion criterion, LongFunction<long[]> indexOf) {
    this.indexOf = indexOf;
    this.shape = shape;
    this.criterion = criterion;
  }

  static boolean areAbsent(Tensor actual, Tensor expected, Criterion criterion) {
    return find(actual, expected, criterion, 1, position -> new long[0]).count == 0;
  }

  /** The part of the failure message that follows "but"; empty if every element is accepted. */
  static Optional<String> report(Tensor actual, Tensor expected, Criterion criterion) {
    return report(actual, expected, criterion, position -> unravel(position, actual.shape()));
  }

  /** {@code indexOf} gives the index that the message shows for a position in C order. */
  static Optional<String> report(
      Tensor actual, Tensor expected, Criterion criterion, LongFunction<long[]> indexOf) {
    Mismatches found = find(actual, expected, criterion, Long.MAX_VALUE, indexOf);
    return found.count == 0 ? Optional.empty() : Optional.of(found.text());
  }

  private static Mismatches find(
      Tensor actual,
      Tensor expected,
      Criterion criterion,
      long most,
      LongFunction<long[]> indexOf) {
    Mismatches found = new Mismatches(actual.shape(), criterion, indexOf);
    long size = actual.size();
    try (HostCursor actuals = new HostCursor(actual);
        HostCursor expecteds = new HostCursor(expected)) {
      for (long position = 0; position < size && found.count < most; position++) {
        found.check(position, actuals.next(), expecteds.next());
      }
    }
    return found;
  }

  private void check(long position, Scalar actual, Scalar expected) {
    if (criterion.accepts(actual, expected)) {
      return;
    }
    Mismatch mismatch = new Mismatch(position, actual, expected, criterion.error(actual, expected));
    if (count++ < MAX_SHOWN) {
      first.add(mismatch);
    }
    if (worst == null || mismatch.error > worst.error) {
      worst = mismatch;
    }
  }

  private String text() {
    List<String> lines = new ArrayList<>();
    String verb = count == 1 ? "is" : "are";
    lines.add(String.format(Locale.ROOT, "%,d of %,d elements %s not:", count, shape.size(), verb));
    first.forEach(mismatch -> lines.add(line(mismatch)));
    if (count > first.size()) {
      lines.add(String.format(Locale.ROOT, "  and %,d more", count - first.size()));
    }
    if (count > 1 && worst != null && worst.error > 0) {
      lines.add("The worst:");
      lines.add(line(worst));
    }
    return String.join(System.lineSeparator(), lines);
  }

  private static long[] unravel(long position, Shape shape) {
    long[] index = new long[shape.ndim()];
    long rest = position;
    for (int axis = index.length - 1; axis >= 0; axis--) {
      index[axis] = rest % shape.get(axis);
      rest /= shape.get(axis);
    }
    return index;
  }

  private String line(Mismatch mismatch) {
    return "  "
        + Arrays.toString(indexOf.apply(mismatch.position))
        + " is "
        + criterion.describe(mismatch.actual, mismatch.expected);
  }
}
