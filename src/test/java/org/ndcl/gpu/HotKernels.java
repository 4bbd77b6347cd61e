package org.ndcl.gpu;

import static org.ndcl.core.DType.COMPLEX128;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT32;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.ndcl.CustomKernel;
import org.ndcl.Device;
import org.ndcl.Fft;
import org.ndcl.Generator;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Ndimage;
import org.ndcl.Signal;
import org.ndcl.Sparse;
import org.ndcl.SparseArray;
import org.ndcl.Special;
import org.ndcl.core.Axes;
import org.ndcl.core.Band;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.FilterPlan;
import org.ndcl.internal.backend.LocatePlan;
import org.ndcl.internal.opencl.source.KernelSource;
import org.ndcl.support.Noise;

/**
 * Runs the work on which programs spend their time, and writes the source of each OpenCL program
 * that it builds to a folder. A file is named after the work that first needed it. The second GPU
 * must lack double precision.
 */
final class HotKernels extends Handler {
  private static final Logger KERNELS = Logger.getLogger("org.ndcl.kernels");

  private final Path folder;
  private String name = "";
  private int built;

  private HotKernels(Path folder) {
    this.folder = folder;
  }

  public static void main(String[] args) {
    HotKernels kernels = new HotKernels(Path.of(args[0]));
    KERNELS.setLevel(Level.ALL);
    KERNELS.addHandler(kernels);
    kernels.runEachFamily();
    kernels.runWidestVariants();
    for (DType dtype : List.of(FLOAT32, FLOAT64, COMPLEX64, COMPLEX128)) {
      kernels.runLinearAlgebra(dtype);
    }
  }

  private void runEachFamily() {
    NdArray x = Noise.of(FLOAT32, 512, 512);
    NdArray doubles = Noise.of(FLOAT64, 512, 512);
    NdArray flat = x.reshape(-1);
    run("add", () -> x.multiply(2).add(x.get(0)));
    run("strided", () -> x.get("::2, ::3").copy());
    run("exp", () -> x.exp().add(x.tanh()));
    run("transpose", () -> x.add(x.transpose()));
    run("transpose-float64", () -> doubles.add(doubles.transpose()));
    run("sum", x::sum);
    run("sum-columns", () -> x.sum(0));
    run("sum-float64", doubles::sum);
    run("argmax", () -> x.argmax(1));
    NdArray rows = Noise.of(FLOAT32, 512, 4096);
    Axes along = Axes.of(1).keepdims();
    run("softmax", () -> Special.softmax(rows, 1));
    run(
        "layer-norm",
        () -> rows.subtract(rows.mean(along)).divide(rows.std(along)).add(rows.get(0)));
    run("softmax-float64", () -> Special.softmax(rows.astype(FLOAT64).eval(), 1));
    run("cumulative-sum", () -> Nd.cumulativeSum(flat));
    run("cumulative-product", () -> Nd.cumulativeProd(flat));
    run("sort", () -> Nd.sort(flat));
    run("argsort-rows", () -> Nd.argsort(x));
    run("nonzero", () -> Nd.nonzero(flat.greater(0)).get(0));
    // Only a GPU with small work-groups builds this one.
    write(
        new KernelSource("index/locate")
            .define("LANES", 1)
            .define("RUN", LocatePlan.RUN)
            .text(false));
    run("normal", () -> Generator.of(0).standardNormal(Shape.of(1 << 18), FLOAT32));
    run("fft", () -> Fft.rfft(x));
    run("fft-float64", () -> Fft.rfft(doubles));
    NdArray sos = Signal.butter(4, Band.bandpass(0.1, 0.2));
    run("sosfilt", () -> Signal.sosfilt(sos, flat));
    run("gaussian", () -> Ndimage.gaussianFilter(x, 2));
    run("maximum-filter", () -> Ndimage.maximumFilter(doubles, 3));
    for (int size : new int[] {3, 9, 11}) {
      run("median-filter-" + size, () -> Ndimage.medianFilter(x.get(":64"), size));
    }
    NdArray bins = flat.abs().multiply(100).astype(INT32);
    run("take", () -> Nd.take(flat, bins));
    run("bincount", () -> Nd.bincount(bins));
    run("add-at", () -> updated(flat, sums -> sums.at(bins).add(flat)));
    String twice = "float twice(float x) { return 2 * x; }";
    run("custom", () -> CustomKernel.elementwise(twice, "twice", FLOAT32, FLOAT32).apply(x));
  }

  /** The variants that hold the most in registers. */
  private void runWidestVariants() {
    NdArray doubles = Noise.of(FLOAT64, 1 << 14);
    NdArray complex = Noise.of(COMPLEX128, 1 << 14);
    NdArray bins = Nd.zeros(1 << 14, INT32);
    run("sort-float64", () -> Nd.sort(doubles));
    run("argsort-rows-float64", () -> Nd.argsort(doubles.reshape(-1, 128)));
    run("cumulative-product-complex128", () -> Nd.cumulativeProd(complex));
    run("multiply-at-complex128", () -> updated(complex, x -> x.at(bins).multiply(complex)));
    run("median-filter-float64", () -> Ndimage.medianFilter(doubles.reshape(-1, 128), 9));
    NdArray sos = Signal.butter(FilterPlan.MAX_KERNEL_DELAYS, Band.lowpass(0.4), Device.of("jvm"));
    run("sosfilt-longest", () -> Signal.sosfilt(sos, doubles));
    NdArray singles = Nd.zeros(1 << 14, FLOAT32, Device.of("gpu:1"));
    run("sosfilt-longest-in-pairs", () -> Signal.sosfilt(sos, singles));
  }

  private static NdArray updated(NdArray x, Consumer<NdArray> update) {
    NdArray copy = x.copy();
    update.accept(copy);
    return copy;
  }

  private void runLinearAlgebra(DType dtype) {
    String type = "-" + dtype.name().toLowerCase(Locale.ROOT);
    NdArray tall = Noise.of(dtype, 2048, 32);
    NdArray wide = tall.transpose();
    run("matmul" + type, () -> tall.matmul(wide));
    SparseArray sparse = Sparse.eye(2048, dtype);
    run("sparse-vector" + type, () -> sparse.matmul(tall.get(":, 0")));
    run("sparse-columns" + type, () -> sparse.matmul(tall));
    run("matmul-narrow" + type, () -> tall.matmul(wide.get(":, :8")));
    if (dtype == FLOAT32 || dtype == COMPLEX128) {
      run("matmul-flat" + type, () -> tall.get(":8").matmul(wide));
      run("matmul-thin" + type, () -> wide.get(":3").matmul(tall.get(":, :3")));
      run("qr" + type, () -> Linalg.qr(tall).R());
    }
  }

  private void run(String work, Supplier<NdArray> result) {
    name = work;
    built = 0;
    result.get().eval().release();
  }

  /** A message is a heading, and then the source. */
  @Override
  public void publish(LogRecord entry) {
    write(entry.getMessage().substring(entry.getMessage().indexOf('\n') + 1));
  }

  private void write(String source) {
    try {
      Files.writeString(folder.resolve(name + "-" + ++built + ".cl"), source);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}
}
