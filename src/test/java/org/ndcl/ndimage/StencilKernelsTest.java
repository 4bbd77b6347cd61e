package org.ndcl.ndimage;

import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT64;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Device;
import org.ndcl.NdArray;
import org.ndcl.Ndimage;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.PadMode;
import org.ndcl.core.Shape;
import org.ndcl.support.Noise;
import org.ndcl.support.SameBits;

/** The stencil's kernels give the bits of its Java loops, which {@link FiltersTest} checks. */
@Tag("schedules")
class StencilKernelsTest {
  private static final Device JVM = Device.of("jvm");

  @Test
  void sumsAndMediansInEachMode() {
    for (PadMode mode : PadMode.values()) {
      NdArray x = withSpecialValues(FLOAT32, 3, 35);
      Supplier<NdArray> here = () -> x.toDevice(Device.defaultDevice());
      SameBits.check(
          "ndimage", "gaussian " + mode, () -> Ndimage.gaussianFilter(here.get(), 0.7, mode));
      SameBits.check(
          "ndimage",
          "median " + mode,
          () -> Ndimage.medianFilter(here.get().get("::-1, ::2"), 3, mode));
    }
  }

  @ParameterizedTest
  @Tag("opencl")
  @Tag("full-opencl")
  @EnumSource(names = {"FLOAT32", "INT64"})
  void eachKindOfWindow(DType dtype) {
    NdArray x = withSpecialValues(dtype, 2, 19);
    check(x, y -> Ndimage.minimumFilter(y, 2));
    check(x, y -> Ndimage.maximumFilter(y, 3, PadMode.CONSTANT));
    for (Shape window : List.of(Shape.of(2, 1), Shape.of(4, 5), Shape.of(9, 9))) {
      check(x, y -> Ndimage.medianFilter(y, window, PadMode.WRAP));
    }
    check(x.get(":, -5:"), y -> Ndimage.medianFilter(y, Shape.of(2, 41), PadMode.REFLECT));
    check(x, Ndimage::laplace);
  }

  @ParameterizedTest
  @Tag("large")
  @Tag("opencl")
  @Tag("full-opencl")
  @EnumSource(names = {"FLOAT32", "FLOAT64", "INT64"})
  void longRowsAndWindowsAndManyAxes(DType dtype) {
    NdArray rows = withSpecialValues(dtype, 3, 2500);
    NdArray colours = withSpecialValues(dtype, 5, 300, 3);
    for (PadMode mode : PadMode.values()) {
      check(rows, y -> Ndimage.gaussianFilter(y.get("1:"), 300, mode));
      check(rows, y -> Ndimage.uniformFilter(y, Shape.of(1, 1500), mode));
      check(rows, y -> Ndimage.maximumFilter(y, Shape.of(1, 1500), mode));
      check(rows, y -> Ndimage.medianFilter(y, Shape.of(1, 300), mode));
      check(rows, y -> Ndimage.medianFilter(y, 5, mode));
      check(colours, y -> Ndimage.sobel(y, 1, Axes.of(0, 1), mode));
      check(colours, y -> Ndimage.medianFilter(y.reshape(5, 4, 5, 15, 3), 2, mode));
    }
  }

  /**
   * The first row of a floating-point array starts with NaN, and ends with zeros and infinities.
   */
  private static NdArray withSpecialValues(DType dtype, long... shape) {
    try (Device.Use use = JVM.use()) {
      NdArray x = Noise.of(FLOAT64, shape).multiply(dtype == INT64 ? 9e18 : 1).astype(dtype).eval();
      if (dtype != INT64) {
        x.at("0, 0").set(Double.NaN);
        x.at("0, -1").set(Double.NEGATIVE_INFINITY);
        x.at("0, -4:-1").set(0.0);
        x.at("0, -3").set(-0.0);
      }
      return x;
    }
  }

  private static void check(NdArray x, UnaryOperator<NdArray> filter) {
    NdArray actual = filter.apply(x.toDevice(Device.defaultDevice())).toDevice(JVM);
    NdArray expected = filter.apply(x);
    assertThat(actual).isEqualTo(expected);
    assertThat(actual.signbit().logicalAnd(actual.equal(0)))
        .isEqualTo(expected.signbit().logicalAnd(expected.equal(0)));
  }
}
