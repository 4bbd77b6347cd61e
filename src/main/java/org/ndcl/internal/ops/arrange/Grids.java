package org.ndcl.internal.ops.arrange;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.ndcl.core.DType;
import org.ndcl.core.GridIndexing;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Gaps;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Argument;
import org.ndcl.internal.lazy.Call;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;

/** Coordinate grids ({@code meshgrid}, {@code indices}), and broadcasting of several arrays. */
public final class Grids {
  private Grids() {}

  /** The results are pending, so a formula over the grid reads only the vectors. */
  public static List<Tensor> meshgrid(List<Tensor> vectors, GridIndexing indexing) {
    Views.requireDimensions("meshgrid", vectors.size());
    int[] axes = AxisLists.identity(vectors.size());
    if (Objects.requireNonNull(indexing, "indexing") == GridIndexing.XY && axes.length > 1) {
      axes[0] = 1;
      axes[1] = 0;
    }
    Shape shape = Shape.of(Arrays.stream(axes).mapToLong(i -> vectors.get(i).size()).toArray());
    try (Temporaries temporaries = new Temporaries()) {
      List<Tensor> grids = new ArrayList<>(axes.length);
      for (int i = 0; i < axes.length; i++) {
        Devices.requireSame("meshgrid", vectors.get(0), vectors.get(i));
        Tensor vector = temporaries.reshape(vectors.get(i), vectors.get(i).size());
        Tensor stretched = temporaries.view(vector, spread(vector.layout(), shape, axes[i]));
        grids.add(
            temporaries.own(
                Elementwise.apply(
                    "meshgrid", vector.dtype(), OpCost.CHEAP, Planner.IDENTITY, stretched)));
      }
      return Temporaries.keep(grids);
    }
  }

  public static Tensor indices(Shape shape, Options options) {
    options.allow(Options.Key.DTYPE, Options.Key.DEVICE, Options.Key.USM_TYPE);
    Views.requireDimensions("indices", shape.ndim() + 1);
    DType dtype = options.dtype(DType.INT64);
    return Tensor.allocate(
            options.deviceOrDefault(dtype),
            dtype,
            Layout.contiguous(shape.insert(0, shape.ndim()), Order.C),
            options.usmType(UsmType.DEVICE))
        .initialize(planes -> writeIndices(planes, shape));
  }

  public static List<Tensor> broadcastArrays(List<Tensor> arrays) {
    String function = "broadcastArrays";
    arrays.forEach(x -> Devices.requireSame(function, arrays.get(0), x));
    Shape shape = commonShape(function, arrays.stream().map(Tensor::shape).toList());
    return arrays.stream().map(x -> Views.broadcastTo(x, shape)).toList();
  }

  public static Shape broadcastShapes(Shape[] shapes) {
    return commonShape("broadcastShapes", List.of(shapes));
  }

  private static Shape commonShape(String function, List<Shape> shapes) {
    return shapes.stream()
        .reduce(Shape.of(), (one, other) -> Broadcasting.shape(function, one, other));
  }

  private static void writeIndices(Tensor planes, Shape shape) {
    for (int axis = 0; axis < shape.ndim(); axis++) {
      Layout counting = spread(Gaps.run(0, shape.get(axis)), shape, axis);
      try (Tensor plane =
          planes.view(Layout.contiguous(shape, Order.C).movedTo(axis * shape.size()))) {
        Planner.write(
            plane, new Call("indices", Planner.IDENTITY, new Argument.Positions(counting)));
      }
    }
  }

  /** A vector that runs along one axis of a shape, and is repeated along the others. */
  private static Layout spread(Layout vector, Shape shape, int axis) {
    long[] strides = new long[shape.ndim()];
    strides[axis] = vector.stride(0);
    return new Layout(shape, strides, vector.offset());
  }
}
