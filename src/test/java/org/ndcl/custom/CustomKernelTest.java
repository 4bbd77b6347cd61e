package org.ndcl.custom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.UINT32;
import static org.ndcl.core.UsmType.SHARED;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.CustomKernel;
import org.ndcl.Device;
import org.ndcl.Mapping;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.Shape;
import org.ndcl.internal.lazy.DefersTinyWork;
import org.ndcl.support.ConcurrentWork;

class CustomKernelTest {
  private static final String SOURCE =
      """
      kernel void exchange(global int *a, global int *b, global const int *add, int count) {
        const size_t i = get_global_id(0);
        const int old = a[i];
        a[i] = b[i] + (i < count ? add[i] : 0);
        b[i] = old;
      }

      kernel __attribute__((reqd_work_group_size(2, 1, 1)))
      void pairs(global unsigned int *out) {
        local uint shared[2];
        const size_t i = (get_global_id(2) * 3 + get_global_id(1)) * 4 + get_global_id(0);
        shared[get_local_id(0)] = i;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[i] = shared[1 - get_local_id(0)];
      }

      kernel void types(global float4 *z, constant half *h, global uchar *b, float2 w, long n) {
        z[0] += (float4)(w, vload_half(0, h), n >> 40);
        b[0] = 1;
      }

      typedef float real;
      kernel void named(global real *x) {}
      kernel void scratch(global int *x, local int *room) {}
      kernel void vector(global int *x, int4 v) {}
      """;
  private static final CustomKernel EXCHANGE =
      CustomKernel.of(SOURCE, "exchange").withLocalSize(Shape.of(2));
  private static final Shape TWO = Shape.of(2);

  private static NdArray of(int... elements) {
    return Nd.asarray(elements, SHARED);
  }

  @Test
  @DefersTinyWork
  void writesSmallArraysAndLeavesPendingResultsAsTheyWere() {
    assumeFalse(Device.defaultDevice().id().equals("jvm"));
    NdArray a = of(1, 2);
    NdArray b = of(3, 4);
    NdArray before = a.add(b);
    EXCHANGE.launch(TWO, a, b, a.add(b), 2);
    assertThat(a.toIntArray()).containsExactly(7, 10);
    assertThat(b.toIntArray()).containsExactly(1, 2);
    assertThat(before.toIntArray()).containsExactly(4, 6);
  }

  @Test
  @Tag("opencl")
  void viewsAreCopiedInAndOut() {
    NdArray x = of(0, 1, 2, 3, 4, 5, 6);
    NdArray tens = Nd.broadcastTo(of(10, 10), Shape.of(1, 2));
    EXCHANGE.launch(TWO, x.get("1:3"), x.get("6:3:-2"), tens, 2);
    assertThat(x.toIntArray()).containsExactly(0, 16, 14, 3, 2, 5, 1);
    assertRefused("may overlap", EXCHANGE, TWO, x, x.get("1:"), tens, 2);
    assertThatIllegalStateException()
        .isThrownBy(() -> EXCHANGE.launch(TWO, x, tens, x, 2))
        .withMessageContaining("int* b is not const");
  }

  @Test
  @Tag("opencl")
  @Tag("schedules")
  void mappedArraysShowTheWrites() {
    NdArray a = of(1, 2);
    NdArray b = of(3, 4);
    try (Mapping first = a.map();
        Mapping second = b.map()) {
      second.buffer().putInt(0, 30);
      EXCHANGE.launch(TWO, a, b, of(), 0);
      assertThat(first.buffer().getInt(0)).isEqualTo(30);
      assertThat(second.buffer().getInt(Integer.BYTES)).isEqualTo(2);
    }
    EXCHANGE.launch(Shape.of(0), a, b, a, 2);
    assertThat(a.toIntArray()).containsExactly(30, 4);
  }

  @Test
  @Tag("opencl")
  void runsInThreeDimensionsWithTheRequiredGroup() {
    NdArray out = Nd.empty(2, 3, 4, UINT32);
    CustomKernel pairs = CustomKernel.of(SOURCE, "pairs");
    pairs.launch(Shape.of(4, 3, 2), out);
    assertThat(out.toDevice("jvm").toIntArray())
        .isEqualTo(IntStream.range(0, 24).map(i -> i ^ 1).toArray());
    assertRefused("requires (2,)", pairs.withLocalSize(Shape.of(4)), Shape.of(4), out);
  }

  @Test
  @Tag("opencl")
  void passesVectorsHalvesBooleansAndComplexScalars() {
    NdArray z = Nd.asarray(new float[] {1, 2}, "jvm", COMPLEX64).toDevice(Device.defaultDevice());
    NdArray half = Nd.asarray(0.5f, "jvm", FLOAT16).toDevice(z.device());
    NdArray flag = Nd.asarray(false);
    CustomKernel.of(SOURCE, "types")
        .launch(Shape.of(1), z, half, flag, new Complex(3, 4), 5L << 40);
    assertThat(z.getComplex(0)).isEqualTo(new Complex(4, 4));
    assertThat(z.getComplex(1)).isEqualTo(new Complex(2.5, 5));
    assertThat(flag.getBoolean()).isTrue();
  }

  @Test
  @Tag("opencl")
  @Tag("large")
  void threadsMayNameTheSameArraysInEitherOrder() throws Exception {
    NdArray a = of(1, 2);
    NdArray b = of(3, 4);
    NdArray ones = of(1, 1);
    NdArray[] pair = {a, b};
    ConcurrentWork.run(
        2,
        thread -> {
          for (int turn = 0; turn < 500; turn++) {
            EXCHANGE.launch(TWO, pair[thread], pair[1 - thread], ones, 2);
          }
        });
    assertThat(a.getLong(0) + b.getLong(0)).isEqualTo(1 + 3 + 2 * 500);
  }

  @Test
  @Tag("opencl")
  void refusesCallsThatDoNotSuitTheKernel() {
    NdArray x = of(1, 2);
    assertRefused("[int* a, int* b, int* add, int count]", EXCHANGE, TWO, x);
    long built = x.device().stats().kernelsBuilt();
    assertRefused("int* b needs an NdArray", EXCHANGE, TWO, x, 1, x, 2);
    assertRefused("int count needs a scalar", EXCHANGE, TWO, x, x, x, x);
    assertRefused("needs INT32, not INT64", EXCHANGE, TWO, x, x, Nd.asarray(new long[2]), 2);
    assertRefused("cannot take the scalar 2.5", EXCHANGE, TWO, x, x, x, 2.5);
    assertRefused("does not fit INT32", EXCHANGE, TWO, x, x, x, 1L << 40);
    assertRefused("an argument is int[]", EXCHANGE, TWO, x, new int[2], x, 2);
    assertRefused("is null", EXCHANGE, TWO, x, null, x, 2);
    assertRefused("no argument is an NdArray", EXCHANGE, TWO, 1);
    assertRefused("two devices", EXCHANGE, TWO, x, x, x.toDevice("jvm"), 2);
    assertRefused("cannot run OpenCL C", EXCHANGE, TWO, x.toDevice("jvm"));
    assertRefused("give 1 to 3 lengths", EXCHANGE, Shape.of(), x, x, x, 2);
    assertRefused("does not divide", EXCHANGE, Shape.of(3), x, x, x, 2);
    assertRefused("does not divide", EXCHANGE, Shape.of(2, 2), x, x, x, 2);
    Shape huge = Shape.of(1 << 20);
    assertRefused("too large", EXCHANGE.withLocalSize(huge), huge, x, x, x, 2);
    assertRefused("no kernel of that name", CustomKernel.of(SOURCE, "missing"), TWO, x);
    assertRefused("matches no dtype", CustomKernel.of(SOURCE, "named"), TWO, x);
    assertRefused("local memory", CustomKernel.of(SOURCE, "scratch"), TWO, x, x);
    assertRefused("is a vector", CustomKernel.of(SOURCE, "vector"), TWO, x, 1);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> EXCHANGE.withLocalSize(Shape.of(0)))
        .withMessageContaining("positive");
    assertThat(x.device().stats().kernelsBuilt()).isEqualTo(built);
    assertThat(x.toIntArray()).containsExactly(1, 2);
  }

  private static void assertRefused(
      String message, CustomKernel kernel, Shape global, Object... arguments) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> kernel.launch(global, arguments))
        .withMessageContaining(message);
  }

  @Test
  @Tag("opencl")
  void refusesMoreLocalMemoryThanTheDeviceHas() {
    CustomKernel greedy =
        CustomKernel.of(
            """
            kernel void greedy(global int *x) {
              local int room[1 << 24];
              room[x[0]] = 1;
              x[1] = room[x[1]];
            }""",
            "greedy");
    assertThatThrownBy(() -> greedy.launch(Shape.of(1), of(0, 0)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("local memory");
  }
}
