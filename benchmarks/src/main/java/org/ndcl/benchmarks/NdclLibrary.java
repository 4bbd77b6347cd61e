package org.ndcl.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.DeviceType;
import org.ndcl.core.Order;
import org.ndcl.io.Npy;

/** ndcl on the default device: each call in a {@link Scope}, or with "unscoped" in none. */
final class NdclLibrary implements Library {
  private final boolean isScoped;
  private String work = "";
  private NdArray[] inputs = {};
  private Supplier<NdArray> call = NdclLibrary::nothingLoaded;

  /** Takes each result, so that the compiler cannot leave out the work of making it. */
  @Nullable NdArray lastResult;

  NdclLibrary(boolean isScoped) {
    this.isScoped = isScoped;
  }

  public static void main(String[] args) throws IOException {
    Worker.serve(new NdclLibrary(!List.of(args).contains("unscoped")));
  }

  @Override
  public String version() {
    Device device = Device.defaultDevice();
    return "on %s (%s), Java %s"
        .formatted(device.id(), device.name(), System.getProperty("java.version"));
  }

  @Override
  public void load(String work, List<Path> files) throws IOException {
    // Each call looks the name up, and finds an interned one by its address.
    this.work = work.intern();
    inputs = new NdArray[files.size()];
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = Npy.load(files.get(i)).eval();
    }
    call = Capabilities.prepare(this.work, inputs);
  }

  private static NdArray nothingLoaded() {
    throw new IllegalStateException("no work is loaded");
  }

  @Override
  public void slice() {
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = inputs[i].get("..., ::2");
    }
    call = Capabilities.prepare(work, inputs);
  }

  @Override
  public Library fork() {
    NdclLibrary other = new NdclLibrary(isScoped);
    other.work = work;
    other.inputs = inputs;
    other.call = call;
    return other;
  }

  @Override
  public void run() {
    lastResult = null;
    if (isScoped) {
      try (Scope scope = Nd.scope()) {
        lastResult = call.get().eval();
      }
    } else {
      lastResult = call.get().eval();
    }
  }

  @Override
  public void settle() {
    Device device = Device.defaultDevice();
    if (device.type() == DeviceType.CPU) {
      long built;
      do {
        built = device.stats().kernelsBuilt();
        run();
        device.awaitKernels();
      } while (device.stats().kernelsBuilt() > built);
    }
  }

  @Override
  public boolean save(Path file) throws IOException {
    try (Scope scope = isScoped ? Nd.scope() : null) {
      NdArray result = call.get().eval();
      Npy.save(file, result);
      return result.isContiguous(Order.C);
    }
  }

  @Override
  public void drop() {
    if (isScoped) {
      List.of(inputs).forEach(NdArray::release);
    }
    inputs = new NdArray[0];
    call = NdclLibrary::nothingLoaded;
    lastResult = null;
  }

  @Override
  public long peakBytes() {
    return Device.defaultDevice().stats().peakBytes();
  }
}
