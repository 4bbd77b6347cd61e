package org.ndcl.internal.lazy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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

  private Explanation() {}

  public static String of(Tensor tensor) {
    Backend backend = tensor.backend();
    for (Expression pending; (pending = tensor.storage().expression()) != null; ) {
      Explanation explanation = new Explanation();
      try (Tensor whole = tensor.view(pending.layout());
          KernelCall kernel = KernelCall.tryOver(new Argument[] {whole}, explanation)) {
        if (kernel != null) {
          boolean inJava = kernel.suitsJava(backend, whole.size());
          return "1 "
              + (inJava ? "Java loop" : "OpenCL kernel")
              + " on "
              + backend.id()
              + " computes "
              + pending.dtype()
              + " "
              + whole.shape()
              + ":"
              + explanation.lines
              + (PendingGraph.under(pending.call().arguments()).findShared() == null
                  ? ""
                  : "\nbut first stores the steps that other results need too")
              + (!inJava && kernel.startsInJava(backend)
                  ? "\nuntil that kernel is built, a Java loop computes the same bits"
                  : "");
        }
      }
    }
    return "no kernel: "
        + tensor.dtype()
        + " "
        + tensor.shape()
        + " is in memory on "
        + backend.id();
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
