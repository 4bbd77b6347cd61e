package org.ndcl.internal.lazy;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.StringJoiner;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.backend.Kind;
import org.ndcl.internal.backend.Scalar;
import org.ndcl.internal.backend.Value;
import org.ndcl.internal.layout.Layout;

/** Describes the pass that would compute a tensor, by listening while that pass is planned. */
public final class Explanation {
  private final IdentityHashMap<Value, String> names = new IdentityHashMap<>();
  private final StringBuilder lines = new StringBuilder();
  private int inputs;
  private int steps;

  private Explanation() {}

  public static String of(Tensor tensor) {
    Backend backend = tensor.backend();
    for (Expression pending; (pending = tensor.storage().expression()) != null; ) {
      Explanation explanation = new Explanation();
      try (Tensor whole = tensor.view(pending.layout());
          Pass pass =
              Pass.tryPlan(
                  pending.dtype(), List.of(whole), values -> values[0].parts(), explanation)) {
        if (pass != null) {
          String kind = pass.suitsJava(backend, whole.size()) ? "Java loop" : "OpenCL kernel";
          return "1 "
              + kind
              + " on "
              + backend.id()
              + " computes "
              + pending.dtype()
              + " "
              + whole.shape()
              + ":"
              + explanation.lines;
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

  Value input(Value value, Layout layout) {
    String name = "in" + inputs++;
    return line(
        value, name, "load " + value.type() + ", strides " + Arrays.toString(layout.strides()));
  }

  Value scalar(Value value, Scalar scalar) {
    names.put(value, text(scalar));
    return value;
  }

  Value positions(Value value) {
    names.put(value, "index");
    return value;
  }

  Value call(Value value, String function, Value[] arguments) {
    StringJoiner text = new StringJoiner(", ", function + "(", ")");
    for (Value argument : arguments) {
      text.add(names.get(argument));
    }
    return line(value, "t" + steps++, text.toString());
  }

  private Value line(Value value, String name, String definition) {
    names.put(value, name);
    lines.append("\n  ").append(name).append(" = ").append(definition);
    return value;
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
