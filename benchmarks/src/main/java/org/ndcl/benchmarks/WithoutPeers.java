package org.ndcl.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.io.Npy;
import org.openjdk.jmh.runner.RunnerException;

/** Times ndcl alone, for the bundle. With no NumPy at hand, {@code jvm} gives the reference. */
public final class WithoutPeers {
  private WithoutPeers() {}

  /** Takes a folder for the data, and then the rows. */
  public static void main(String[] args) throws IOException, RunnerException {
    DataFolder data = new DataFolder(Path.of(args[0]));
    List<Row> rows = Row.fromCommandLine(List.of(args).subList(1, args.length));
    Device device = Device.defaultDevice();
    System.out.println("ndcl runs on " + device.id() + ", " + device.name());

    for (Row row : rows) {
      System.out.printf("%-15s", row.label());
      data.writeInputs(row);
      try (Scope scope = Nd.scope();
          Device.Use reference = Device.of("jvm").use()) {
        NdArray[] inputs = data.loadInputs(row, Device.defaultDevice());
        Npy.save(data.expectedFile(row), NdclBenchmark.compute(row, inputs));
      }
      System.out.printf("%18s%n", JmhTimer.time("NdclBenchmark", row, data));
    }
    System.out.println(Timing.LEGEND + " Every result agrees with the jvm device's.");
  }
}
