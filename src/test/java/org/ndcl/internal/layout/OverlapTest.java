package org.ndcl.internal.layout;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.core.Index;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;

@Tag("host")
class OverlapTest {
  private static final Shape[] SHAPES = {
    Shape.of(120), Shape.of(10, 12), Shape.of(8, 15), Shape.of(4, 5, 6), Shape.of(3, 2, 20)
  };

  @Test
  void viewsThatShareAnElementAreNeverCalledDisjoint() {
    Random random = new Random(17);
    Bounds bounds = new Bounds();
    for (int round = 0; round < 20_000; round++) {
      Shape shape = SHAPES[random.nextInt(SHAPES.length)];
      Layout written = randomView(random, shape);
      bounds.clear();
      boolean anyShares = false;
      for (int reads = 1 + random.nextInt(3); reads > 0; reads--) {
        Layout read = randomView(random, random.nextInt(4) == 0 ? SHAPES[round % 5] : shape);
        boolean shares = positions(read).intersects(positions(written));
        assertThat(Overlap.isPossible(read, written) || !shares).as("round %d", round).isTrue();
        bounds.include(read);
        assertThat(bounds.spans(read.offset())).isTrue();
        anyShares |= shares;
      }
      assertThat(bounds.mayOverlap(written) || !anyShares).as("round %d", round).isTrue();
    }
  }

  @Test
  void columnsBlocksAndChequersAreToldApart() {
    String[][] pairs = {
      {"1:, 3", "1:, 4:"}, {":, :4", ":, 4:"}, {"2, :3", ":, 5"},
      {"::2, ::2", "1::2, ::2"}, {"::2, ::2", "::2, 1::2"}, {"::-1, 2:4", ":, 4:7"}
    };
    for (String[] pair : pairs) {
      assertThat(Overlap.isPossible(view(pair[0]), view(pair[1]))).as(pair[0]).isFalse();
      assertThat(Overlap.isPossible(view(pair[1]), view(pair[0]))).as(pair[0]).isFalse();
    }
    Bounds swept = new Bounds();
    swept.include(view("1:, 5"));
    swept.include(view(":, 3"));
    assertThat(swept.mayOverlap(view(":, 2"))).isFalse();
    assertThat(swept.mayOverlap(view(":, 6:"))).isFalse();
  }

  private static Layout view(String index) {
    return Slicing.apply("get", Layout.contiguous(Shape.of(9, 11), Order.C), new Object[] {index});
  }

  private static Layout randomView(Random random, Shape shape) {
    Object[] index = new Object[shape.ndim()];
    for (int axis = 0; axis < index.length; axis++) {
      long start = random.nextLong(shape.get(axis));
      long stop = start + 1 + random.nextLong(shape.get(axis) - start);
      index[axis] =
          random.nextInt(4) == 0 ? start : Index.range(start, stop).step(1 + random.nextInt(3));
    }
    Layout view = Slicing.apply("get", Layout.contiguous(shape, Order.C), index);
    return Rearranging.flip(view, random.nextInt(8));
  }

  private static BitSet positions(Layout view) {
    BitSet positions = new BitSet();
    for (long element = 0; element < view.size(); element++) {
      long position = view.offset();
      long rest = element;
      for (int axis = 0; axis < view.ndim(); axis++) {
        position += rest % view.shape().get(axis) * view.stride(axis);
        rest /= view.shape().get(axis);
      }
      positions.set((int) position);
    }
    return positions;
  }
}
