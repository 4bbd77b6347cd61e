package consumer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.interop.CommonsMath;
import org.ndcl.interop.DLPack;
import org.ndcl.io.Csv;
import org.ndcl.io.Images;
import org.ndcl.io.Npy;
import org.ndcl.io.Npz;
import org.ndcl.io.Plot;
import org.ndcl.io.Safetensors;

/**
 * Converts an array on the default device and saves it to the file that the argument names, with
 * none of ndcl's optional dependencies.
 */
@NullMarked
public final class Main {
  private static final List<String> OPTIONAL_CLASSES =
      List.of(
          "org/apache/arrow/vector/ValueVector.class",
          "org/apache/arrow/memory/BufferAllocator.class",
          "com/fasterxml/jackson/core/JsonParser.class",
          "org/apache/pdfbox/pdmodel/PDDocument.class",
          "org/assertj/core/api/Assertions.class",
          "org/junit/jupiter/api/Test.class");

  private Main() {}

  public static void main(String[] args) throws IOException {
    for (String name : OPTIONAL_CLASSES) {
      if (ClassLoader.getSystemResource(name) != null) {
        throw new AssertionError("an optional dependency has reached the class path: " + name);
      }
    }
    // Forces a kernel where there is a driver, which shows that the jar holds the kernel sources.
    System.setProperty("ndcl.jvmThreshold", "0");
    NdArray x = Nd.asarray(new int[][] {{1, 2, 3}, {4, 5, 6}});
    NdArray y = x.transpose().astype(DType.FLOAT64, Order.C);
    check("astype", y);
    check("DLPack", DLPack.from(DLPack.export(y)));
    check("CommonsMath", CommonsMath.from(CommonsMath.toRealMatrix(y)));
    checkFiles(y);
    Npy.save(Path.of(args[0]), y);
    check("Npy", Npy.load(Path.of(args[0])));
    System.out.println("transposed on " + y.device().id() + " and saved to " + args[0]);
  }

  private static void checkFiles(NdArray y) throws IOException {
    Path file = Files.createTempFile("ndcl-consumer", ".png");
    try {
      Npz.save(file, Map.of("y", y));
      check("Npz", Npz.load(file).get("y"));
      Safetensors.save(file, Map.of("y", y));
      check("Safetensors", Safetensors.load(file).get("y"));
      Csv.save(file, y);
      check("Csv", Csv.load(file));
      Images.save(file, y.astype(DType.UINT8));
      check("Images", Images.load(file));
      Plot.heatmap(y).size(300, 200).save(file);
      if (Images.load(file).shape(1) != 300) {
        throw new AssertionError("Plot gave a picture of " + Images.load(file).shape());
      }
    } finally {
      Files.delete(file);
    }
  }

  private static void check(String source, @Nullable NdArray transposed) {
    if (transposed == null
        || !Arrays.equals(transposed.toDoubleArray(), new double[] {1, 4, 2, 5, 3, 6})) {
      throw new AssertionError(source + " gave " + transposed);
    }
  }
}
