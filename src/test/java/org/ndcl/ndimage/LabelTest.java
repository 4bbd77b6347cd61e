package org.ndcl.ndimage;

import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Ndimage;
import org.ndcl.core.Shape;
import org.ndcl.support.Noise;

class LabelTest {
  @Test
  @Tag("host")
  void findsTheRegionsOfAFloodFill() {
    for (Shape shape :
        List.of(Shape.of(700, 601), Shape.of(9, 128), Shape.of(500, 3), Shape.of(11, 13, 1, 17))) {
      for (double level : new double[] {-0.99, -0.2, 0.4, 0.99}) {
        check(Noise.of(FLOAT32, shape.toArray()).greater(level));
      }
    }
  }

  @Test
  @Tag("transfers")
  void labelsReturnToTheDevice() {
    NdArray mask = Noise.of(FLOAT32, 30, 40).toDevice("jvm").greater(0).eval();
    check(mask.toDevice(Device.defaultDevice()).get("1:"));
  }

  private static void check(NdArray mask) {
    boolean[] flags = mask.reshape(-1).to(boolean[].class);
    int[] labels = new int[flags.length];
    int count = 0;
    for (int seed = 0; seed < flags.length; seed++) {
      if (flags[seed] && labels[seed] == 0) {
        flood(flags, mask.shape(), labels, seed, ++count);
      }
    }
    Ndimage.Labels found = Ndimage.label(mask);
    assertThat(found.count()).isEqualTo(count);
    assertThat(found.labels().device()).isEqualTo(mask.device());
    assertThat(found.labels()).isEqualTo(Nd.asarray(labels).reshape(mask.shape().toArray()));
  }

  private static void flood(boolean[] flags, Shape shape, int[] labels, int seed, int label) {
    Deque<Integer> waiting = new ArrayDeque<>(List.of(seed));
    while (!waiting.isEmpty()) {
      int at = waiting.pop();
      if (!flags[at] || labels[at] != 0) {
        continue;
      }
      labels[at] = label;
      for (int axis = shape.ndim() - 1, stride = 1; axis >= 0; axis--) {
        int length = (int) shape.get(axis);
        int index = at / stride % length;
        waiting.push(index > 0 ? at - stride : at);
        waiting.push(index < length - 1 ? at + stride : at);
        stride *= length;
      }
    }
  }
}
