import static org.ndcl.core.DType.FLOAT32;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.PadMode;
import org.ndcl.core.Shape;
import org.ndcl.io.Npy;
import org.ndcl.spark.BlockArray;
import org.ndcl.spark.NdSpark;

/**
 * Times the same work in the driver alone and on the cluster, and checks that the results agree.
 * The executors must be on the driver's machine, since they read its temporary file.
 */
public final class Overhead {
  private static final Shape SHAPE = Shape.of(1 << 21, 64);
  private static final int WARM_UPS = 2;
  private static final int RUNS = 5;

  private record Work(String name, UnaryOperator<NdArray> local, Distributed distributed) {}

  private interface Distributed {
    NdArray apply(BlockArray x);
  }

  private record Timing(double milliseconds, NdArray result) {}

  private static final List<Work> WORKS =
      List.of(
          new Work("sum", x -> wave(x).sum(), x -> x.mapBlocks(Overhead::wave).sum()),
          new Work("var", x -> x.var(0), x -> x.var(0)),
          new Work("gram", x -> x.transpose().matmul(x), BlockArray::gram),
          new Work(
              "stencil",
              x -> slopes(Nd.pad(x, new long[][] {{1, 1}, {0, 0}}, PadMode.EDGE)).max(0),
              x -> x.mapWithHalo(1, PadMode.EDGE, Overhead::slopes).max(0)));

  private Overhead() {}

  /** The arguments name the rows of the table to time; with none, it times all. */
  public static void main(String[] args) throws Exception {
    Predicate<String> isWanted = name -> args.length == 0 || List.of(args).contains(name);
    Path file = Files.createTempFile("overhead", ".npy");
    try (SparkSession spark = SparkSession.builder().appName("Overhead").getOrCreate()) {
      NdSpark nd = NdSpark.of(spark);
      NdArray local = Generator.of(1).random(SHAPE, FLOAT32);
      Npy.save(file, local);
      BlockArray onDisk = nd.load(file.toUri().toString());
      BlockArray cached = nd.load(file.toUri().toString()).cache();
      for (Work work : WORKS.stream().filter(one -> isWanted.test(one.name())).toList()) {
        compare(
            work.name() + ", from the file",
            () -> work.local().apply(Npy.load(file)),
            () -> work.distributed().apply(onDisk));
        compare(
            work.name() + ", from memory",
            () -> work.local().apply(local),
            () -> work.distributed().apply(cached));
      }
      if (isWanted.test("tiny")) {
        NdArray tiny = Nd.ones(100);
        for (int rows : new int[] {100, 1}) {
          BlockArray blocks = nd.withBlockRows(rows).asarray(tiny);
          compare("tiny, " + blocks, tiny::sum, blocks::sum);
        }
      }
    } finally {
      Files.delete(file);
    }
  }

  private static NdArray wave(NdArray x) {
    return x.multiply(3).sin().add(x.square());
  }

  private static NdArray slopes(NdArray padded) {
    return padded.get("2:").subtract(padded.get(":-2"));
  }

  private static void compare(String name, Callable<NdArray> local, Callable<NdArray> distributed)
      throws Exception {
    Timing one = median(local);
    Timing many = median(distributed);
    if (!Nd.allclose(many.result(), one.result(), 1e-4, 0)) {
      throw new IllegalStateException(name + ": " + many.result() + " is not " + one.result());
    }
    System.out.printf(
        "%-48s one process %6.1f ms, Spark %6.1f ms%n",
        name, one.milliseconds(), many.milliseconds());
  }

  private static Timing median(Callable<NdArray> work) throws Exception {
    List<Timing> timings = new ArrayList<>();
    for (int run = 0; run < WARM_UPS + RUNS; run++) {
      long start = System.nanoTime();
      try (Scope scope = Nd.scope()) {
        NdArray result = scope.keep(work.call()).eval();
        timings.add(new Timing((System.nanoTime() - start) / 1e6, result));
      }
    }
    return timings.stream()
        .skip(WARM_UPS)
        .sorted(Comparator.comparingDouble(Timing::milliseconds))
        .toList()
        .get(RUNS / 2);
  }
}
