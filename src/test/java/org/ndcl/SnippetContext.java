package org.ndcl;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.junit.jupiter.api.BeforeAll;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.interop.CommonsMath;
import org.ndcl.io.Images;
import org.ndcl.io.Npy;

/** The variables and files that the manual's snippets take for granted. */
public abstract class SnippetContext {
  protected final NdArray x = Nd.arange(16.0).reshape(4, 4).eval();
  protected final NdArray a = x.matmul(x.transpose()).add(Nd.eye(4));
  protected final NdArray b = Nd.ones(4);
  protected final NdArray weights = a;
  protected final NdArray bias = b;
  protected final RealMatrix matrix = CommonsMath.toRealMatrix(a);
  protected final RealVector vector = CommonsMath.toRealVector(b);

  @BeforeAll
  static void writeFiles() throws IOException {
    Npy.save(Path.of("samples.npy"), Nd.ones(2, 3));
    Files.writeString(Path.of("readings.csv"), "1.5,2.5\n");
    Files.writeString(Path.of("shares.csv"), "Date,Open,Close\n2003-09-19,29.76,n/a\n");
    Files.writeString(
        Path.of("sales.csv"), "date,city,price\n2024-01-05,Rome,1.5\n2024-01-06,Oslo,2\n");
    Images.save(Path.of("photo.jpg"), Nd.zeros(Shape.of(8, 8, 3), DType.UINT8));
  }
}
