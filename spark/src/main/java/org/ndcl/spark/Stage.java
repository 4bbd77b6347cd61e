package org.ndcl.spark;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;

/**
 * All the steps that lead to one block without a shuffle, as one task. They hand each other pending
 * arrays, so ndcl fuses them, and a block that two steps need is made once.
 */
final class Stage implements Serializable {
  private static final long serialVersionUID = 1;

  /** What a task makes of its block. The results must not hold an array, since all are released. */
  interface Output<T> extends Serializable {
    List<T> of(int block, NdArray array) throws Exception;
  }

  /** A step, the numbers of the earlier entries that it takes, and whether it takes a delivery. */
  private record Entry(Node.Step step, List<Integer> inputs, boolean hasDelivery)
      implements Serializable {}

  /** What one task starts from: a block's number, and its part of each delivery. */
  private record Work(int block, List<List<byte[]>> deliveries) {
    Work with(Iterator<byte[]> delivery) {
      List<byte[]> pieces = new ArrayList<>();
      delivery.forEachRemaining(pieces::add);
      return new Work(block, Stream.concat(deliveries.stream(), Stream.of(pieces)).toList());
    }
  }

  private final Entry[] entries;

  /** For each entry, the last one that takes it. */
  private final int[] lastReaders;

  private Stage(List<Entry> entries) {
    this.entries = entries.toArray(Entry[]::new);
    this.lastReaders = new int[entries.size()];
    for (int reader = 0; reader < entries.size(); reader++) {
      for (int input : entries.get(reader).inputs()) {
        lastReaders[input] = reader;
      }
    }
  }

  /** An RDD with one partition for each block, which holds the output of that block. */
  static <T> JavaRDD<T> map(Node last, Output<T> output) {
    List<Integer> blocks = IntStream.range(0, last.split().blocks()).boxed().toList();
    JavaRDD<Work> work =
        last.context().parallelize(blocks, blocks.size()).map(block -> new Work(block, List.of()));
    Map<Node, Integer> numbers = new HashMap<>();
    List<Entry> entries = new ArrayList<>();
    // A loop and a flat list, since recursion would overflow on a chain of thousands of calls.
    Deque<Node> waiting = new ArrayDeque<>(List.of(last));
    while (!waiting.isEmpty()) {
      Node.Plan plan = waiting.getFirst().plan();
      Node missing =
          plan.inputs().stream().filter(x -> !numbers.containsKey(x)).findFirst().orElse(null);
      if (missing != null) {
        waiting.addFirst(missing);
        continue;
      }
      numbers.put(waiting.removeFirst(), entries.size());
      List<Integer> inputs = plan.inputs().stream().map(numbers::get).toList();
      JavaRDD<byte[]> delivery = plan.delivery();
      entries.add(new Entry(plan.step(), inputs, delivery != null));
      if (delivery != null) {
        work =
            work.zipPartitions(
                delivery, (one, bytes) -> List.of(one.next().with(bytes)).iterator());
      }
    }
    Stage stage = new Stage(entries);
    return work.flatMap(one -> stage.run(one, output).iterator());
  }

  private <T> List<T> run(Work work, Output<T> output) throws Exception {
    try (Device.Use device = TaskDevice.current().use();
        Scope scope = Nd.scope()) {
      Iterator<List<byte[]>> deliveries = work.deliveries().iterator();
      Map<Integer, NdArray> arrays = new HashMap<>();
      for (int number = 0; number < entries.length; number++) {
        Entry entry = entries[number];
        List<NdArray> inputs = entry.inputs().stream().map(arrays::get).toList();
        List<byte[]> delivered = entry.hasDelivery() ? deliveries.next() : List.of();
        arrays.put(number, entry.step().compute(work.block(), inputs, delivered));
        for (int input : entry.inputs()) {
          if (lastReaders[input] == number) {
            // Unreachable arrays can be freed, so a long chain needs no memory for every step.
            arrays.remove(input);
          }
        }
      }
      return output.of(work.block(), Objects.requireNonNull(arrays.get(entries.length - 1)));
    }
  }
}
