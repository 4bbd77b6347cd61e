package org.ndcl.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Index;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;

/** An array and its naive model, taken through the same steps. */
public record ModelledArray(NdArray actual, NaiveArray model) {
  public static ModelledArray of(NaiveArray model) {
    return new ModelledArray(model.upload(), model);
  }

  public static ModelledArray random(Random random, DType dtype, Shape shape) {
    List<Object> elements =
        Stream.generate(() -> NaiveElements.random(random, dtype)).limit(shape.size()).toList();
    return of(NaiveArray.of(dtype, shape, elements));
  }

  public Shape shape() {
    return model.shape();
  }

  public ModelledArray cast(DType dtype, Order order) {
    return new ModelledArray(actual.astype(dtype, order), model.cast(dtype));
  }

  public ModelledArray permute(int... axes) {
    return new ModelledArray(actual.permuteDims(axes), model.permute(axes));
  }

  public ModelledArray slice(int axis, long start, long count, long step) {
    Object[] indices = Collections.nCopies(axis + 1, Index.all()).toArray();
    long stop = start + count * step;
    indices[axis] = (stop < 0 ? Index.from(start) : Index.range(start, stop)).step(step);
    return new ModelledArray(actual.get(indices), model.slice(axis, start, count, step));
  }

  public ModelledArray broadcastTo(Shape shape) {
    return new ModelledArray(actual.broadcastTo(shape), model.broadcastTo(shape));
  }

  public void assign(ModelledArray source) {
    actual.assign(source.actual);
    model.assign(source.model);
  }

  /** A slice of the given length along an axis, with a random start and step. */
  public ModelledArray randomSlice(Random random, int axis, long count) {
    long length = shape().get(axis);
    if (count == 0) {
      return slice(axis, 0, 0, 1);
    }
    long step = 1 + random.nextLong(Math.min(3, (length - 1) / Math.max(count - 1, 1) + 1));
    step = (count - 1) * step < length ? step : 1;
    long start = random.nextLong(length - (count - 1) * step);
    return random.nextInt(3) == 0
        ? slice(axis, start + (count - 1) * step, count, -step)
        : slice(axis, start, count, step);
  }

  /** A step that always gives a writable view, if this array is writable. */
  public ModelledArray randomView(Random random) {
    int ndim = shape().ndim();
    int axis = random.nextInt(ndim + 1);
    if (axis == ndim) {
      int position = random.nextInt(ndim + 1);
      return new ModelledArray(
          actual.expandDims(position), model.reshape(shape().insert(position, 1)));
    }
    long length = shape().get(axis);
    return switch (random.nextInt(6)) {
      case 0 -> new ModelledArray(actual.flip(axis), model.slice(axis, length - 1, length, -1));
      case 1, 2 -> {
        List<Integer> axes = new ArrayList<>(IntStream.range(0, ndim).boxed().toList());
        Collections.shuffle(axes, random);
        yield permute(axes.stream().mapToInt(Integer::intValue).toArray());
      }
      case 3 ->
          length == 1
              ? new ModelledArray(actual.squeeze(axis), model.reshape(shape().remove(axis)))
              : randomSlice(random, axis, random.nextLong(length + 1));
      default -> randomSlice(random, axis, length - random.nextLong(length / 2 + 1));
    };
  }

  public void assertAgrees() {
    assertThat(actual.dtype()).isEqualTo(model.dtype());
    assertThat(actual.shape()).isEqualTo(model.shape());
    List<Object> found = NaiveElements.read(actual);
    List<Object> expected = model.elements();
    for (int i = 0; i < expected.size(); i++) {
      if (!found.get(i).equals(expected.get(i))) {
        assertThat(found.get(i))
            .as("element %d of %s %s", i, model.dtype(), model.shape())
            .isEqualTo(expected.get(i));
      }
    }
  }
}
