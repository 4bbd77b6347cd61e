package org.ndcl.benchmarks;

import java.io.IOException;
import java.util.Arrays;
import org.apache.commons.math3.linear.CholeskyDecomposition;
import org.apache.commons.math3.linear.EigenDecomposition;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.apache.commons.math3.linear.SingularValueDecomposition;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.interop.CommonsMath;

/** Times a decomposition in Commons Math, in a few calls, since one can take many seconds. */
final class CommonsMathTimer {
  private static final int CALLS = 3;

  private CommonsMathTimer() {}

  static Timing time(Row row, DataFolder data) throws IOException {
    double[] millis = new double[CALLS];
    try (Scope scope = Nd.scope();
        Device.Use host = Device.of("jvm").use()) {
      NdArray[] inputs = data.loadInputs(row, Device.defaultDevice());
      RealMatrix a = CommonsMath.toRealMatrix(inputs[0]);
      RealVector b = CommonsMath.toRealVector(inputs[inputs.length - 1].ravel());
      for (int call = 0; call < CALLS; call++) {
        long start = System.nanoTime();
        Object result = compute(row, a, b);
        millis[call] = (System.nanoTime() - start) / 1e6;
        NdArray array = Nd.asarray(result);
        data.check(row, row == Row.EIGH ? array.flip().copy() : array);
      }
    }
    Arrays.sort(millis);
    return new Timing(millis[0], millis[1], millis[2]);
  }

  private static Object compute(Row row, RealMatrix a, RealVector b) {
    return switch (row) {
      case SOLVE -> new LUDecomposition(a).getSolver().solve(b).toArray();
      case CHOLESKY -> new CholeskyDecomposition(a).getL().getData();
      case SVD -> new SingularValueDecomposition(a).getSingularValues();
      case EIGH -> new EigenDecomposition(a).getRealEigenvalues();
      default -> throw new IllegalArgumentException(row.label() + " is no decomposition");
    };
  }
}
