package org.ndcl.internal.ops.random;

import java.util.List;
import java.util.function.Supplier;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.Distribution.Discrete;
import org.ndcl.internal.backend.Philox;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.HostCall;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.create.Creation;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.index.Gathering;
import org.ndcl.internal.ops.index.IndexArrays;
import org.ndcl.internal.ops.sort.Sorting;

/** Random permutations, made by sorting random keys, and samples without replacement. */
public final class Shuffling {
  private static final Discrete KEYS = new Discrete(Long.MIN_VALUE, -1);

  /** Marks a repeated key. It sorts after every position. */
  private static final long REPEATED = Long.MAX_VALUE;

  /**
   * From this many items for each draw, it pays to draw with replacement and skip the few repeats.
   */
  private static final int MIN_ITEMS_PER_SPARSE_DRAW = 4;

  /** More keys than this are worth several threads. */
  private static final int MAX_KEYS_TO_CHECK_IN_JAVA = 1 << 16;

  private Shuffling() {}

  public static Tensor permutation(Philox source, long n, Options options) {
    requireCount(n, options);
    return Variates.compose(
        Shape.of(n),
        Variates.integerType(0, n - 1, options),
        options,
        (fresh, owner) -> order(source, fresh, n, owner));
  }

  public static Tensor permutation(Philox source, Tensor x, int axis) {
    int along = AxisLists.normalize("permutation", axis, x.ndim());
    if (x.size() == 0) {
      return Creation.emptyLike(x, new Options("permutation"));
    }
    try (Temporaries temporaries = new Temporaries()) {
      Tensor order = order(source, x, x.shape().get(along), temporaries);
      return Gathering.takeUnchecked("permutation", x, order, along);
    }
  }

  /** Permutes an array in place, and returns it. */
  public static Tensor shuffle(Philox source, Tensor x, int axis) {
    int along = AxisLists.normalize("shuffle", axis, x.ndim());
    Elementwise.beginWrite("shuffle", x);
    try (Tensor permuted = permutation(source, x, along)) {
      Planner.assign("shuffle", x, permuted);
    }
    return x;
  }

  static void requireCount(long n, Options options) {
    if (n < 0) {
      throw options.error("n is " + n + "; it must be 0 or more");
    }
  }

  /**
   * An INT64 vector on the prototype's device, of 1 or more different integers below n in random
   * order.
   */
  static Tensor distinct(Philox source, Tensor prototype, long n, long count, Temporaries owner) {
    if (count > n / MIN_ITEMS_PER_SPARSE_DRAW) {
      return owner.slice(order(source, prototype, n, owner), 0, 0, count);
    }
    // A longer draw starts with the shorter one, so its length has no bearing on the result.
    long expectedRepeats = (long) ((double) count * (double) count / (double) n / 2);
    for (long length = count + 2 * (expectedRepeats + 1); ; length *= 2) {
      Tensor draws =
          Variates.drawLike(
              prototype, source, new Discrete(0, n), DType.INT64, Shape.of(length), owner);
      Tensor positions = firstPositions(draws, Sorting.orderOf(draws, n - 1, owner), owner);
      Tensor earliest =
          take(positions, owner.slice(Sorting.orderOf(positions, owner), 0, 0, count), owner);
      if (ElementReads.getLong(earliest, count - 1) != REPEATED) {
        return take(draws, earliest, owner);
      }
    }
  }

  /**
   * The indices that sort pairs of keys. Ties among 64-bit keys are rare, but not negligible among
   * billions, so the second keys are made when there is one.
   */
  static Tensor orderOfPairs(Tensor major, Supplier<Tensor> minor, Temporaries owner) {
    Tensor order = Sorting.orderOf(major, owner);
    if (major.size() < 2 || !hasTies(major, order, owner)) {
      return order;
    }
    Tensor byMinor = Sorting.orderOf(minor.get(), owner);
    return take(byMinor, Sorting.orderOf(take(major, byMinor, owner), owner), owner);
  }

  /** The keys and their order are INT64 vectors without gaps. */
  private static boolean hasTies(Tensor keys, Tensor order, Temporaries owner) {
    if (keys.size() > MAX_KEYS_TO_CHECK_IN_JAVA
        || !HostCall.canReach(keys)
        || !HostCall.canReach(order)) {
      return IndexArrays.rangeOf("permutation", firstPositions(keys, order, owner)).highest()
          == REPEATED;
    }
    try (HostCall call = new HostCall(keys)) {
      HostBytes values = call.open(keys);
      HostBytes places = call.open(order);
      long previous = 0;
      for (int rank = 0; rank < keys.size(); rank++) {
        long key =
            values.longAt(keys.layout().offset() + places.longAt(order.layout().offset() + rank));
        if (rank > 0 && key == previous) {
          return true;
        }
        previous = key;
      }
      return false;
    }
  }

  private static Tensor order(Philox source, Tensor prototype, long n, Temporaries owner) {
    return orderOfPairs(
        keys(source.branch(0), prototype, n, owner),
        () -> keys(source.branch(1), prototype, n, owner),
        owner);
  }

  private static Tensor keys(Philox source, Tensor prototype, long n, Temporaries owner) {
    return Variates.drawLike(prototype, source, KEYS, DType.INT64, Shape.of(n), owner);
  }

  /** The stable order of some keys, with {@link #REPEATED} for each that equals the one before. */
  private static Tensor firstPositions(Tensor keys, Tensor order, Temporaries owner) {
    return owner.own(
        Elementwise.lookUp(
            "permutation",
            DType.INT64,
            List.of(keys, order),
            (tables, in) -> {
              Term rank = in[0].real();
              Term position = tables[1].at(rank).real();
              Term previous = tables[1].at(rank.minus(rank.constant(1))).real();
              Term isRepeat =
                  tables[0]
                      .at(position)
                      .real()
                      .isEqual(tables[0].at(previous).real())
                      .and(Formulas.isZero(rank).not());
              return Value.of(isRepeat.select(rank.constant(Scalar.ofLong(REPEATED)), position));
            },
            owner.counting(keys, keys.size())));
  }

  private static Tensor take(Tensor vector, Tensor indices, Temporaries owner) {
    return owner.own(Gathering.takeUnchecked("permutation", vector, indices, 0));
  }
}
