package consumer;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.NullMarked;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.io.Npy;

/** Converts an array on the default device and saves it to the file that the argument names. */
@NullMarked
public final class Main {
  private Main() {}

  public static void main(String[] args) throws IOException {
    // Forces a kernel where there is a driver, which shows that the jar holds the kernel sources.
    System.setProperty("ndcl.jvmThreshold", "0");
    NdArray x = Nd.asarray(new int[][] {{1, 2, 3}, {4, 5, 6}});
    NdArray y = x.transpose().astype(DType.FLOAT64, Order.C);
    if (!Arrays.equals(y.toDoubleArray(), new double[] {1, 4, 2, 5, 3, 6})) {
      throw new AssertionError("the transpose of " + x + " is not " + y);
    }
    Npy.save(Path.of(args[0]), y);
    System.out.println("transposed on " + y.device().id() + " and saved to " + args[0]);
  }
}
