package org.ndcl.internal.ops.sparse;

import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.ndcl.core.Axes;
import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.core.Initial;
import org.ndcl.core.SearchSide;
import org.ndcl.core.Shape;
import org.ndcl.core.SortDirection;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.Lengths;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.arrange.Joining;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.elementwise.ElementFunction;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.index.Gathering;
import org.ndcl.internal.ops.index.Nonzero;
import org.ndcl.internal.ops.index.Scattering;
import org.ndcl.internal.ops.reduce.Scans;
import org.ndcl.internal.ops.sort.Bins;
import org.ndcl.internal.ops.sort.Searching;
import org.ndcl.internal.ops.sort.Sorting;
import org.ndcl.internal.tracking.Tracking;

/**
 * The steps on vectors from which the sparse functions are composed. It owns their results, and
 * releases them together. <em>Bounds</em> cut a list into segments, as a matrix's {@code indptr}
 * does, and an entry's <em>segment</em> is the number of the one that has it.
 */
final class EntryLists implements AutoCloseable {
  /** Keys in rising order, and the place that each had before. */
  record Sorted(Tensor keys, Tensor order) {}

  /** Ranges of integers, end to end: their bounds, and each integer's segment and value. */
  record Ranges(Tensor bounds, Tensor segments, Tensor values) {}

  final String function;
  final Temporaries owner = new Temporaries();

  EntryLists(String function) {
    this.function = function;
  }

  Tensor own(Tensor temporary) {
    return owner.own(temporary);
  }

  Csr own(Csr temporary) {
    return temporary.ownedBy(owner);
  }

  Tensor apply(ElementFunction operation, Object... operands) {
    return own(operation.apply(operands));
  }

  /** A formula over tensors and {@code Long}s, which it sees in the type of its integer result. */
  Tensor compute(DType dtype, Function<Term[], Term> formula, Object... given) {
    Object[] operands = new Object[given.length];
    for (int i = 0; i < operands.length; i++) {
      operands[i] =
          given[i] instanceof Tensor tensor
              ? owner.as(tensor, dtype)
              : Scalar.ofInteger((Long) given[i], false, dtype);
    }
    return owner.derive(function, dtype, formula, operands);
  }

  /** {@code x * factor + addend}, in INT64. */
  Tensor affine(Tensor x, long factor, Object addend) {
    return compute(DType.INT64, in -> in[0].times(in[1]).plus(in[2]), x, factor, addend);
  }

  /** UINT64 keys with one integer in the low bits, and another above them. */
  Tensor pack(Tensor high, Tensor low, long lowBits) {
    return compute(
        DType.UINT64, in -> in[0].apply(Op.SHIFT_LEFT, in[2]).or(in[1]), high, low, lowBits);
  }

  Tensor highOf(Tensor packed, long lowBits) {
    return compute(DType.UINT64, in -> in[0].apply(Op.SHIFT_RIGHT, in[1]), packed, lowBits);
  }

  Tensor lowOf(Tensor packed, long lowBits) {
    return compute(DType.UINT64, in -> in[0].and(in[1]), packed, (1L << lowBits) - 1);
  }

  /** How many bits an index of an axis needs. Those of a shape's two axes fit one key. */
  static int bitsFor(long length) {
    return Long.SIZE - Long.numberOfLeadingZeros(Math.max(length - 1, 0));
  }

  Tensor converted(Tensor x, Options options) {
    Tensor result = Copying.convert(x, options, Copy.IF_NEEDED);
    return result.equals(x) ? x : own(result);
  }

  Tensor zeros(Tensor prototype, DType dtype, long... lengths) {
    return owner.filled(prototype, Shape.of(lengths), new Scalar(dtype, 0, 0));
  }

  Tensor take(Tensor x, Tensor places) {
    return own(Gathering.takeUnchecked(function, x, places, 0));
  }

  Tensor concat(List<Tensor> vectors) {
    return own(Joining.along(function, vectors, 0));
  }

  Tensor nonzero(Tensor x) {
    return own(Nonzero.flat(x));
  }

  Tensor search(Tensor sorted, Tensor values, SearchSide side) {
    return own(Searching.searchsorted(sorted, values, side));
  }

  Tensor withoutFirst(Tensor vector) {
    return owner.slice(vector, 0, Math.min(1, vector.size()), vector.size());
  }

  Tensor withoutLast(Tensor vector) {
    return owner.slice(vector, 0, 0, Math.max(vector.size() - 1, 0));
  }

  /** A new vector of zeros but for some values, whose places differ. */
  Tensor spread(Tensor values, Tensor places, long length) {
    if (Tracking.sees(values)) {
      Supplier<Tensor> untracked = () -> Temporaries.keep(spread(values, places, length));
      return own(SparseRules.spread(values, places, untracked));
    }
    Tensor result = zeros(values, values.dtype(), length);
    Scattering.Places distinct = Scattering.Places.in(result, owner.as(places, DType.INT64), true);
    Scattering.set(function, result, distinct, values);
    return result;
  }

  /** Sorts integers from 0 to below 2 to the power {@code bits}, and keeps equal ones in order. */
  Sorted sort(Tensor keys, int bits) {
    int placeBits = bitsFor(keys.size());
    if (bits + placeBits > Long.SIZE) {
      Tensor order = Sorting.orderOf(keys, owner);
      return new Sorted(take(keys, order), order);
    }
    // A sort that moves no indices is several times as fast.
    Tensor packed = pack(keys, owner.counting(keys, keys.size()), placeBits);
    Tensor sorted = own(Sorting.sort(packed, Axes.of(0), SortDirection.ASCENDING));
    return new Sorted(highOf(sorted, placeBits), owner.as(lowOf(sorted, placeBits), DType.INT64));
  }

  /** The row of each of a matrix's entries. */
  Tensor rowsOf(Csr a) {
    return segmentsOf(a.indptr(), a.nnz());
  }

  /** The bounds of so many segments, from the rising segments of a list's entries. */
  Tensor boundsOf(Tensor segments, long count) {
    return countBelow(segments, Lengths.sum(function, count, 1), SearchSide.LEFT);
  }

  /** The integers from each start up to its stop. It waits for their number. */
  Ranges ranges(Tensor starts, Tensor stops) {
    Tensor bounds = runningTotals(apply(Arithmetic.SUBTRACT, stops, starts));
    long total = ElementReads.getLong(bounds, starts.size());
    Tensor segments = segmentsOf(bounds, total);
    Tensor shifts = Planner.materialize(apply(Arithmetic.SUBTRACT, starts, withoutLast(bounds)));
    return new Ranges(
        bounds,
        segments,
        apply(Arithmetic.ADD, take(shifts, segments), owner.counting(starts, total)));
  }

  /** The bounds of segments of some lengths. */
  Tensor runningTotals(Tensor lengths) {
    return own(Scans.cumulativeSum(lengths, null, DType.INT64, Initial.INCLUDED));
  }

  /** The segment of each of so many entries. */
  Tensor segmentsOf(Tensor bounds, long entries) {
    return countBelow(withoutFirst(bounds), entries, SearchSide.RIGHT);
  }

  /**
   * The places of 0, 1, 2 and so on among rising integers, none of which exceeds {@code count}. A
   * CPU counts quicker than it searches, and a GPU would count by searching.
   */
  private Tensor countBelow(Tensor rising, long count, SearchSide side) {
    Tensor numbers = owner.as(rising, DType.INT64);
    if (!rising.backend().usesCpuSchedule()) {
      return search(numbers, owner.counting(rising, count), side);
    }
    boolean isLeft = side == SearchSide.LEFT;
    Tensor counts = own(Bins.tally(function, numbers, null, isLeft ? count - 1 : count));
    Initial initial = isLeft ? Initial.INCLUDED : Initial.EXCLUDED;
    return own(Scans.cumulativeSum(counts, null, DType.INT64, initial));
  }

  @Override
  public void close() {
    owner.close();
  }
}
