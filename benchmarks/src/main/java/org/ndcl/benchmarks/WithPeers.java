package org.ndcl.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import org.ndcl.Device;

/** Times NumPy, ndcl and a Java peer one after another, and prints a table of ratios. */
public final class WithPeers {
  private static final String COLUMNS = "%-15s%18s%18s%22s%9s%11s%8s  %s";

  /** The Java peer is ND4J, which has no FFT, or for a decomposition Commons Math. */
  private record Result(Row row, Timing numpy, Timing ndcl, Optional<Timing> peer) {
    double overNumpy() {
      return ndcl.timesAsFastAs(numpy);
    }

    double overPeer() {
      return peer.map(ndcl::timesAsFastAs).orElse(Double.NaN);
    }
  }

  private WithPeers() {}

  /** Takes a folder for the data, a Python interpreter, NumPy's script, and then the rows. */
  public static void main(String[] args) throws Exception {
    DataFolder data = new DataFolder(Path.of(args[0]));
    NumpyTimer numpy = new NumpyTimer(args[1], args[2]);
    List<Row> rows = Row.fromCommandLine(List.of(args).subList(3, args.length));
    Device device = Device.defaultDevice();
    System.out.println("ndcl runs on " + device.id() + ", " + device.name());

    List<Result> results = new ArrayList<>();
    for (Row row : rows) {
      System.out.printf("[%d/%d] %s%n", results.size() + 1, rows.size(), row.label());
      data.writeInputs(row);
      results.add(
          new Result(
              row,
              show("NumPy", () -> numpy.time(row, data)),
              show("ndcl", () -> JmhTimer.time("NdclBenchmark", row, data)),
              timePeer(row, data)));
    }
    printTable("ND4J", results.stream().filter(each -> !each.row().isDecomposition()).toList());
    printTable("Commons", results.stream().filter(each -> each.row().isDecomposition()).toList());
    System.out.println();
    System.out.println(Timing.LEGEND + " Every result agrees with NumPy's.");
    System.out.println("Part of the peers' time is page faults on fresh results; ndcl has a pool.");
  }

  private static Optional<Timing> timePeer(Row row, DataFolder data) throws Exception {
    if (row.isDecomposition()) {
      return Optional.of(show("Commons", () -> CommonsMathTimer.time(row, data)));
    }
    return row == Row.FFT
        ? Optional.empty()
        : Optional.of(show("ND4J", () -> JmhTimer.time("Nd4jBenchmark", row, data)));
  }

  private static Timing show(String library, Callable<Timing> timer) throws Exception {
    System.out.printf("  %-8s", library);
    Timing timing = timer.call();
    System.out.printf("%18s ms%n", timing);
    return timing;
  }

  private static void printTable(String peer, List<Result> results) {
    if (results.isEmpty()) {
      return;
    }
    System.out.println();
    printLine("row", "ndcl", "NumPy", peer, "x NumPy", "x " + peer, "target", "");
    for (Result result : results) {
      double target = result.row().target();
      String verdict = result.overNumpy() >= target ? "met" : "MISSED";
      printLine(
          result.row().label(),
          result.ndcl(),
          result.numpy(),
          result.peer().map(Timing::toString).orElse(""),
          ratio(result.overNumpy()),
          ratio(result.overPeer()),
          target == Row.NO_TARGET ? "" : ratio(target),
          target == Row.NO_TARGET ? "" : verdict);
    }
    String overNumpy = ratio(geometricMean(results, Result::overNumpy));
    String overPeer = ratio(geometricMean(results, Result::overPeer));
    printLine("geometric mean", "", "", "", overNumpy, overPeer, "", "");
  }

  private static void printLine(Object... cells) {
    System.out.println(COLUMNS.formatted(cells).stripTrailing());
  }

  private static String ratio(double value) {
    return Double.isNaN(value) ? "" : String.format(Locale.ROOT, "%.2f", value);
  }

  private static double geometricMean(List<Result> results, ToDoubleFunction<Result> ratio) {
    DoubleStream known = results.stream().mapToDouble(ratio).filter(Double::isFinite);
    return Math.exp(known.map(Math::log).average().orElse(Double.NaN));
  }
}
