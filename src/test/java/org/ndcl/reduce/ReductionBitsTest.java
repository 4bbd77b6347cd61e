package org.ndcl.reduce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleSupplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.Device;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Axes;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceType;
import org.ndcl.core.Initial;
import org.ndcl.core.Shape;
import org.ndcl.support.Fixtures;
import org.ndcl.support.SameBits;
import org.ndcl.support.Sweep;

/**
 * Reductions, scans and scatters give the same bits in Java and in a CPU's kernels. A case is a
 * function, a dtype, a kind of values, a shape, a view and axes.
 */
class ReductionBitsTest {
  /** Shapes, views and axes that cross each vector, block, slice, chunk, tile and stage. */
  private static final List<String> REDUCED =
      List.of(
          "7;...;0",
          "16;...;0",
          "131;...;0",
          "1000;...;0",
          "4095;...;0",
          "3 4101;...;1",
          "25003;::-1;0",
          "65541;...;0",
          "131077;...;0",
          "70 37;...;1",
          "5 21;...;1",
          "300 11;...;1",
          "50 5;...;1",
          "9 300;...;1",
          "700 3;...;0",
          "777 9;...;0",
          "270 30;...;0",
          "45 200;...;0",
          "250 128;...;0",
          "43 261;...;0",
          "19 1100;T;1",
          "5001 3;...;0",
          "60 90;::-1, 1::2;0 1",
          "9 20 33;T;0 2",
          "4200 17;...;0 1");

  private static final List<String> SCANNED =
      List.of(
          "40 15;...;1",
          "40 31;...;1",
          "40 45;...;1",
          "3 2077;...;1",
          "131072;...;0",
          "2 200011;...;1",
          "70001 3;...;0",
          "3001 50;...;0",
          "130 1100;...;0",
          "37 20;T;1");

  @BeforeAll
  static void needsTheOrderOfACpu() {
    String usual = Device.defaultDevice().type() == DeviceType.GPU ? "gpu" : "cpu";
    assumeTrue(System.getProperty("ndcl.kernelShape", usual).equals("cpu"));
  }

  @ParameterizedTest
  @Tag("schedules")
  @ValueSource(
      strings = {
        "sum;FLOAT32;mixed;2 1203;...;1",
        "sum;FLOAT32;mixed;8300;...;0",
        "sum;FLOAT32;mixed;70 19;...;0",
        "cumulativeSum;FLOAT32;mixed;2 1077;...;1"
      })
  void eachKernel(String name) {
    check(name);
  }

  @ParameterizedTest
  @Tag("sweep")
  @Tag("large")
  @MethodSource("sampledCases")
  void everyFunctionTypeAndLayout(String name) {
    check(name);
  }

  @ParameterizedTest
  @Tag("full-opencl")
  @ValueSource(ints = {5, 37, 300, 4101})
  void aRowHasOneSumWhateverTheOtherRows(int length) {
    NdArray x = values(DType.FLOAT32, "mixed", Shape.of(40, length));
    float[] sums = x.sum(1).toFloatArray();
    assertThat(x.get(":3").sum(1).toFloatArray()).isEqualTo(Arrays.copyOf(sums, 3));
    assertThat(x.get(39).sum().toFloatArray()).containsExactly(sums[39]);
  }

  static List<String> sampledCases() {
    List<String> cases = new ArrayList<>();
    add(cases, REDUCED, "sum;FLOAT32;mixed", "sum;FLOAT64;mixed", "prod;COMPLEX64;unit");
    add(cases, REDUCED, "nanmean;FLOAT32;gaps", "max;COMPLEX64;ties");
    add(cases, SCANNED, "cumulativeSum;FLOAT32;mixed", "cumulativeSum;FLOAT64;mixed");
    add(
        cases,
        List.of("40 19;...;1", "2 4200;...;1", "70 20;...;0"),
        "sum;FLOAT16;unit",
        "sum;COMPLEX128;mixed",
        "sum;FLOAT32;zeros",
        "distance;FLOAT32;mixed",
        "nansum;FLOAT64;gaps",
        "prod;FLOAT64;unit",
        "prod;COMPLEX64;ties",
        "var;FLOAT32;mixed",
        "std;COMPLEX128;mixed",
        "nanvar;FLOAT64;gaps",
        "norm;FLOAT32;mixed",
        "min;FLOAT32;zeros",
        "nanmax;FLOAT64;ties",
        "nanmin;COMPLEX64;ties",
        "argmax;FLOAT32;ties",
        "argmin;COMPLEX64;ties",
        "cumulativeSum;FLOAT16;unit",
        "cumulativeSum;COMPLEX64;mixed",
        "cumulativeSum;FLOAT32;zeros",
        "cumulativeProd;FLOAT32;unit",
        "cumulativeProd;COMPLEX128;unit");
    add(
        cases,
        List.of("50;...;0", "3000;...;0"),
        "convolve;FLOAT32;mixed",
        "bincount;FLOAT64;mixed",
        "histogram;FLOAT32;mixed",
        "addAt;FLOAT32;mixed",
        "addAt;FLOAT16;unit",
        "addAt;COMPLEX64;mixed");
    return Sweep.every(59, cases);
  }

  private static void add(List<String> cases, List<String> layouts, String... calls) {
    for (String call : calls) {
      layouts.forEach(layout -> cases.add(call + ";" + layout));
    }
  }

  private static void check(String name) {
    String[] fields = name.split(";", -1);
    SameBits.check(
        "reductions",
        name,
        () -> {
          NdArray whole =
              values(DType.valueOf(fields[1]), fields[2], Shape.of(Fixtures.longs(fields[3])));
          NdArray x = fields[4].equals("T") ? reversedAxes(whole) : whole.get(fields[4]);
          NdArray result = call(fields[0], x, Axes.of(Fixtures.ints(fields[5])));
          // An odd step reaches every lane.
          return result
              .toDevice("jvm")
              .reshape(-1)
              .get("::-" + (result.size() / 2000 | 1))
              .toDevice(x.device());
        });
  }

  private static NdArray reversedAxes(NdArray x) {
    return x.ndim() == 2 ? x.permuteDims(1, 0) : x.permuteDims(2, 1, 0);
  }

  private static NdArray call(String function, NdArray x, Axes axes) {
    return switch (function) {
      case "sum" -> x.sum(axes);
      case "distance" -> x.subtract(x.get("::-1")).square().sum(axes);
      case "nansum" -> x.nansum(axes);
      case "prod" -> x.prod(axes);
      case "nanmean" -> x.nanmean(axes);
      case "var" -> x.var(axes);
      case "std" -> x.std(axes);
      case "nanvar" -> x.nanvar(axes);
      case "norm" -> Linalg.vectorNorm(x, axes);
      case "min" -> x.min(axes);
      case "max" -> x.max(axes);
      case "nanmin" -> x.nanmin(axes);
      case "nanmax" -> x.nanmax(axes);
      case "argmin" -> x.argmin(axes);
      case "argmax" -> x.argmax(axes);
      case "cumulativeSum" -> Nd.cumulativeSum(x, axes, Initial.INCLUDED);
      case "cumulativeProd" -> Nd.cumulativeProd(x, axes);
      case "convolve" -> Nd.convolve(x, x.get("::5"));
      case "bincount" -> Nd.bincount(bins(x), x);
      case "histogram" -> Nd.histogram(bins(x), 5, 0, 7, x).hist();
      case "addAt" -> addAt(x);
      default -> throw new AssertionError(function);
    };
  }

  private static NdArray bins(NdArray x) {
    return Nd.asarray(new Random(1).longs(x.size(), 0, 7).toArray());
  }

  private static NdArray addAt(NdArray x) {
    NdArray totals = Nd.zeros(7, x.dtype());
    totals.at(bins(x)).add(x);
    return totals;
  }

  /** Made on the host, so that the only kernels are those under test. */
  private static NdArray values(DType type, String kind, Shape shape) {
    Random random = new Random(shape.size());
    boolean isComplex = type == DType.COMPLEX64 || type == DType.COMPLEX128;
    double[] ties = {0.0, -0.0, 0.0, -0.0, -1, -1, Double.NEGATIVE_INFINITY};
    DoubleSupplier mixed = () -> Math.scalb(random.nextDouble() - 0.5, random.nextInt(8));
    DoubleSupplier part =
        switch (kind) {
          case "mixed" -> mixed;
          case "unit" -> () -> (random.nextDouble() - 0.5) / 64;
          case "gaps" -> () -> random.nextInt(9) == 0 ? Double.NaN : mixed.getAsDouble();
          case "zeros" -> () -> random.nextInt(50) == 0 ? 0.0 : -0.0;
          default -> () -> random.nextInt(3000) == 0 ? Double.NaN : ties[random.nextInt(7)];
        };
    double centre = kind.equals("unit") ? 1 : -0.0;
    double[] reals = new double[(int) shape.size()];
    Complex[] pairs = new Complex[isComplex ? reals.length : 0];
    for (int i = 0; i < reals.length; i++) {
      reals[i] = centre + part.getAsDouble();
      if (isComplex) {
        pairs[i] = new Complex(reals[i], part.getAsDouble());
      }
    }
    return Nd.asarray(isComplex ? pairs : reals, shape, type, Device.of("jvm"))
        .toDevice(Device.defaultDevice());
  }
}
