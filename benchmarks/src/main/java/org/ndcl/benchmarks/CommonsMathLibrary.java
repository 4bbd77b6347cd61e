package org.ndcl.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.CholeskyDecomposition;
import org.apache.commons.math3.linear.EigenDecomposition;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.apache.commons.math3.linear.SingularValueDecomposition;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.interop.CommonsMath;
import org.ndcl.io.Npy;

/** The decompositions in Commons Math. ndcl only reads and writes its files. */
final class CommonsMathLibrary implements Library {
  private String work = "";
  private RealMatrix a = new Array2DRowRealMatrix();
  private RealVector b = new ArrayRealVector();

  /** A field, so that the compiler cannot leave the work out. */
  private Object result = new double[0];

  public static void main(String[] args) throws IOException {
    Worker.serve(new CommonsMathLibrary());
  }

  @Override
  public String version() {
    return RealMatrix.class.getPackage().getImplementationVersion();
  }

  @Override
  public void load(String work, List<Path> files) throws IOException {
    this.work = work;
    a = CommonsMath.toRealMatrix(Npy.load(files.get(0)));
    if (files.size() > 1) {
      b = CommonsMath.toRealVector(Npy.load(files.get(1)));
    }
  }

  @Override
  public void run() {
    result =
        switch (work) {
          case "solve" -> new LUDecomposition(a).getSolver().solve(b).toArray();
          case "cholesky" -> new CholeskyDecomposition(a).getL().getData();
          case "svd" -> new SingularValueDecomposition(a).getSingularValues();
          case "eigh" -> new EigenDecomposition(a).getRealEigenvalues();
          default -> throw new IllegalArgumentException(work + " is no decomposition");
        };
  }

  @Override
  public boolean save(Path file) throws IOException {
    run();
    NdArray array = Nd.asarray(result);
    // Commons Math gives eigenvalues in descending order.
    Npy.save(file, work.equals("eigh") ? array.flip() : array);
    return true;
  }

  @Override
  public void drop() {
    a = new Array2DRowRealMatrix();
    b = new ArrayRealVector();
  }
}
