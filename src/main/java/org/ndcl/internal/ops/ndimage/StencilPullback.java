package org.ndcl.internal.ops.ndimage;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.ndcl.core.Axes;
import org.ndcl.core.PadMode;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.StencilPlan;
import org.ndcl.internal.backend.StencilPlan.Combination;
import org.ndcl.internal.grad.Pullback;
import org.ndcl.internal.grad.Step;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.host.JavaData;
import org.ndcl.internal.ops.index.Picks;

/** The derivatives of a weighted {@link Stencil} by its array and by its weights. */
record StencilPullback(Stencil stencil) implements Pullback {
  @Override
  public void apply(Step step) {
    Tensor cotangent = step.cotangent();
    if (cotangent.size() == 0) {
      return;
    }
    if (step.wants(0)) {
      step.add(0, ofArray(step, cotangent));
    }
    if (step.wants(1)) {
      step.add(1, ofWeights(step, cotangent));
    }
  }

  /**
   * The reversed weights spread the cotangent over the array and its border. Each element of the
   * border is then added to the one that it stands for.
   */
  private Tensor ofArray(Step step, Tensor cotangent) {
    Shape shape = step.inputShape(0);
    boolean hasBorder = stencil.mode() != PadMode.CONSTANT;
    long[] before = new long[shape.ndim()];
    List<Window> reversed = new ArrayList<>();
    for (int axis = 0; axis < before.length; axis++) {
      Window window = stencil.windows().get(axis);
      long reach = window.first() + window.span();
      long end = Math.max(shape.get(axis), hasBorder ? reach + window.results() : 0);
      before[axis] = hasBorder ? Math.max(-window.first(), 0) : 0;
      reversed.add(
          new Window(before[axis] + end, window.taps(), -before[axis] - reach, window.step()));
    }
    Tensor weights = step.own(Views.flip(step.input(1), Axes.ALL));
    Tensor spread =
        step.own(
            new Stencil(reversed, stencil.combination(), PadMode.CONSTANT, 0)
                .apply(cotangent, weights));
    for (int axis = 0; axis < before.length; axis++) {
      long end = before[axis] + shape.get(axis);
      Tensor inner = step.slice(spread, axis, before[axis], end);
      addBorder(step, inner, axis, step.slice(spread, axis, 0, before[axis]), -before[axis]);
      Tensor after = step.slice(spread, axis, end, spread.shape().get(axis));
      addBorder(step, inner, axis, after, shape.get(axis));
      spread = inner;
    }
    return spread;
  }

  private void addBorder(Step step, Tensor inner, int axis, Tensor border, long position) {
    if (border.size() == 0) {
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

  /** For each tap, the sum of the cotangent's products with what that tap has read. */
  private Tensor ofWeights(Step step, Tensor cotangent) {
    Tensor x = step.input(0);
    List<Window> windows = stencil.windows();
    List<Window> widened =
        windows.stream().map(w -> new Window(w.results() + w.span(), 1, w.first(), 1)).toList();
    Tensor one = step.full(x, Shape.of(windows.stream().mapToLong(w -> 1).toArray()), 1);
    Tensor padded =
        step.own(new Stencil(widened, Combination.SUM, stencil.mode(), 0).apply(x, one));
    int[] filtered = IntStream.range(0, x.ndim()).filter(a -> windows.get(a).taps() > 1).toArray();
    Layout layout = padded.layout();
    long[] lengths =
        LongStream.concat(
                IntStream.of(filtered).mapToLong(a -> windows.get(a).taps()),
                LongStream.of(cotangent.shape().toArray()))
            .toArray();
    long[] strides =
        LongStream.concat(
                IntStream.of(filtered).mapToLong(a -> layout.stride(a) * windows.get(a).step()),
                LongStream.of(layout.strides()))
            .toArray();
    Views.requireDimensions("grad", lengths.length);
    Tensor taps =
        step.own(padded.readOnlyView(new Layout(Shape.of(lengths), strides, layout.offset())));
    Axes results = Axes.of(IntStream.range(filtered.length, lengths.length).toArray());
    return step.reshape(
        step.sum(step.times(taps, cotangent), results), step.inputShape(1).toArray());
  }
}
