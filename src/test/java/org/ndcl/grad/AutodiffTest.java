package org.ndcl.grad;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.ndcl.grad.Differences.of;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Autodiff;
import org.ndcl.Fft;
import org.ndcl.Mapping;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.interop.Arrow;
import org.ndcl.interop.CommonsMath;
import org.ndcl.interop.DLPack;

/** What a function may take, capture and hand on, and the errors for what it may not. */
@Tag("host")
class AutodiffTest {
  private record Layer(NdArray w, NdArray b) {}

  private record Model(List<Layer> layers, Map<String, NdArray> extras) {}

  @Test
  void aGradientHasTheFormOfItsArgument() {
    NdArray shared = of(2);
    Model model =
        new Model(
            List.of(new Layer(shared, shared)), new TreeMap<>(Map.of("z", of(5), "a", of(1, 1))));
    Function<Model, NdArray> f =
        m -> m.layers().get(0).w().square().add(m.layers().get(0).b()).add(m.extras().get("z"));

    Autodiff.ValueAndGrad<Model> step = Autodiff.valueAndGrad(f, model);

    assertThat(step.value()).isEqualTo(of(11));
    assertThat(step.grad().layers()).isInstanceOf(ArrayList.class);
    assertThat(step.grad().extras()).isInstanceOf(LinkedHashMap.class);
    assertThat(step.grad().extras().keySet()).containsExactly("a", "z");
    assertThat(step.grad().layers().get(0).w()).isEqualTo(of(4));
    assertThat(step.grad().layers().get(0).b())
        .isEqualTo(of(1))
        .doesNotShareMemoryWith(step.grad().extras().get("z"));
    assertThat(step.grad().extras().get("a")).isEqualTo(of(0, 0));
    assertThat(Autodiff.jvp(f, model, step.grad()).tangent()).isEqualTo(of(18));
  }

  @Test
  void aGradientIsWritableAndApartFromTheCotangent() {
    NdArray cotangent = Nd.ones(2, 3);
    NdArray gradient =
        Autodiff.vjp(v -> v, of(1, 2, 3).broadcastTo(Shape.of(2, 3)), cotangent).grad();
    assertThat(gradient.addInPlace(1)).isEqualTo(cotangent.multiply(2));
  }

  @Test
  void capturedArraysAreConstantsEvenIfTheyAreTheArgument() {
    NdArray x = Nd.arange(1000.0);
    NdArray gradient =
        Autodiff.grad(
            v -> {
              NdArray product = v.multiply(x).add(v.multiply(x.flip()));
              x.fill(-1);
              return product.add(v.square()).sum();
            },
            x);
    assertThat(gradient).isEqualTo(Nd.arange(1000.0).multiply(2).add(999));
  }

  @Test
  void anOutsideArrayIsTrackedOnlyDuringTheCall() {
    NdArray buffer = of(0, 0, 7);
    for (int call = 0; call < 2; call++) {
      NdArray gradient =
          Autodiff.grad(
              v -> {
                NdArray before = buffer.sum();
                buffer.get(":2").assign(v.square());
                return buffer.sum().add(before);
              },
              of(1, 2));
      assertThat(gradient).isEqualTo(of(2, 4));
    }
    assertThat(buffer).isEqualTo(of(1, 4, 7));
  }

  @Test
  void anArrayThatEscapesIsOrdinaryAfterwards() {
    List<NdArray> escaped = new ArrayList<>();
    Function<NdArray, NdArray> f =
        v -> {
          escaped.addAll(List.of(v, v.square()));
          return v.sum();
        };
    Autodiff.grad(f, of(3));
    assertThat(Autodiff.grad(v -> v.multiply(escaped.get(0)).multiply(escaped.get(1)), of(1)))
        .isEqualTo(of(27));
    assertThat(CommonsMath.toRealVector(escaped.get(1)).toArray()).containsExactly(9);
    assertThat(Autodiff.grad(u -> Autodiff.grad(f, u).multiply(escaped.get(3)), of(3)))
        .isEqualTo(of(6));
  }

  @Test
  void anotherThreadMayReadATrackedArrayButNotComputeWithIt() {
    NdArray gradient =
        Autodiff.grad(
            v -> {
              for (Runnable work :
                  List.<Runnable>of(
                      v::square,
                      v::sum,
                      () -> v.matmul(v),
                      () -> v.fill(0),
                      () -> v.setDouble(0, 1))) {
                assertThatThrownBy(CompletableFuture.runAsync(work)::join)
                    .cause()
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("only that thread");
              }
              assertThat(CompletableFuture.supplyAsync(() -> v.flip().toDoubleArray()).join())
                  .containsExactly(2, 1);
              return v.multiply(
                      CompletableFuture.supplyAsync(() -> Autodiff.stopGradient(v).square()).join())
                  .sum();
            },
            of(1, 2));
    assertThat(gradient).isEqualTo(of(1, 4));
  }

  @Test
  void threadsTakeGradientsOfOneModelAtOnce() {
    NdArray w = Differences.sample(0, Shape.of(40, 40));
    Function<Integer, NdArray> gradient =
        i -> Autodiff.grad(v -> v.addInPlace(i % 4).matmul(w).sin().sum(), w);
    List<NdArray> expected = IntStream.range(0, 4).boxed().map(gradient).toList();
    IntStream.range(0, 200)
        .parallel()
        .forEach(i -> assertThat(gradient.apply(i)).isEqualTo(expected.get(i % 4)));
  }

  @Test
  void aWriteThatFailsLeavesTheTapeRight() {
    NdArray gradient =
        Autodiff.grad(
            v -> {
              assertThatIllegalArgumentException()
                  .isThrownBy(() -> v.at(new int[] {0}).set(of(1, 2, 3)));
              assertThatThrownBy(() -> v.get(new int[] {5}))
                  .isInstanceOf(IndexOutOfBoundsException.class);
              return v.sum();
            },
            of(1, 2));
    assertThat(gradient).isEqualTo(of(1, 1));
  }

  @Test
  void aCustomPullbackReplacesTheDerivative() {
    NdArray labels = Nd.asarray(new int[] {2, 3});
    UnaryOperator<NdArray> f =
        x ->
            Autodiff.custom(
                List.of(x, labels),
                in -> Nd.asarray(in.get(0).toDoubleArray()).multiply(in.get(1)),
                (in, g) -> List.of(g.multiplyInPlace(in.get(1)).multiply(10), in.get(1)));
    assertThat(f.apply(of(1, 2))).isEqualTo(of(2, 6));
    assertThat(Autodiff.grad(x -> f.apply(x).add(x).sum(), of(1, 2))).isEqualTo(of(21, 31));
    assertThat(Autodiff.jvp(f, of(1, 2), of(1, -1)).tangent()).isEqualTo(of(20, -30));
  }

  @Test
  void aCustomRuleLosesNoDerivativeInSilence() {
    assertRefused(
        () -> Autodiff.grad(x -> Autodiff.custom(of(1), x::multiply, (v, g) -> g), of(1)),
        "not among the inputs");
    assertRefused(
        () -> Autodiff.grad(x -> Autodiff.custom(x, v -> v.sum(), (v, g) -> g), of(1, 2)),
        "shape (2,)");
    UnaryOperator<NdArray> reading =
        x -> Autodiff.custom(x, v -> v.sum(), (v, g) -> Nd.fullLike(v, g.getDouble()));
    assertThat(Autodiff.grad(reading, of(1, 2))).isEqualTo(of(1, 1));
    assertThatThrownBy(() -> Autodiff.jvp(reading, of(1, 2), of(1, 1)))
        .hasMessageContaining("getDouble");
    UnaryOperator<NdArray> clipping = x -> Autodiff.custom(x, v -> v, (v, g) -> g.clip(-0.5, 0.5));
    assertThat(Autodiff.grad(clipping, of(1))).isEqualTo(of(0.5));
    assertThatThrownBy(() -> Autodiff.jvp(clipping, of(1), of(0.1)))
        .hasMessageContaining("not linear");
  }

  @Test
  void anEarlierViewOfBitsIsRefusedOnceItShowsTrackedValues() {
    for (Consumer<NdArray> use :
        List.<Consumer<NdArray>>of(NdArray::copy, bits -> bits.at(new int[] {0}).set(0))) {
      NdArray buffer = of(0);
      NdArray bits = buffer.view(DType.INT64);
      UnaryOperator<NdArray> f =
          v -> {
            buffer.assign(v);
            use.accept(bits);
            return buffer;
          };
      assertThatThrownBy(() -> Autodiff.grad(f, of(1))).hasMessageContaining("no derivative");
    }
  }

  @Test
  void exportsAndSharedMemoryAreRefused() {
    NdArray mapped = Nd.zeros(2, UsmType.SHARED);
    try (Mapping mapping = mapped.map();
        BufferAllocator allocator = new RootAllocator()) {
      Map<String, Consumer<NdArray>> uses =
          Map.of(
              "DLPack.export", DLPack::export,
              "Arrow.toVector", v -> Arrow.toVector(v, "v", allocator),
              "CommonsMath.toRealVector", CommonsMath::toRealVector,
              "CommonsMath.toComplexArray", CommonsMath::toComplexArray,
              "NdArray.assign", mapped::assign);
      uses.forEach(
          (name, use) ->
              assertThatThrownBy(
                      () ->
                          Autodiff.grad(
                              v -> {
                                use.accept(v);
                                return v.sum();
                              },
                              of(1, 2)))
                  .isInstanceOf(UnsupportedOperationException.class)
                  .hasMessageStartingWith(name + ": ")
                  .hasMessageContaining("stopGradient"));
    }
  }

  @Test
  void aWrongResultOrInputIsAClearError() {
    NdArray x = of(1, 2);
    assertRefused(() -> Autodiff.grad(v -> v, x), "grad: f returned FLOAT64 (2,)");
    assertRefused(
        () -> Autodiff.hessian(v -> Fft.fft(v).sum(), x), "hessian: f returned COMPLEX128");
    assertRefused(() -> Autodiff.grad(v -> v.argmax(), x), "f returned INT64");
    assertRefused(() -> Autodiff.grad(v -> null, x), "f returned null");
    assertRefused(
        () -> Autodiff.grad(v -> x, List.of(new Layer(x, Nd.arange(2)))), "at[0].b is INT64");
    assertRefused(() -> Autodiff.vjp(v -> v, x, of(1)), "the cotangent is FLOAT64 (1,)");
    assertRefused(() -> Autodiff.jvp(v -> x, Map.of("a", x), Map.of("b", x)), "null for at[a]");
    assertRefused(() -> Autodiff.jvp(v -> x, List.of(x), List.of(x, x)), "2 items");
  }

  @Test
  void aContainerThatCannotBeRebuiltIsAClearError() {
    record Counted(NdArray w, int count) {}
    record Sorted(TreeMap<String, NdArray> map) {}
    record Positive(NdArray w) {
      Positive {
        w = w.abs();
      }
    }
    NdArray x = of(1);
    List<Object> cycle = new ArrayList<>();
    cycle.add(cycle);
    assertRefused(() -> Autodiff.grad(v -> x, new NdArray[] {x}), "at is an instance of NdArray[]");
    assertRefused(() -> Autodiff.grad(v -> x, new Counted(x, 1)), "at.count");
    assertRefused(
        () -> Autodiff.grad(v -> x, new Sorted(new TreeMap<>())), "at.map is declared as TreeMap");
    assertRefused(
        () -> Autodiff.grad(v -> v.getFirst(), new LinkedList<>(List.of(x))), "ArrayList");
    assertRefused(() -> Autodiff.grad(v -> v.w().negative(), new Positive(x)), "it changes w");
    assertRefused(() -> Autodiff.grad(v -> x, cycle), "contains itself");
  }

  private static void assertRefused(Runnable call, String message) {
    assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(message);
  }
}
