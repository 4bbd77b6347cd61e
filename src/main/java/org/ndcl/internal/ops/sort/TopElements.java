package org.ndcl.internal.ops.sort;

import java.util.List;
import java.util.Objects;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.core.SortDirection;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAxis;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.arrange.Joining;
import org.ndcl.internal.ops.index.Gathering;
import org.ndcl.internal.ops.reduce.Extremes;
import org.ndcl.internal.tracking.Tracking;

/**
 * {@code topK}: the first {@code k} elements of a stable sort, without the sort.
 *
 * <p>Cut a row into chunks, and rank them by their best elements. The best {@code k} elements lie
 * in the best {@code k} chunks, since an element of any other has one from each of those before it.
 * So one reduction leaves two short problems of the same kind, whatever the order of the data.
 */
public final class TopElements {
  private static final String FUNCTION = "topK";
  private static final Axes ALONG = Axes.of(1);

  /** Shorter chunks leave too much of a row, and are slow to reduce. */
  private static final long MIN_CHUNK = 16;

  /** For fewer elements, the calls that chunks need cost more than a partition. */
  private static final long MIN_SIZE_FOR_CHUNKS = 1 << 14;

  private final long k;
  private final Algebra work;

  private TopElements(long k, Algebra work) {
    this.k = k;
    this.work = work;
  }

  /** The values and their indices. */
  public static List<Tensor> of(Tensor x, long k, int axis, SortDirection direction) {
    Objects.requireNonNull(direction, "direction");
    try (Algebra work = new Algebra()) {
      Temporaries owner = work.owner();
      ArrayAxis line = ArrayAxis.of(FUNCTION, x, Axes.of(axis), owner);
      if (k < 0 || k > line.length()) {
        throw new IllegalArgumentException(
            FUNCTION
                + ": k is "
                + k
                + "; give 0 to "
                + line.length()
                + ", the length of axis "
                + axis
                + " of shape "
                + x.shape());
      }
      if (k == 0 || x.size() == 0) {
        Shape empty = x.shape().with(line.axis(), k);
        return Temporaries.keep(
            List.of(owner.allocate(x, x.dtype(), empty), owner.allocate(x, DType.INT64, empty)));
      }
      Tensor rows = line.rows(owner);
      TopElements top = new TopElements(k, work);
      // A copy, if need be, since a slice would keep the order of whole rows alive.
      Tensor order = Tracking.untracked(() -> owner.dense(top.best(rows, direction), DType.INT64));
      return Temporaries.keep(
          List.of(line.fromRows(top.take(rows, order), owner), line.fromRows(order, owner)));
    }
  }

  /** The positions of the best elements of each row, in their order. */
  private Tensor best(Tensor rows, SortDirection direction) {
    long length = rows.shape().get(1);
    // This balances the number of chunks against the number of candidates.
    long chunk = Long.highestOneBit((long) Math.sqrt(2.0 * length / k));
    boolean descending = direction == SortDirection.DESCENDING;
    if (chunk >= MIN_CHUNK && rows.size() >= MIN_SIZE_FOR_CHUNKS && !Kind.isComplex(rows.dtype())) {
      Tensor candidates = inBestChunks(rows, chunk, descending);
      return take(candidates, best(take(rows, candidates), direction));
    }
    if (k == length || Partitions.needsSort(rows)) {
      return work.slice(work.own(Sorting.argsort(rows, ALONG, direction)), 1, 0, k);
    }
    Tensor chosen = Partitions.order(FUNCTION, rows, k - 1, descending, k, work.owner());
    return take(chosen, work.own(Sorting.argsort(take(rows, chosen), ALONG, direction)));
  }

  /** In ascending order, the positions in the best chunks, and those past the last whole chunk. */
  private Tensor inBestChunks(Tensor rows, long chunk, boolean descending) {
    Temporaries owner = work.owner();
    long count = rows.shape().get(0);
    long chunks = rows.shape().get(1) / chunk;
    Tensor whole = work.reshape(work.slice(rows, 1, 0, chunks * chunk), count, chunks, chunk);
    Tensor keys = OrderKeys.of(FUNCTION, whole, descending, owner);
    Tensor winners = best(work.own(Extremes.MIN.value(keys, Axes.of(2))), SortDirection.ASCENDING);
    List<Tensor> parts =
        List.of(
            work.own(Sorting.sort(winners, ALONG, SortDirection.ASCENDING)),
            owner.filled(rows, Shape.of(count, 1), Scalar.ofLong(chunks)));
    Tensor positions =
        owner.derive(
            FUNCTION,
            DType.INT64,
            in -> in[0].times(in[1]).plus(in[2]),
            work.expand(work.own(Joining.along(FUNCTION, parts, 1)), 2),
            Scalar.ofLong(chunk),
            owner.counting(rows, chunk));
    long rest = rows.shape().get(1) % chunk;
    return work.slice(work.reshape(positions, count, (k + 1) * chunk), 1, 0, k * chunk + rest);
  }

  private Tensor take(Tensor rows, Tensor positions) {
    return work.own(Gathering.takeAlongAxisUnchecked(FUNCTION, rows, positions, 1));
  }
}
