package org.ndcl.index;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.Scope;
import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.support.ModelledArray;

/** Random chains of views, casts and writes agree with a model that knows no strides. */
class ViewChainsTest {
  private static final long[] LENGTHS = {1, 2, 3, 5, 13, 17, 35, 70};
  private static final int MAX_ELEMENTS = 3000;

  /** Few tries, since nearly every cast builds a kernel. */
  @Tag("sweep")
  @Property(tries = 8, seed = "1", shrinking = ShrinkingMode.OFF)
  void onEveryDevice(@ForAll long seed) {
    check(new Random(seed), DType.INT32, DType.FLOAT32, DType.UINT8, DType.COMPLEX64);
  }

  @Tag("schedules")
  @Property(tries = 25, seed = "20261225", shrinking = ShrinkingMode.OFF)
  @Tag("full-opencl")
  void acrossAllTypes(@ForAll long seed) {
    check(
        new Random(seed),
        Arrays.stream(DType.values())
            .filter(Device.defaultDevice()::supports)
            .toArray(DType[]::new));
  }

  @Tag("schedules")
  @Property(tries = 50, seed = "4589", shrinking = ShrinkingMode.OFF)
  @Tag("full-opencl")
  void acrossManyLayouts(@ForAll long seed) {
    check(new Random(seed), DType.INT32, DType.FLOAT32);
  }

  /** Views are the same arithmetic on all devices, so the long search needs only one. */
  @Tag("host")
  @Tag("full")
  @Property(tries = 600, seed = "77", shrinking = ShrinkingMode.OFF)
  void atLength(@ForAll long seed) {
    check(new Random(seed), DType.values());
  }

  private static void check(Random random, DType... types) {
    try (Scope scope = Nd.scope()) {
      List<ModelledArray> made = new ArrayList<>();
      ModelledArray current =
          ModelledArray.random(random, pick(random, types), randomShape(random));
      for (int step = 0; step < 8; step++) {
        made.add(current);
        current = next(random, current, types);
      }
      current.assertAgrees();
      made.forEach(ModelledArray::assertAgrees);
    }
  }

  private static ModelledArray next(Random random, ModelledArray current, DType[] types) {
    Shape shape = current.shape();
    return switch (random.nextInt(10)) {
      case 0, 1 -> current.cast(pick(random, types), pick(random, Order.values()));
      case 2 -> {
        Shape merged =
            shape.ndim() < 2 ? shape : shape.with(0, shape.get(0) * shape.get(1)).remove(1);
        // Whether it is a view is NumPy's to say, which ViewsTest checks.
        yield new ModelledArray(
            current.actual().reshape(merged).astype(current.model().dtype(), Copy.ALWAYS),
            current.model().reshape(merged).cast(current.model().dtype()));
      }
      case 3 -> shape.size() > MAX_ELEMENTS ? current : current.broadcastTo(shape.insert(0, 2));
      case 4 -> {
        if (shape.ndim() > 0 && !current.actual().isReadOnly()) {
          int axis = random.nextInt(shape.ndim());
          long count = random.nextLong(shape.get(axis) + 1);
          current.randomSlice(random, axis, count).assign(current.randomSlice(random, axis, count));
        }
        yield current;
      }
      default -> current.randomView(random);
    };
  }

  private static Shape randomShape(Random random) {
    Shape shape = Shape.of();
    for (int axis = random.nextInt(6); axis > 0; axis--) {
      long length = LENGTHS[random.nextInt(LENGTHS.length)];
      shape = shape.append(shape.size() * length > MAX_ELEMENTS ? 1 : length);
    }
    return shape;
  }

  private static <T> T pick(Random random, T[] choices) {
    return choices[random.nextInt(choices.length)];
  }
}
