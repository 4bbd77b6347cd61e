package org.ndcl.grad.tables;

import java.util.List;
import org.ndcl.CustomKernel;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.grad.GradientTable;

/** Making, converting, viewing, reading and sharing arrays. */
final class ArrayTable extends GradientTable {
  @Override
  protected void list() {
    making();
    views();
    readingAndSharing();
  }

  private void making() {
    takesNoArray("frombuffer fromDlpack arange linspace eye empty zeros ones full indices");
    takesNoArray("identity tri logspace geomspace hanning hamming blackman kaiser");
    differentiable("vander", x -> List.of(Nd.vander(x), Nd.vander(x.subtract(x.get(1)), 3)), 4);
    takesNoArray("scope isdtype broadcastShapes setNumpyCompat isNumpyCompat");
    takesNoArray("Device.* Device.Use.* Mapping.* NumpyCompat.* SvmArray.* Scope.close");
    differentiable(
        "asarray",
        x ->
            List.of(
                Nd.asarray(List.of(x.get(2), new double[4], x.get(0))), Nd.asarray(x, Order.F)));
    differentiable(
        "astype",
        x -> List.of(x.astype(DType.COMPLEX128).exp(), complex(x).square().astype(DType.FLOAT64)),
        8);
    differentiable(
        "copy toDevice", x -> x.transpose().copy(Order.C).toDevice("jvm").toDevice(x.device()));
    constant(
        "zerosLike onesLike fullLike like",
        x -> List.of(Nd.zerosLike(x), Nd.onesLike(x), Nd.fullLike(x, 2), Nd.ones(2, Nd.like(x))));
    constant("emptyLike", x -> Nd.emptyLike(x).fill(1));
    constant(
        "resultType canCast finfo iinfo",
        x ->
            List.of(
                Nd.resultType(x),
                Nd.canCast(x, DType.INT8),
                Nd.finfo(x).eps(),
                Nd.iinfo(x.astype(DType.INT8)).bits()));
  }

  private void views() {
    differentiable(
        "reshape ravel",
        x -> List.of(x.reshape(2, 6).sin(), x.transpose().reshape(6, 2), x.ravel(Order.F)));
    differentiable("squeeze expandDims", x -> x.expandDims(1).exp().squeeze());
    differentiable(
        "flatten atleast1d atleast2d",
        x -> List.of(x.flatten(Order.F), x.get(0).atleast2d(), x.sum().atleast1d()));
    differentiable("rot90 swapaxes", x -> List.of(x.rot90(), x.sin().swapaxes(0, 1)));
    differentiable(
        "view",
        x -> {
          NdArray pairs = x.get(":4").view(complex(x.get(":4")).dtype());
          return List.of(pairs.square().view(x.dtype()), pairs.multiplyInPlace(pairs.flip()), x);
        },
        5);
    differentiable(
        "view",
        x -> {
          NdArray odd = Nd.zeros(5);
          odd.get(":4").view(DType.COMPLEX128).assign(complex(x));
          odd.at(4).set(x.get(0));
          return odd.square();
        },
        4);
    refused("view", x -> x.view(DType.INT32));
    differentiable("flip", x -> List.of(x.flip(), x.flip(1).multiply(x)));
    differentiable(
        "broadcastTo broadcastArrays",
        x ->
            List.of(
                x.get(0).broadcastTo(Shape.of(2, 3, 4)),
                Nd.broadcastArrays(x.get(1), x.get(":, :1"))));
    differentiable(
        "transpose permuteDims matrixTranspose moveaxis Linalg.matrixTranspose",
        x ->
            List.of(
                x.transpose().sin(),
                x.permuteDims(1, 0, 2),
                Linalg.matrixTranspose(x),
                x.moveaxis(0, 2)),
        2,
        3,
        2);
    differentiable("diagonal Linalg.diagonal", x -> List.of(x.diagonal(1), Linalg.diagonal(x, -1)));
    differentiable(
        "slidingWindowView",
        x ->
            List.of(
                x.slidingWindowView(Shape.of(2, 3)).sin(),
                x.ravel().slidingWindowView(9).get("::2")));
  }

  private void readingAndSharing() {
    constant(
        "shape ndim size dtype device strides",
        x -> List.of(x.shape(), x.ndim(), x.size(), x.dtype(), x.device(), x.strides()));
    constant(
        "isReadOnly isContiguous usmType explain describe",
        x ->
            List.of(
                x.isReadOnly(), x.isContiguous(Order.C), x.usmType(), x.explain(), x.describe()));
    constant(
        "getDouble getLong getBoolean getComplex",
        x ->
            Nd.asarray(
                List.of(
                    x.getDouble(0, 0), x.getLong(0, 1), x.getBoolean(0, 2), x.getComplex(1, 1))));
    constant(
        "to toDoubleArray toFloatArray",
        x ->
            List.of(
                Nd.asarray(x.to(double[][].class)),
                Nd.asarray(x.flip().toDoubleArray()),
                x.toFloatArray(),
                x.toString()));
    constant(
        "toLongArray toIntArray toShortArray",
        x -> List.of(x.toLongArray(), x.toIntArray(), x.toShortArray()));
    constant(
        "toCharArray toByteArray toBooleanArray",
        x -> List.of(x.toCharArray(), x.toByteArray(), x.toBooleanArray()));
    constant("arrayEqual allclose", x -> List.of(Nd.arrayEqual(x, x, true), Nd.allclose(x, x)));
    differentiable("eval release Scope.keep Scope.releaseAllBut", ArrayTable::releasing);
    refused("map", x -> Nd.asarray(x, UsmType.SHARED).map());
    refused("asSvmArray", NdArray::asSvmArray);
    takesNoArray("CustomKernel.of CustomKernel.elementwise CustomKernel.withLocalSize");
    refused(
        "CustomKernel.launch",
        x -> {
          CustomKernel.of("kernel void f(global double *x) {}", "f").launch(Shape.of(1), x);
          return x;
        });
    refused(
        "CustomKernel.Elementwise.apply",
        CustomKernel.elementwise(
                "double f(double x) { return x; }", "f", DType.FLOAT64, DType.FLOAT64)
            ::apply);
  }

  private static NdArray releasing(NdArray x) {
    try (Scope scope = Nd.scope()) {
      NdArray y = x.sin().eval();
      NdArray z = y.multiply(x.cos());
      Nd.eval(y, z);
      y.release();
      scope.releaseAllBut(z);
      return scope.keep(z.square());
    }
  }
}
