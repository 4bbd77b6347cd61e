package org.ndcl.grad.tables;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.core.Axes;
import org.ndcl.core.PadMode;
import org.ndcl.grad.GradientTable;

final class ArrangingTable extends GradientTable {
  @Override
  protected void list() {
    differentiable(
        "concat",
        x ->
            List.of(
                Nd.concat(x, Nd.ones(1, 4), x.sin()), Nd.concat(List.of(x, x.get(":, 1:")), 1)));
    differentiable("stack", x -> Nd.stack(Collections.nCopies(9, x.get(0)), 1));
    differentiable(
        "hstack vstack", x -> List.of(Nd.hstack(x.get(0), x.get(2)), Nd.vstack(x, x.get(1))));
    differentiable("unstack split", x -> List.of(Nd.unstack(x, 1), Nd.split(x, new long[] {1})));
    differentiable(
        "concatenate append", x -> List.of(Nd.concatenate(x, x.sin()), Nd.append(x, x.get(0))));
    differentiable(
        "columnStack dstack",
        x -> List.of(Nd.columnStack(x.get(":, 0"), x), Nd.dstack(x, x.sin())));
    differentiable("block", x -> Nd.block(List.of(List.of(x), List.of(1, x.get("0, 1:")))));
    differentiable("arraySplit", x -> Nd.arraySplit(x, 3, 1));
    differentiable(
        "insert",
        x -> List.of(Nd.insert(x, 1, x.get(0), 0), Nd.insert(x, new int[] {5, 0}, x.get("1, :2"))));
    differentiable("delete", x -> List.of(Nd.delete(x, 1, 1), Nd.delete(x, new int[] {5, 0})));
    differentiable("applyAlongAxis", x -> Nd.applyAlongAxis(line -> line.divide(line.sum()), 0, x));
    differentiable("unwrap", x -> Nd.unwrap(x.multiply(20)).square());
    differentiable("tile", x -> Nd.tile(x, 2, 1, 2));
    differentiable(
        "repeat",
        x -> List.of(Nd.repeat(x, 2, 1), Nd.repeat(x, Nd.asarray(new int[] {2, 0, 1}), 0)));
    differentiable(
        "roll", x -> List.of(Nd.roll(x, 5), Nd.roll(x, new long[] {1, -1}, Axes.of(0, 1))));
    differentiable(
        "pad", x -> Stream.of(PadMode.values()).map(mode -> Nd.pad(x, 4, mode)).toList(), 2, 3);
    differentiable("meshgrid", x -> Nd.meshgrid(x.get(0), x.get(":, 1")));
    differentiable("tril triu", x -> List.of(Nd.tril(x), Nd.triu(x, 1)));
    differentiable(
        "diag trace Linalg.trace",
        x -> List.of(Nd.diag(x.get(0), 1), Nd.diag(x), Nd.trace(x, 1), Linalg.trace(x)));
    differentiable("diff", x -> List.of(Nd.diff(x, 2), Nd.diff(x, 1, 0, x.get("1:2"), 1)));
    differentiable(
        "gradient",
        x -> List.of(Nd.gradient(x), Nd.gradient(x.get(0), Nd.cumulativeSum(x.get(1)))));
  }
}
