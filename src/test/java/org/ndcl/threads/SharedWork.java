package org.ndcl.threads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.INT32;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.ndcl.Device;
import org.ndcl.Fft;
import org.ndcl.Generator;
import org.ndcl.Linalg;
import org.ndcl.Mapping;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Axes;
import org.ndcl.core.Index;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;

/**
 * A random program for each of several workers. They read the same inputs, own one lane each of one
 * board, and release arrays that the others read. No worker's answers depend on the order in which
 * the workers run, so running them in turn on {@code jvm} gives the right ones.
 */
final class SharedWork {
  private static final int SIDE = 8;
  private static final int MODULUS = 97;

  /** One for each primitive, from and to an INT32 vector of one length, with exact results. */
  private static final List<UnaryOperator<NdArray>> FUNCTIONS =
      List.of(
          x -> x.multiply(3).add(1),
          x -> x.subtract(x.max()),
          x -> Nd.cumulativeSum(x, Axes.ALL, INT32),
          x -> Nd.sort(x),
          x -> Nd.concat(x.get(x.greater(40)), x).get(Index.to(x.size())),
          x -> Nd.bincount(x.abs().remainder(SIDE), null, x.size()).astype(INT32),
          x -> Generator.of(x.getLong(0)).integers(0, MODULUS, x.shape(), INT32, x.device()),
          x -> rounded(rows(x).matmul(rows(x).get(Index.to(SIDE)))),
          x -> rounded(Fft.irfft(Fft.rfft(rows(x)))),
          x -> rounded(Linalg.solve(Nd.eye(SIDE, FLOAT32, x.device()), rows(x).transpose())));

  private final long seed;
  private final int length;
  private final boolean interleaved;
  private final NdArray board;
  private final List<NdArray> inputs = new ArrayList<>();

  /** Each is equal to the first input, and may be released at any time. */
  private final AtomicReferenceArray<NdArray> doomed = new AtomicReferenceArray<>(2);

  /** The length is a multiple of 8, and at least 64. */
  SharedWork(long seed, int workers, int length, Device device) {
    this.seed = seed;
    this.length = length;
    this.interleaved = seed % 2 == 1;
    this.board =
        interleaved
            ? Nd.zeros(length, workers, INT32, device, UsmType.SHARED).transpose()
            : Nd.zeros(workers, length, INT32, device, UsmType.SHARED);
    NdArray stored = Nd.asarray(new Random(seed).ints(length, 0, MODULUS).toArray(), device);
    NdArray pending = stored.flip().add(1);
    inputs.addAll(List.of(stored, pending, pending.add(stored)));
    IntStream.range(0, doomed.length()).forEach(i -> doomed.set(i, stored.add(0)));
  }

  /** A digest of each value that the worker saw. */
  List<Integer> run(int worker, int steps) {
    Random random = new Random(new Random(seed).nextLong() + 7919L * worker);
    NdArray lane = board.get(worker);
    List<Integer> seen = new ArrayList<>();
    List<NdArray> putOff = new ArrayList<>();
    for (int step = 0; step < steps; step++) {
      try (Scope scope = random.nextBoolean() ? Nd.scope() : null) {
        NdArray input = inputs.get(random.nextInt(inputs.size()));
        UnaryOperator<NdArray> function = FUNCTIONS.get(random.nextInt(FUNCTIONS.size()));
        switch (random.nextInt(8)) {
          case 0 -> seen.add(digest(function.apply(input)));
          case 1 -> lane.assign(function.apply(lane.add(input)).remainder(MODULUS));
          case 2 -> lane.assign(lane.flip());
          case 3 -> lane.at((Object) random.ints(SIDE, 0, length).toArray()).add(1);
          case 4 -> seen.add(digest(function.apply(lane)));
          case 5 -> seen.add(readDoomed(function, random.nextInt(doomed.length())));
          case 6 -> replaceDoomed(random.nextInt(doomed.length()), scope);
          default -> seen.add(incrementOne(lane, random.nextInt(length)));
        }
      }
      if (random.nextInt(4) == 0) {
        putOff.add(lane.add(inputs.get(1)));
      }
    }
    putOff.forEach(x -> seen.add(digest(x)));
    return seen;
  }

  int[] board() {
    return board.toIntArray();
  }

  private int readDoomed(UnaryOperator<NdArray> function, int which) {
    try {
      return digest(function.apply(doomed.get(which)));
    } catch (IllegalStateException e) {
      assertThat(e).hasMessageContaining("released");
      return digest(function.apply(inputs.get(0)));
    }
  }

  private void replaceDoomed(int which, Scope scope) {
    NdArray fresh = inputs.get(0).add(0);
    doomed.getAndSet(which, scope == null ? fresh : scope.keep(fresh)).release();
  }

  /** Through a mapping, except where the manual says that it races with the other lanes. */
  private int incrementOne(NdArray lane, int index) {
    int old = (int) lane.getLong(index);
    if (interleaved) {
      lane.at(index).set(old + 1);
    } else {
      try (Mapping host = lane.map()) {
        host.buffer().asIntBuffer().put(index, host.buffer().asIntBuffer().get(index) + 1);
      }
    }
    return old;
  }

  private static NdArray rows(NdArray x) {
    return x.astype(FLOAT32).reshape(Shape.of(x.size() / SIDE, SIDE));
  }

  private static NdArray rounded(NdArray x) {
    return x.round().astype(INT32).reshape(-1);
  }

  private static int digest(NdArray x) {
    return Arrays.hashCode(x.toIntArray());
  }
}
