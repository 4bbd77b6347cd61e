package org.ndcl.grad.tables;

import java.util.List;
import java.util.function.BiFunction;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Selection;
import org.ndcl.core.Shape;
import org.ndcl.grad.GradientTable;

final class IndexTable extends GradientTable {
  private static final int[] ROWS = {2, 0, 2, -1, 2};
  private static final int[] COLUMNS = {1, 3, 1, 0, 1};

  @Override
  protected void list() {
    differentiable(
        "get", x -> List.of(x.get("::-2, 1:"), x.get(1, 2), x.get("1:1"), x.get("None, 1")));
    differentiable(
        "get", x -> List.of(x.get(ROWS), x.flip().get(ROWS, COLUMNS), x.get("1:", COLUMNS)));
    differentiable(
        "get",
        x ->
            List.of(
                x.get(x.greater(0.5)),
                x.get(":", x.get(0).greater(0.5)),
                complex(x).get(new int[] {1, 1})),
        4,
        3);
    differentiable(
        "get",
        x -> List.of(x.slidingWindowView(3).get(ROWS), x.broadcastTo(Shape.of(3, 6)).get(ROWS)),
        6);
    differentiable("take", x -> List.of(Nd.take(x, ROWS), Nd.take(x.transpose(), ROWS, 1)));
    differentiable(
        "takeAlongAxis", x -> Nd.takeAlongAxis(x.get("1:"), Nd.asarray(new int[][] {COLUMNS}), 1));
    constant(
        "nonzero flatnonzero argwhere",
        x -> List.of(Nd.nonzero(x), Nd.flatnonzero(x), Nd.argwhere(x)));
    differentiable(
        "assign",
        x -> List.of(x.get("1:").assign(x.get(":-1")), x.square(), x.assign(x.get(2).sin())));
    takesNoArray("trilIndices triuIndices");
    constant(
        "unravelIndex ravelMultiIndex ix",
        x ->
            List.of(
                Nd.ravelMultiIndex(Nd.unravelIndex(x.argmax(), x.shape()), x.shape()),
                Nd.ix(x.get(0).greater(0.5))));
    differentiable(
        "fillDiagonal", x -> List.of(x.square(), Nd.fillDiagonal(x, x.get("0, 2:").sin())));
    differentiable(
        "putAlongAxis",
        x -> Nd.putAlongAxis(x, Nd.asarray(new int[][] {{1, 3, 1}}), x.get(":, :3").sin(), 1));
    differentiable("fill", x -> List.of(x.square(), x.get(":, 1").fill(3), x));
    differentiable(
        "setDouble setLong", x -> List.of(x.square(), x.setDouble(1, 2, 5).setLong(0, 0, 2)));
    update("at Selection.set", Selection::set);
    update("Selection.add", Selection::add);
    update("Selection.subtract", Selection::subtract);
    update("Selection.multiply", Selection::multiply);
    update("Selection.divide", Selection::divide);
    update("Selection.minimum", Selection::minimum);
    update("Selection.maximum", Selection::maximum);
  }

  /** By each kind of index, with tracked and constant values, and into a constant array. */
  private void update(String names, BiFunction<Selection, Object, NdArray> update) {
    differentiable(
        names,
        x ->
            List.of(
                x.square(),
                update.apply(x.at("1:, ::2"), x.get("0, 1::2")),
                update.apply(x.at(0, 1), x.get(2, 3)),
                update.apply(x.at(0, 0), 0.55)));
    differentiable(names, x -> update.apply(x.at(ROWS, COLUMNS), x.ravel().get("2:7").cos()));
    differentiable(
        names,
        x ->
            List.of(
                update.apply(x.at(ROWS), 0.55).square(),
                update.apply(x.at(":", COLUMNS), x.get(":, 2:3"))));
    differentiable(
        names,
        x ->
            List.of(
                update.apply(x.at(x.less(0.5)), 0.45).square(),
                update.apply(x.at(x.greater(0.6)), x.get(x.greater(0.6)).cos())));
    differentiable(
        names,
        x -> update.apply(Nd.full(Shape.of(3), 0.6, x.device()).at(ROWS), x.ravel().get(":5")));
  }
}
