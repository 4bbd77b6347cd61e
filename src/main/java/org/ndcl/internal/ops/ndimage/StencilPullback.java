package org.ndcl.internal.ops.ndimage;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.ndcl.core.Axes;
import org.ndcl.core.PadMode;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.StencilPlan;
import org.ndcl.internal.backend.StencilPlan.Combination;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.grad.Pullback;
import org.ndcl.internal.grad.ReductionRules;
import org.ndcl.internal.grad.Step;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.host.JavaData;
import org.ndcl.internal.ops.index.Picks;

/**
 * The derivatives of a {@link Stencil}. The cotangent is first spread over the array and its
 * border, and each element of the border is then added to the one that it stands for.
 */
record StencilPullback(Stencil stencil) implements Pullback {
  /** Work that needs a padded copy goes in tiles, whose results have about so many taps in all. */
  private static final long TAPS_PER_TILE = 1 << 22;

  @Override
  public void apply(Step step) {
    Tensor cotangent = step.cotangent();
    if (cotangent.size() == 0) {
      return;
    }
    Combination combination = stencil.combination();
    boolean isWeighted =
        combination == Combination.SUM || combination == Combination.SUM_OF_NONZERO;
    if (step.wants(0)) {
      Shape shape = step.inputShape(0);
      List<Window> places = places(shape, !isWeighted || stencil.mode() != PadMode.CONSTANT);
      Tensor spread =
          isWeighted ? byWeights(step, cotangent, places) : amongTies(step, cotangent, places);
      step.add(0, withoutBorder(step, spread, places, shape));
    }
    if (isWeighted && step.wants(1)) {
      step.add(1, ofWeights(step, cotangent));
    }
  }

  /** Windows that copy the array, and if asked as much of its border as any tap reads. */
  private List<Window> places(Shape shape, boolean withBorder) {
    List<Window> places = new ArrayList<>();
    for (int axis = 0; axis < shape.ndim(); axis++) {
      Window reach = stencil.windows().get(axis).reach();
      long start = withBorder ? Math.min(reach.first(), 0) : 0;
      long stop = Math.max(shape.get(axis), withBorder ? reach.first() + reach.results() : 0);
      places.add(new Window(stop - start, 1, start, 1));
    }
    return places;
  }

  private Tensor byWeights(Step step, Tensor cotangent, List<Window> places) {
    List<Window> reversed = reversed(stencil.windows(), places);
    Tensor weights = step.own(Views.flip(step.input(1), Axes.ALL));
    return step.own(
        new Stencil(reversed, stencil.combination(), PadMode.CONSTANT, 0)
            .apply(cotangent, weights));
  }

  /** Shares each result's cotangent equally among the taps that have the result's value. */
  private Tensor amongTies(Step step, Tensor cotangent, List<Window> places) {
    Tensor x = step.input(0);
    Tensor y = step.result(0);
    Tensor spread = step.full(x, Window.shapeOfResults(places), 0);
    Axes overTaps = Axes.of(IntStream.range(0, filteredAxes().length).toArray());
    inTiles(
        stencil.windows(),
        (work, tile) -> {
          Tensor read = padded(work, x, tile, stencil.mode());
          Tensor picked = part(work, y, stencil.windows(), tile);
          Tensor ties = ReductionRules.attains(work, taps(work, read, tile), picked);
          Tensor shares =
              work.over(
                  part(work, cotangent, stencil.windows(), tile),
                  work.sum(work.as(ties, x.dtype()), overTaps));
          List<Window> reach = tile.stream().map(Window::reach).toList();
          List<Window> back = reversed(tile, reach);
          Tensor offers = taps(work, padded(work, picked, back, PadMode.CONSTANT), back);
          Tensor terms =
              work.where(
                  ReductionRules.attains(work, read, offers),
                  taps(work, padded(work, shares, back, PadMode.CONSTANT), back),
                  0);
          addTo(work, part(work, spread, places, reach), work.sum(terms, overTaps));
        });
    return spread;
  }

  /** For each tap, the sum of the cotangent's products with what that tap has read. */
  private Tensor ofWeights(Step step, Tensor cotangent) {
    Tensor x = step.input(0);
    Tensor sums = step.full(x, step.inputShape(1), 0);
    int first = filteredAxes().length;
    Axes overResults = Axes.of(IntStream.range(first, first + x.ndim()).toArray());
    inTiles(
        stencil.windows(),
        (work, tile) -> {
          Tensor taps = taps(work, padded(work, x, tile, stencil.mode()), tile);
          Tensor terms = work.times(taps, part(work, cotangent, stencil.windows(), tile));
          addTo(work, sums, work.reshape(work.sum(terms, overResults), sums.shape().toArray()));
        });
    return sums;
  }

  private Tensor withoutBorder(Step step, Tensor spread, List<Window> places, Shape shape) {
    Tensor rest = spread;
    for (int axis = 0; axis < shape.ndim(); axis++) {
      long before = -places.get(axis).first();
      long end = before + shape.get(axis);
      Tensor inner = step.slice(rest, axis, before, end);
      addBorder(step, inner, axis, step.slice(rest, axis, 0, before), -before);
      Tensor after = step.slice(rest, axis, end, rest.shape().get(axis));
      addBorder(step, inner, axis, after, shape.get(axis));
      rest = inner;
    }
    return rest;
  }

  private void addBorder(Step step, Tensor inner, int axis, Tensor border, long position) {
    if (border.size() == 0 || stencil.mode() == PadMode.CONSTANT) {
      return;
    }
    long[] indices =
        LongStream.range(position, position + border.shape().get(axis))
            .map(each -> StencilPlan.indexAt(each, inner.shape().get(axis), stencil.mode()))
            .toArray();
    Shape shape = Filters.shapeAlong(axis, indices.length, inner.ndim());
    Tensor picked =
        step.own(JavaData.load(indices, shape, new Options("grad").add(inner.backend())));
    Tensor whole = step.whole(inner);
    Picks.at(whole, Picks.positionsAlong(inner, picked, axis, step.owner()))
        .add(whole, step.copy(border));
  }

  private int[] filteredAxes() {
    List<Window> windows = stencil.windows();
    return IntStream.range(0, windows.size()).filter(a -> windows.get(a).taps() > 1).toArray();
  }

  /**
   * A view of a padded copy, with an axis for the taps along each filtered one, and the results.
   */
  private Tensor taps(Algebra work, Tensor padded, List<Window> windows) {
    int[] filtered = filteredAxes();
    Layout layout = padded.layout();
    long[] lengths =
        LongStream.concat(
                IntStream.of(filtered).mapToLong(a -> windows.get(a).taps()),
                windows.stream().mapToLong(Window::results))
            .toArray();
    long[] strides =
        LongStream.concat(
                IntStream.of(filtered).mapToLong(a -> layout.stride(a) * windows.get(a).step()),
                LongStream.of(layout.strides()))
            .toArray();
    Views.requireDimensions("grad", lengths.length);
    return work.own(padded.readOnlyView(new Layout(Shape.of(lengths), strides, layout.offset())));
  }

  /**
   * Halves the results along the axis that has room for the most windows, until a tile is small.
   */
  private static void inTiles(List<Window> windows, BiConsumer<Algebra, List<Window>> action) {
    int axis = -1;
    long mostRoom = 1;
    for (int a = 0; a < windows.size(); a++) {
      long room = windows.get(a).results() / (windows.get(a).span() + 1);
      if (room > mostRoom) {
        axis = a;
        mostRoom = room;
      }
    }
    long results = Window.shapeOfResults(windows).size();
    if (axis < 0 || results <= TAPS_PER_TILE / Window.shapeOfTaps(windows).size()) {
      try (Algebra work = new Algebra()) {
        action.accept(work, windows);
      }
      return;
    }
    Window whole = windows.get(axis);
    long middle = whole.results() / 2;
    for (Window half : List.of(whole.part(0, middle), whole.part(middle, whole.results()))) {
      List<Window> tile = new ArrayList<>(windows);
      tile.set(axis, half);
      inTiles(tile, action);
    }
  }

  private static List<Window> reversed(List<Window> windows, List<Window> places) {
    return IntStream.range(0, windows.size())
        .mapToObj(axis -> windows.get(axis).reversed(places.get(axis)))
        .toList();
  }

  /** A copy of all that the windows read. */
  private static Tensor padded(Algebra work, Tensor x, List<Window> windows, PadMode mode) {
    List<Window> reach = windows.stream().map(Window::reach).toList();
    Tensor one = work.full(x, Window.shapeOfTaps(reach), 1);
    return work.own(new Stencil(reach, Combination.SUM, mode, 0).apply(x, one));
  }

  /** Of an array with the results of some windows, those of a tile. */
  private static Tensor part(Algebra work, Tensor all, List<Window> windows, List<Window> tile) {
    Tensor part = all;
    for (int axis = 0; axis < tile.size(); axis++) {
      long start = tile.get(axis).first() - windows.get(axis).first();
      part = work.slice(part, axis, start, start + tile.get(axis).results());
    }
    return part;
  }

  private static void addTo(Algebra work, Tensor target, Tensor terms) {
    Planner.assign("grad", target, work.plus(target, terms));
  }
}
