package org.ndcl.internal.ops.ndimage;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.ndcl.core.DType;
import org.ndcl.core.PadMode;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Table;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.index.Picks;
import org.ndcl.internal.ops.reduce.Sums;
import org.ndcl.internal.tracking.Tracking;

/**
 * Reads an array at real coordinates. Interpolating along one axis takes two results of doing so
 * along the later ones. One formula does that for the last three axes. Any earlier axes, and all of
 * them under a gradient, take the same steps with whole arrays.
 */
public final class MapCoordinates {
  private static final String NAME = "mapCoordinates";
  private static final int MAX_FUSED_AXES = 3;

  /** A formula's operands for one axis: the coordinate, the length and the stride. */
  private static final int OPERANDS_PER_AXIS = 3;

  private final Tensor x;
  private final List<Tensor> coordinates;
  private final Method method;
  private final boolean isTracked;

  /** All that the formulas depend on. {@code type} is the dtype that they compute in. */
  private record Method(boolean isLinear, PadMode mode, DType type) {
    Neighbours neighbours(Value coordinate, Value length) {
      return Neighbours.of(coordinate.real(), length.real(), mode);
    }

    /** The operands are a distance into the table, and then those of each remaining axis. */
    Value fused(Table table, Value[] in, int at, Term distance) {
      if (at == in.length) {
        return table.at(distance).to(type);
      }
      Neighbours around = neighbours(in[at], in[at + 1]);
      Term stride = in[at + 2].real();
      int next = at + OPERANDS_PER_AXIS;
      Value lower = fused(table, in, next, distance.plus(index(around, false).times(stride)));
      Value upper =
          isLinear ? fused(table, in, next, distance.plus(around.upper().times(stride))) : lower;
      return blend(around, lower, upper);
    }

    Term index(Neighbours around, boolean isUpper) {
      return isUpper ? around.upper() : isLinear ? around.lower() : around.nearest();
    }

    Value blend(Neighbours around, Value lower, Value upper) {
      Value value =
          isLinear ? Neighbours.between(lower.to(type), upper.to(type), around.fraction()) : lower;
      return Sums.zeroIf(around.hasValue().not(), value);
    }
  }

  private MapCoordinates(Tensor x, List<Tensor> coordinates, Method method, boolean isTracked) {
    this.x = x;
    this.coordinates = coordinates;
    this.method = method;
    this.isTracked = isTracked;
  }

  public static Tensor of(Tensor x, Tensor coordinates, int order, PadMode mode) {
    check(x, coordinates, order);
    DType dtype = order == 0 ? x.dtype() : Filters.linearType(x.dtype());
    DType working = order == 0 ? dtype : Formulas.arithmeticType(dtype);
    Method method = new Method(order == 1, Objects.requireNonNull(mode, "mode"), working);
    DType real =
        Kind.isFloating(coordinates.dtype())
            ? Formulas.arithmeticType(coordinates.dtype())
            : x.backend().supports(DType.FLOAT64) ? DType.FLOAT64 : DType.FLOAT32;
    try (Temporaries temporaries = new Temporaries()) {
      if (coordinates.size() == 0) {
        return Temporaries.keep(temporaries.allocate(x, dtype, coordinates.shape().remove(0)));
      }
      List<Tensor> rows = new ArrayList<>();
      for (int axis = 0; axis < x.ndim(); axis++) {
        Tensor row = temporaries.slice(coordinates, 0, axis, axis + 1);
        rows.add(temporaries.as(temporaries.view(row, Rearranging.drop(row.layout(), 1)), real));
      }
      boolean isTracked = Tracking.sees(x, coordinates);
      Scalar start = Scalar.ofLong(isTracked ? x.layout().offset() : 0);
      return Filters.finish(
          new MapCoordinates(x, rows, method, isTracked).from(0, start), x, dtype);
    }
  }

  private static void check(Tensor x, Tensor coordinates, int order) {
    Devices.requireSame(NAME, x, coordinates);
    String problem = null;
    if (order != 0 && order != 1) {
      problem = "the order is " + order + "; give 0 for the nearest element, or 1 to interpolate";
    } else if (x.ndim() == 0 || coordinates.ndim() == 0 || coordinates.shape().get(0) != x.ndim()) {
      problem =
          "coordinates of shape "
              + coordinates.shape()
              + " do not suit shape "
              + x.shape()
              + "; stack one array of coordinates for each axis, of which there must be one or more";
    } else if (Kind.isComplex(coordinates.dtype())) {
      problem = "the coordinates are " + coordinates.dtype() + "; give real numbers";
    } else if (x.size() == 0 && coordinates.size() > 0) {
      problem = "shape " + x.shape() + " has no element to read; give an array that is not empty";
    }
    if (problem != null) {
      throw new IllegalArgumentException(NAME + ": " + problem);
    }
  }

  /** The results along this axis and the later ones, at INT64 distances that fix the earlier. */
  private Tensor from(int axis, Object distances) {
    Method how = method;
    if (!isTracked && x.ndim() - axis <= MAX_FUSED_AXES) {
      List<Object> operands = new ArrayList<>(List.of(distances));
      for (int later = axis; later < x.ndim(); later++) {
        operands.addAll(List.of(coordinates.get(later), length(later), stride(later)));
      }
      return Elementwise.lookUp(
          NAME,
          how.type,
          List.of(x),
          (tables, in) -> how.fused(tables[0], in, 1, in[0].real()),
          operands.toArray());
    }
    try (Algebra work = new Algebra()) {
      if (axis == x.ndim()) {
        Tensor whole = work.whole(x);
        return Picks.at(whole, (Tensor) distances).read(whole);
      }
      Tensor lower = work.own(neighbour(axis, distances, false));
      Tensor upper =
          how.isLinear && x.shape().get(axis) > 1
              ? work.own(neighbour(axis, distances, true))
              : lower;
      return Elementwise.apply(
              NAME,
              how.type,
              OpCost.COSTLY,
              in -> how.blend(how.neighbours(in[0], in[1]), in[2], in[3]),
              coordinates.get(axis),
              length(axis),
              lower,
              upper)
          .initialize(Planner::materialize);
    }
  }

  private Tensor neighbour(int axis, Object distances, boolean isUpper) {
    Method how = method;
    try (Tensor moved =
        Elementwise.apply(
            NAME,
            DType.INT64,
            OpCost.COSTLY,
            in -> {
              Term index = how.index(how.neighbours(in[0], in[1]), isUpper);
              return Value.of(in[3].real().plus(index.times(in[2].real())));
            },
            coordinates.get(axis),
            length(axis),
            stride(axis),
            distances)) {
      return from(axis + 1, moved);
    }
  }

  private Scalar length(int axis) {
    return Scalar.ofLong(x.shape().get(axis));
  }

  private Scalar stride(int axis) {
    return Scalar.ofLong(x.layout().stride(axis));
  }
}
