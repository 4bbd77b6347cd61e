package org.ndcl.internal.ops.linalg;

import static org.ndcl.internal.ops.linalg.MatrixProducts.matmul;
import static org.ndcl.internal.ops.linalg.MatrixProducts.subtractProduct;
import static org.ndcl.internal.ops.linalg.Panels.adjoint;
import static org.ndcl.internal.ops.linalg.Panels.block;

import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.spectral.Matrix;
import org.ndcl.internal.spectral.Products;
import org.ndcl.internal.spectral.Reflectors;
import org.ndcl.internal.spectral.Rows;

/**
 * Runs the large products of a decomposition on a device, in double precision. The host's matrices
 * are stored by columns, so the device gets their transposes, and multiplies in reverse order.
 */
final class DeviceProducts implements Products {
  // A product with a shorter side or fewer multiplications does not repay its transfers.
  private static final int MIN_SIDE = 32;
  private static final long MIN_TERMS = 1 << 20;

  // The reflectors in one compact WY form. A wider strip makes faster products, but more work in
  // its triangle.
  private static final int MIN_STRIP = 64;
  private static final int MAX_STRIP = 128;
  private static final int MIN_COLUMNS_FOR_MAX_STRIP = 1024;

  private final Backend device;

  /** The JVM stands in for a device without double precision. */
  DeviceProducts(Backend device) {
    this.device = Devices.orJvm(device, DType.FLOAT64);
  }

  @Override
  public void multiply(Rows a, Rows b, Rows c) {
    if (isSmall(a.count(), b.count(), c.matrix().columns())) {
      HOST.multiply(a, b, c);
      return;
    }
    try (Temporaries temporaries = new Temporaries()) {
      Tensor transpose = matmul(transpose(b, temporaries), transpose(a, temporaries));
      MatrixTransfer.download(temporaries.own(transpose), List.of(c), Order.F);
    }
  }

  @Override
  public void reflect(Reflectors q, boolean isAdjoint, Matrix a) {
    int count = q.count();
    if (isSmall(a.rows(), count, a.columns())) {
      HOST.reflect(q, isAdjoint, a);
      return;
    }
    int strip = Math.min(count, a.columns() < MIN_COLUMNS_FOR_MAX_STRIP ? MIN_STRIP : MAX_STRIP);
    Rows vectors = q.vectors();
    Rows changed = new Rows(a, vectors.from(), vectors.to());
    try (Temporaries temporaries = new Temporaries()) {
      Tensor v = transpose(vectors, temporaries);
      Tensor triangles =
          transpose(Rows.of(q.triangles(dots(v, strip, a.isComplex()))), temporaries);
      Tensor c = transpose(changed, temporaries);
      int last = (count - 1) / strip * strip;
      for (int done = 0; done <= last; done += strip) {
        int start = isAdjoint ? done : last - done;
        int end = Math.min(start + strip, count);
        try (Tensor columns = block(c, 0, a.columns(), start, changed.count());
            Tensor own = block(v, start, end, start, changed.count());
            Tensor t = block(triangles, start, end, 0, end - start);
            Tensor factor = isAdjoint ? adjoint(t) : Temporaries.keep(t);
            Tensor adjoint = adjoint(own);
            Tensor dots = matmul(columns, adjoint);
            Tensor weights = matmul(dots, factor)) {
          subtractProduct(columns, weights, own);
        }
      }
      MatrixTransfer.download(c, List.of(changed), Order.F);
    }
  }

  private static boolean isSmall(int rows, int depth, int columns) {
    return Math.min(rows, Math.min(depth, columns)) < MIN_SIDE
        || (double) rows * depth * columns < MIN_TERMS;
  }

  /** {@code -V* V} for each strip of columns, side by side, from the transpose of V. */
  private static Matrix dots(Tensor v, int strip, boolean isComplex) {
    int count = (int) v.shape().get(1);
    try (Temporaries temporaries = new Temporaries()) {
      Tensor dots = temporaries.filled(v, Shape.of(1, count, strip), new Scalar(v.dtype(), 0, 0));
      for (int start = 0; start < count; start += strip) {
        int end = Math.min(start + strip, count);
        try (Tensor own = block(v, start, end, start, v.shape().get(2));
            Tensor adjoint = adjoint(own);
            Tensor square = block(dots, start, end, 0, end - start)) {
          subtractProduct(square, own, adjoint);
        }
      }
      Matrix matrix = new Matrix(strip, count, isComplex);
      MatrixTransfer.download(dots, List.of(Rows.of(matrix)), Order.F);
      return matrix;
    }
  }

  /** A stack of one matrix on the device. */
  private Tensor transpose(Rows rows, Temporaries temporaries) {
    DType dtype = rows.matrix().isComplex() ? DType.COMPLEX128 : DType.FLOAT64;
    Layout layout = Layout.contiguous(Shape.of(1, rows.matrix().columns(), rows.count()), Order.C);
    Tensor transpose = temporaries.own(Tensor.allocate(device, dtype, layout, UsmType.DEVICE));
    MatrixTransfer.upload(transpose, List.of(rows), Order.F);
    return transpose;
  }
}
