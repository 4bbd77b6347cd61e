import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.NullMarked;
import org.ndcl.Device;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceException;
import org.ndcl.core.DeviceStats;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.io.Npy;
import org.ndcl.io.Plot;

/**
 * Loads an array onto the best device, summarises, converts and transposes it there, copies the
 * result to a second device and back, checks it against plain Java, and draws it. Run it with
 * {@code scripts/demo}.
 */
@NullMarked
public final class Demo {
  private static final int OWN_ARRAY_SIDE = 4096;
  private static final int WARM_RUNS = 9;

  private Demo() {}

  public static void main(String[] args) {
    try {
      run(Arrays.stream(args).map(Path::of).findFirst());
    } catch (NoSuchFileException e) {
      fail(e.getFile() + ": no such file");
    } catch (IOException
        | IllegalArgumentException
        | UnsupportedOperationException
        | DeviceException e) {
      fail(String.valueOf(e.getMessage()));
    } catch (OutOfMemoryError e) {
      fail("the array is too large to check on the Java heap");
    }
  }

  private static void run(Optional<Path> file) throws IOException {
    Device best = Device.defaultDevice();
    listDevices(best);

    // The check reads its own copy, which has never been through a driver.
    Device jvm = Device.of("jvm");
    NdArray original = file.isPresent() ? Npy.load(file.get(), jvm) : ripples(jvm);
    long start = System.nanoTime();
    NdArray x = (file.isPresent() ? Npy.load(file.get(), best) : original.copy(best)).eval();
    double loadMillis = millisSince(start);
    System.out.printf(
        "%n%s: %s %s%n", file.map(Path::toString).orElse("Noisy ripples"), x.dtype(), x.shape());
    report("load onto " + best.id(), loadMillis, bytes(x));
    System.out.println("  " + statistics(x));

    NdArray result = roundTrip(convertAndTranspose(x));
    verify(original, result);
    System.out.printf(
        Locale.ROOT, "%nVerified: all %,d elements match plain Java exactly.%n", result.size());
    if (result.size() > 0) {
      Path picture = Path.of(System.getProperty("demo.picture", "demo.png"));
      draw(picture, result);
      System.out.println("A picture of the result: " + picture);
    }
  }

  /** Draws the first matrix of an array that is not empty. */
  static void draw(Path picture, NdArray x) throws IOException {
    try (Scope scope = Nd.scope()) {
      NdArray matrix = x;
      while (matrix.ndim() != 2) {
        matrix = matrix.ndim() > 2 ? matrix.get(0) : matrix.expandDims(0);
      }
      Plot.heatmap(isComplex(x.dtype()) ? matrix.abs() : matrix)
          .labels("column", "row")
          .save(picture);
    }
  }

  private static void listDevices(Device best) {
    System.out.println("Devices (* is the default):");
    for (Device device : Device.all()) {
      String mark = device.equals(best) ? "*" : " ";
      System.out.printf("%s %-14s %s, SVM %s%n", mark, device.id(), device.name(), device.svm());
    }
  }

  /** The waves from two stones in a pond. Noise lets the check notice any misplaced element. */
  private static NdArray ripples(Device device) {
    NdArray x = Nd.linspace(0, 100, OWN_ARRAY_SIDE, device);
    NdArray y = x.get(":, None");
    NdArray first = x.subtract(30).hypot(y.subtract(40)).sin();
    NdArray second = x.subtract(55).hypot(y.subtract(70)).sin();
    NdArray noise = Generator.of(1).random(first.shape(), device);
    return first.add(second).add(noise.multiply(0.1)).eval();
  }

  /** Summarises the elements that are not NaN. Complex numbers have no order; magnitudes do. */
  static String statistics(NdArray x) {
    if (x.size() == 0) {
      return "no elements, so no statistics";
    }
    try (Scope scope = Nd.scope()) {
      long nans = Nd.countNonzero(x.isnan()).getLong();
      if (nans == x.size()) {
        return "every element is NaN";
      }
      boolean complex = isComplex(x.dtype());
      // The magnitude of infinity + NaN i is infinite, but the element counts as NaN.
      NdArray real = complex ? Nd.where(x.isnan(), Double.NaN, x.abs()) : x;
      // In their own types, the squares of halves and singles overflow early.
      NdArray wide =
          real.astype(x.device().supports(DType.FLOAT64) ? DType.FLOAT64 : DType.FLOAT32);
      return String.format(
          Locale.ROOT,
          "%smin %s, max %s, mean %.6g, standard deviation %.6g, NaN count %,d",
          complex ? "magnitudes: " : "",
          Nd.nanmin(real),
          Nd.nanmax(real),
          Nd.nanmean(wide).getDouble(),
          Nd.nanstd(wide).getDouble(),
          nans);
    }
  }

  private static NdArray convertAndTranspose(NdArray x) {
    DType target = targetType(x.dtype());
    Supplier<NdArray> work = () -> x.transpose().astype(target, Order.C).eval();
    DeviceStats before = x.device().stats();

    long start = System.nanoTime();
    NdArray result = work.get();
    double firstMillis = millisSince(start);
    long built = x.device().stats().kernelsBuilt() - before.kernelsBuilt();
    long launched = x.device().stats().kernelsLaunched() - before.kernelsLaunched();

    // Java loops count as launches too, so only a build shows that OpenCL did the work.
    String how = built > 0 ? "; OpenCL kernels built: " + built + ", launched: " + launched : "";
    System.out.printf("%nConvert and transpose to %s %s%s%n", target, result.shape(), how);
    report(built > 0 ? "first run, with the kernel's build" : "first run", firstMillis, 0);
    report("warm, median of " + WARM_RUNS, medianMillis(work), bytes(x) + bytes(result));
    return result;
  }

  private static DType targetType(DType source) {
    return switch (source) {
      case COMPLEX128 -> DType.COMPLEX64;
      case COMPLEX64 -> DType.COMPLEX128;
      case FLOAT32, INT32, UINT32, INT64, UINT64 -> DType.FLOAT64;
      default -> DType.FLOAT32;
    };
  }

  private static NdArray roundTrip(NdArray x) {
    Optional<Device> second =
        Device.all().stream()
            .filter(device -> !device.equals(x.device()) && device.supports(x.dtype()))
            .findFirst();
    if (second.isEmpty()) {
      System.out.printf("%nThere is no second device to copy to.%n");
      return x;
    }
    System.out.printf("%nCopy to a second device and back%n");
    return copy(copy(x, second.get()), x.device());
  }

  private static NdArray copy(NdArray x, Device target) {
    long start = System.nanoTime();
    NdArray copy = x.toDevice(target).eval();
    report(x.device().id() + " to " + target.id(), millisSince(start), bytes(x));
    return copy;
  }

  private static void verify(NdArray original, NdArray result) {
    long[] dimensions = original.shape().toArray();
    long[] reversed = new long[dimensions.length];
    Arrays.setAll(reversed, axis -> dimensions[dimensions.length - 1 - axis]);
    DType target = targetType(original.dtype());
    if (!result.shape().equals(Shape.of(reversed)) || result.dtype() != target) {
      fail("the result is " + result.dtype() + " " + result.shape() + ", which is wrong");
    }

    double[] source = components(original);
    double[] actual = components(result);
    int perElement = isComplex(target) ? 2 : 1;
    boolean single = target == DType.FLOAT32 || target == DType.COMPLEX64;
    for (int i = 0; i < source.length; i++) {
      double expected = single ? (float) source[i] : source[i];
      int position = transposedPosition(i / perElement, dimensions);
      double found = actual[position * perElement + i % perElement];
      if (Double.compare(found, expected) != 0) {
        fail("element " + position + " of the result is " + found + ", not " + expected);
      }
    }
  }

  /** Returns the elements in C order; a complex one takes two places. */
  private static double[] components(NdArray x) {
    if (isComplex(x.dtype())) {
      return Arrays.stream(x.ravel().to(Complex[].class))
          .flatMapToDouble(z -> Arrays.stream(new double[] {z.real(), z.imag()}))
          .toArray();
    }
    return x.toDoubleArray();
  }

  /** Returns where the element at a C-order position lies once the axes are reversed. */
  private static int transposedPosition(int position, long[] dimensions) {
    int rest = position;
    int transposed = 0;
    for (int axis = dimensions.length - 1; axis >= 0; axis--) {
      int length = (int) dimensions[axis];
      transposed = transposed * length + rest % length;
      rest /= length;
    }
    return transposed;
  }

  private static boolean isComplex(DType dtype) {
    return dtype == DType.COMPLEX64 || dtype == DType.COMPLEX128;
  }

  private static long bytes(NdArray x) {
    return x.size() * x.dtype().itemSize();
  }

  private static double medianMillis(Supplier<NdArray> work) {
    double[] millis = new double[WARM_RUNS];
    for (int run = 0; run < WARM_RUNS; run++) {
      long start = System.nanoTime();
      try (Scope scope = Nd.scope()) {
        work.get();
      }
      millis[run] = millisSince(start);
    }
    Arrays.sort(millis);
    return millis[WARM_RUNS / 2];
  }

  private static double millisSince(long start) {
    return (System.nanoTime() - start) / 1e6;
  }

  /** Below a megabyte the time is all overhead, and a rate would say nothing. */
  private static void report(String what, double millis, long bytes) {
    String rate = bytes < 1e6 ? "" : String.format(Locale.ROOT, "%7.1f GB/s", bytes / millis / 1e6);
    System.out.printf(Locale.ROOT, "  %-36s%10.2f ms%s%n", what, millis, rate);
  }

  private static void fail(String message) {
    System.err.println("demo: " + message);
    System.exit(1);
  }
}
