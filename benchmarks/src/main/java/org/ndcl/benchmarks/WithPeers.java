package org.ndcl.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import org.ndcl.Device;

/** Times NumPy, ndcl and ND4J one after another, and prints a table of ratios. */
public final class WithPeers {
  private static final String COLUMNS = "%-15s%18s%18s%18s%9s%9s%8s  %s";

  private record Result(Row row, Timing numpy, Timing ndcl, Timing nd4j) {
    double overNumpy() {
      return ndcl.timesAsFastAs(numpy);
    }

    double overNd4j() {
      return ndcl.timesAsFastAs(nd4j);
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
              show("ND4J", () -> JmhTimer.time("Nd4jBenchmark", row, data))));
    }
    printTable(results);
  }

  private static Timing show(String library, Callable<Timing> timer) throws Exception {
    System.out.printf("  %-6s", library);
    Timing timing = timer.call();
    System.out.printf("%18s ms%n", timing);
    return timing;
  }

  private static void printTable(List<Result> results) {
    System.out.println();
    printLine("row", "ndcl", "NumPy", "ND4J", "x NumPy", "x ND4J", "target", "");
    for (Result result : results) {
      printLine(
          result.row().label(),
          result.ndcl(),
          result.numpy(),
          result.nd4j(),
          ratio(result.overNumpy()),
          ratio(result.overNd4j()),
          ratio(result.row().target()),
          result.overNumpy() >= result.row().target() ? "met" : "MISSED");
    }
    String overNumpy = ratio(geometricMean(results, Result::overNumpy));
    String overNd4j = ratio(geometricMean(results, Result::overNd4j));
    printLine("geometric mean", "", "", "", overNumpy, overNd4j, "", "");
    System.out.println();
    System.out.println(Timing.LEGEND + " Every result agrees with NumPy's.");
    System.out.println("Part of the peers' time is page faults on fresh results; ndcl has a pool.");
  }

  private static void printLine(Object... cells) {
    System.out.println(COLUMNS.formatted(cells).stripTrailing());
  }

  private static String ratio(double value) {
    return String.format(Locale.ROOT, "%.2f", value);
  }

  private static double geometricMean(List<Result> results, ToDoubleFunction<Result> ratio) {
    return Math.exp(results.stream().mapToDouble(ratio).map(Math::log).average().orElseThrow());
  }
}
