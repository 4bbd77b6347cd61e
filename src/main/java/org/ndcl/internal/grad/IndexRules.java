package org.ndcl.internal.grad;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.SearchSide;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.elementwise.ElementFunction;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.index.Picks;
import org.ndcl.internal.ops.index.Update;
import org.ndcl.internal.ops.sort.Bins;
import org.ndcl.internal.ops.sort.Searching;
import org.ndcl.internal.ops.sort.Sorting;
import org.ndcl.internal.tracking.Tracking;

/**
 * The derivatives of gathers and scatters, and of sorts and counts, which are made of them. Each
 * works on the cotangent in place, so its time follows the number of indices and not the array's
 * size.
 */
public final class IndexRules {
  private IndexRules() {}

  /** A function whose result is the picked elements of the storage of {@code x}. */
  public static Tensor gather(Tensor x, Picks given, Supplier<Tensor> function) {
    try (Algebra work = new Algebra()) {
      Tensor whole = work.whole(x);
      Picks picks = given.areWritable() ? given : Picks.at(whole, given.positions(work.owner()));
      return Rules.record(
          function,
          Saving.NOTHING,
          step -> {
            Tensor g = step.cotangent();
            try (Tensor total = step.openInput(0)) {
              picks.with(step.input(1)).add(total, g);
            }
          },
          whole,
          picks.starts());
    }
  }

  /** A function whose result is that of {@code takeAlongAxis}, as a sort's is. */
  public static Tensor along(Tensor x, Tensor indices, int axis, Supplier<Tensor> function) {
    try (Algebra work = new Algebra()) {
      Tensor positions = Picks.positionsAlong(x, indices, axis, work.owner());
      return gather(x, Picks.at(work.whole(x), positions), function);
    }
  }

  /**
   * A write of values to the picked elements of the storage of {@code x}; null stands for "set".
   */
  public static void scatter(
      Tensor x, Picks picks, @Nullable Update update, Tensor given, Runnable write) {
    if (!Kind.isFloating(x.dtype()) || picks.shape().size() == 0) {
      Tracking.runUntracked(write);
      return;
    }
    try (Algebra work = new Algebra()) {
      Tensor whole = work.whole(x);
      String function = update == null ? "set" : update.function().name();
      Tensor values =
          work.own(
              given.view(
                  Broadcasting.stretchOrDropLeading(function, given.layout(), picks.shape())));
      if (update == Update.MULTIPLY || update == Update.DIVIDE) {
        updateInRounds(work, whole, picks, update.function(), values);
      } else if (update == Update.MINIMUM || update == Update.MAXIMUM) {
        picks.set(whole, extremes(work, whole, picks, values, write));
      } else {
        Pullback pullback = step -> pullBackWrite(step, picks.with(step.input(1)), update);
        Tensor[] inputs = {values, picks.starts()};
        Rules.recordWrite(whole, write, Rules.declared(Saving.NOTHING, pullback, inputs), inputs);
      }
    }
  }

  /** The total weight of each bin. Numbers just outside the bins are left out. */
  public static Tensor tally(Tensor numbers, Tensor weights, Supplier<Tensor> function) {
    return Rules.record(
        function,
        Saving.NOTHING,
        step ->
            step.add(
                1,
                step.take(
                    step.padded(step.cotangent(), 0, 0, 1), step.as(step.input(0), DType.INT64))),
        numbers,
        weights);
  }

  /**
   * Takes over evenly spaced edges, and gives them the derivative of the range that they divide.
   */
  public static Tensor edges(Tensor edges, Tensor low, Tensor high) {
    return Rules.record(
        () -> edges,
        Saving.NOTHING,
        step -> {
          Tensor g = step.cotangent();
          Tensor fractions =
              step.over(step.as(step.owner().counting(g, g.size()), g.dtype()), g.size() - 1);
          Tensor ofHigh = step.times(g, fractions);
          step.add(0, step.minus(g, ofHigh));
          step.add(1, ofHigh);
        },
        low,
        high);
  }

  private static void pullBackWrite(Step step, Picks picks, @Nullable Update update) {
    Tensor g;
    Tensor counts = null;
    try (Tensor target = step.openTarget()) {
      g = step.own(picks.read(target));
      if (update == null) {
        picks.set(target, new Scalar(target.dtype(), 0, 0));
        counts = step.wants(0) ? scratch(step, target.size(), g, DType.INT64) : null;
      }
    }
    if (counts != null) {
      // Of the values for one element only the last stayed, and so it is with their numbers.
      Tensor numbers = step.owner().positions(g, Layout.contiguous(g.shape(), Order.C));
      picks.set(counts, numbers);
      g = step.where(step.isEqual(step.own(picks.read(counts)), numbers), g, 0);
    }
    step.add(0, update == Update.SUBTRACT ? step.negative(g) : g);
  }

  /** Runs an update by minimum or maximum, and returns the picked elements as it has left them. */
  private static Tensor extremes(
      Algebra work, Tensor whole, Picks picks, Tensor values, Runnable write) {
    long size = whole.size();
    Pullback pullback =
        step -> {
          Picks at = picks.with(step.input(2));
          Tensor g =
              step.as(step.cotangent(), Formulas.arithmeticType(step.resultPlace(0).dtype()));
          Tensor stayed = ReductionRules.attains(step, step.input(0), step.result(0));
          Tensor wins = ReductionRules.attains(step, step.input(1), step.result(0));
          Tensor ties = step.plus(totals(step, size, at, step.as(wins, g.dtype())), stayed);
          step.add(0, step.where(stayed, step.over(g, ties), 0));
          step.add(1, step.where(wins, step.over(totals(step, size, at, g), ties), 0));
        };
    Supplier<Tensor> function =
        () -> {
          write.run();
          return picks.read(whole);
        };
    Tensor old = work.own(picks.read(whole));
    Tensor rivals = work.copy(work.as(values, whole.dtype()));
    return work.own(
        Rules.record(function, Saving.INPUTS_AND_RESULTS, pullback, old, rivals, picks.starts()));
  }

  /** For each pick, the sum of the values of all picks of its element. */
  private static Tensor totals(Algebra work, long size, Picks picks, Tensor values) {
    Tensor totals = scratch(work, size, values, values.dtype());
    picks.set(totals, new Scalar(values.dtype(), 0, 0));
    picks.add(totals, values);
    return work.own(picks.read(totals));
  }

  /** A stand-in for a storage, of which only picked elements are ever written or read. */
  private static Tensor scratch(Algebra work, long size, Tensor prototype, DType dtype) {
    return work.owner().allocate(prototype, dtype, Shape.of(size));
  }

  /**
   * Updates by the first pick of each element, then by the second, and so on. Within a round the
   * picks differ, so it is a gather, an element-wise function and an assignment.
   */
  private static void updateInRounds(
      Algebra work, Tensor whole, Picks picks, ElementFunction function, Tensor values) {
    Tensor positions = work.reshape(picks.positions(work.owner()), -1);
    Tensor operands = work.reshape(work.copy(values), -1);
    Tensor order = Sorting.orderOf(positions, work.owner());
    Tensor sorted = work.take(positions, order);
    Tensor firsts = work.own(Searching.searchsorted(sorted, sorted, SearchSide.LEFT));
    Tensor rounds = work.minus(work.owner().counting(sorted, sorted.size()), firsts);
    Tensor byRound = work.take(order, Sorting.orderOf(rounds, work.owner()));
    long start = 0;
    for (long count :
        ElementReads.flat("at", work.own(Bins.count(rounds, null, 0)), long[].class)) {
      try (Algebra round = new Algebra()) {
        Tensor numbers = round.slice(byRound, 0, start, start + count);
        Picks distinct = Picks.at(whole, round.take(positions, numbers));
        distinct.set(
            whole,
            round.apply(function, round.own(distinct.read(whole)), round.take(operands, numbers)));
      }
      start += count;
    }
  }
}
