package org.ndcl.internal.lazy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.layout.Layout;

/**
 * The text of {@code explain()}. It records each step while a {@link KernelCall} is planned for the
 * tensor, and runs nothing.
 */
public final class Explanation {
  /** The name of each step's value, in the order of the steps. */
  private final List<String> names = new ArrayList<>();

  private final List<String> stack = new ArrayList<>();
  private final StringBuilder lines = new StringBuilder();
  private int inputs;
  private int steps;
  private int reductions;

  private Explanation() {}

  public static String of(Tensor tensor) {
    Backend backend = tensor.backend();
    Storage storage = tensor.storage();
    while (storage.isPending()) {
      Expression map = storage.expression();
      PendingReduction reduction = storage.reduction();
      Layout layout =
          map != null ? map.layout() : reduction != null ? reduction.planner().result() : null;
      String text = layout == null ? null : tryExplain(tensor, layout);
      if (text != null) {
        return text;
      }
    }
    return "no kernel: "
        + tensor.dtype()
        + " "
        + tensor.shape()
        + " is in memory on "
        + backend.id();
  }

  /** Returns null if another thread has computed part of the tensor meanwhile. */
  private static @Nullable String tryExplain(Tensor tensor, Layout layout) {
    Backend backend = tensor.backend();
    Explanation explanation = new Explanation();
    try (Tensor whole = tensor.view(layout);
        KernelCall kernel = KernelCall.tryOver(new Argument[] {whole}, Map.of(), explanation)) {
      if (kernel == null || explanation.steps == 0) {
        return null;
      }
      String result = whole.dtype() + " " + whole.shape() + ":" + explanation.lines;
      int reductions = explanation.reductions;
      if (reductions > 0) {
        String subject =
            reductions == 1 ? "1 pending reduction" : reductions + " pending reductions";
        return subject + " on " + backend.id() + " for " + result;
      }
      Expression map = whole.storage().expression();
      boolean inJava = kernel.suitsJava(backend, whole.size());
      return "1 "
          + (inJava ? "Java loop" : "OpenCL kernel")
          + " on "
          + backend.id()
          + " computes "
          + result
          + (map == null || PendingGraph.under(map.call().arguments()).findNeededElsewhere() == null
              ? ""
              : "\nbut first stores the steps that other results need too")
          + (!inJava && kernel.startsInJava(backend)
              ? "\nuntil that kernel is built, a Java loop computes the same bits"
              : "");
    }
  }

  void reduction(PendingReduction reduction) {
    reductions++;
    call("reduce", reduction.arguments().length);
    lines.append(" for ").append(reduction.function());
    lines.append(", over axes ").append(reduction.planner().axes());
  }

  void input(DType dtype, Layout layout) {
    line("in" + inputs++, "load " + dtype + ", strides " + Arrays.toString(layout.strides()));
  }

  void scalar(Scalar scalar) {
    push(text(scalar));
  }

  void positions() {
    push("index");
  }

  void again(int step) {
    push(names.get(step - 1));
  }

  void call(String function, int arity) {
    List<String> arguments = stack.subList(stack.size() - arity, stack.size());
    String definition = function + "(" + String.join(", ", arguments) + ")";
    arguments.clear();
    line("t" + steps++, definition);
  }

  private void line(String name, String definition) {
    push(name);
    lines.append("\n  ").append(name).append(" = ").append(definition);
  }

  private void push(String name) {
    names.add(name);
    stack.add(name);
  }

  private static String text(Scalar scalar) {
    DType type = scalar.type();
    return switch (Kind.of(type)) {
      case BOOL -> Boolean.toString(scalar.real() != 0);
      case SIGNED -> Long.toString(scalar.real());
      case UNSIGNED -> Long.toUnsignedString(scalar.real());
      case FLOAT ->
          type == DType.FLOAT64
              ? Double.toString(scalar.realValue())
              : Float.toString((float) scalar.realValue());
      case COMPLEX -> new Complex(scalar.realValue(), scalar.imagValue()).toString();
    };
  }
}
