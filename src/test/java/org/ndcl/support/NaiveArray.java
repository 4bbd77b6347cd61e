package org.ndcl.support;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;

/** An array without strides: one shared cell for each element, listed in C order. */
public record NaiveArray(DType dtype, Shape shape, List<Object[]> cells) {
  public static NaiveArray of(DType dtype, Shape shape, List<Object> elements) {
    return new NaiveArray(dtype, shape, elements.stream().map(e -> new Object[] {e}).toList());
  }

  public List<Object> elements() {
    return cells.stream().map(cell -> cell[0]).toList();
  }

  NdArray upload() {
    List<Object> boxed = elements().stream().map(e -> NaiveElements.boxed(e, dtype)).toList();
    return Nd.asarray(boxed, shape, dtype);
  }

  public NaiveArray cast(DType target) {
    return of(target, shape, elements().stream().map(e -> NaiveElements.cast(e, target)).toList());
  }

  public void assign(NaiveArray source) {
    List<Object> values = source.broadcastTo(shape).cast(dtype).elements();
    for (int i = 0; i < values.size(); i++) {
      cells.get(i)[0] = values.get(i);
    }
  }

  public NaiveArray reshape(Shape target) {
    return new NaiveArray(dtype, target, cells);
  }

  public NaiveArray slice(int axis, long start, long count, long step) {
    return view(
        shape.with(axis, count),
        index -> {
          index[axis] = start + index[axis] * step;
          return index;
        });
  }

  NaiveArray permute(int... axes) {
    return view(
        Shape.of(Arrays.stream(axes).mapToLong(shape::get).toArray()),
        index -> {
          long[] source = new long[axes.length];
          for (int i = 0; i < axes.length; i++) {
            source[axes[i]] = index[i];
          }
          return source;
        });
  }

  public NaiveArray broadcastTo(Shape target) {
    int added = target.ndim() - shape.ndim();
    return view(
        target,
        index -> {
          long[] source = new long[shape.ndim()];
          Arrays.setAll(source, axis -> shape.get(axis) == 1 ? 0 : index[axis + added]);
          return source;
        });
  }

  private NaiveArray view(Shape target, UnaryOperator<long[]> sourceIndex) {
    List<Object[]> selected = new ArrayList<>();
    for (long flat = 0; flat < target.size(); flat++) {
      long[] index = new long[target.ndim()];
      long rest = flat;
      for (int axis = index.length - 1; axis >= 0; axis--) {
        index[axis] = rest % target.get(axis);
        rest /= target.get(axis);
      }
      long[] source = sourceIndex.apply(index);
      long position = 0;
      for (int axis = 0; axis < source.length; axis++) {
        position = position * shape.get(axis) + source[axis];
      }
      selected.add(cells.get((int) position));
    }
    return new NaiveArray(dtype, target, selected);
  }
}
