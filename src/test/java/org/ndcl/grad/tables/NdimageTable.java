package org.ndcl.grad.tables;

import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Ndimage;
import org.ndcl.core.Axes;
import org.ndcl.core.PadMode;
import org.ndcl.core.Shape;
import org.ndcl.grad.GradientTable;

final class NdimageTable extends GradientTable {
  @Override
  protected void list() {
    inEachMode("Ndimage.correlate", (x, mode) -> Ndimage.correlate(x, x.get("1:, 1:").sin(), mode));
    inEachMode("Ndimage.convolve", (x, mode) -> Ndimage.convolve(x.get(":2, 0"), x.ravel(), mode));
    differentiable(
        "Ndimage.correlate",
        x -> Ndimage.correlate(complex(x).transpose(), complex(x.get(0)), Axes.of(0)),
        4,
        4);
    inEachMode("Ndimage.gaussianFilter", (x, mode) -> Ndimage.gaussianFilter(x, 1, mode));
    inEachMode("Ndimage.uniformFilter", (x, mode) -> Ndimage.uniformFilter(x, 2, mode));
    differentiable(
        "Ndimage.uniformFilter", x -> Ndimage.uniformFilter(Nd.tile(x, 14), 135).get("::9"), 5);
    differentiable(
        "Ndimage.sobel Ndimage.laplace", x -> List.of(Ndimage.sobel(x, 0), Ndimage.laplace(x)));
    inEachMode(
        "Ndimage.mapCoordinates",
        (x, mode) ->
            Ndimage.mapCoordinates(x.flip(1), x.get(":2").multiply(5.3).subtract(1.5), mode));
    differentiable(
        "Ndimage.mapCoordinates", x -> Ndimage.mapCoordinates(x, x.get(":2").multiply(2.3), 0));
    differentiable("Ndimage.resize", x -> Ndimage.resize(x, Shape.of(5, 3)));
    constant("Ndimage.label", x -> Ndimage.label(x).labels());
    inEachMode("Ndimage.medianFilter", (x, mode) -> Ndimage.medianFilter(x, 3, mode));
    inEachMode("Ndimage.minimumFilter", (x, mode) -> Ndimage.minimumFilter(x, 3, mode));
    inEachMode("Ndimage.maximumFilter", (x, mode) -> Ndimage.maximumFilter(x, 3, mode));
  }

  private void inEachMode(String name, BiFunction<NdArray, PadMode, NdArray> f) {
    differentiable(name, x -> Stream.of(PadMode.values()).map(mode -> f.apply(x, mode)).toList());
  }
}
