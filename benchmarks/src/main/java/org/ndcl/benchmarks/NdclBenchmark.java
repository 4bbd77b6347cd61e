package org.ndcl.benchmarks;

import static org.ndcl.core.DType.FLOAT32;

import java.io.IOException;
import java.nio.file.Path;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Order;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The rows in ndcl, on the default device. */
@State(org.openjdk.jmh.annotations.Scope.Benchmark)
public class NdclBenchmark {
  @Param public Row row = Row.CAST;

  @Param("")
  public String folder = "";

  private NdArray[] inputs = {};

  static NdArray compute(Row row, NdArray... in) {
    return switch (row) {
      case CAST -> in[0].astype(FLOAT32);
      case TRANSPOSE -> in[0].transpose().copy(Order.C);
      case IMAGES -> in[0].permuteDims(0, 3, 1, 2).astype(FLOAT32, Order.C);
      case STRIDED -> in[0].get("::2, ::2").copy();
    };
  }

  @Setup
  public void loadAndCheck() throws IOException {
    DataFolder data = new DataFolder(Path.of(folder));
    inputs = data.loadInputs(row, Device.defaultDevice());
    try (Scope scope = Nd.scope()) {
      data.check(row, compute(row, inputs));
    }
  }

  @Benchmark
  public void run() {
    try (Scope scope = Nd.scope()) {
      compute(row, inputs).eval();
    }
  }
}
