package org.ndcl.internal.ops.custom;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.Operand;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.PrimitiveCall;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.opencl.OpenClBackend;
import org.ndcl.internal.opencl.UserKernel;
import org.ndcl.internal.opencl.UserSource;
import org.ndcl.internal.opencl.runtime.Signature;
import org.ndcl.internal.opencl.runtime.Signature.Parameter;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.JavaScalars;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.tracking.Tracking;

/**
 * Launches a user's kernel: checks the arguments against its signature, and passes each array as
 * contiguous memory.
 */
public final class CustomLaunch {
  private static final int MAX_DIMENSIONS = 3;

  /** An array that is not empty, and the parameter that points to it. */
  private record Buffer(Tensor array, Parameter parameter) {
    /** A kernel gets a pointer to the start of a buffer, so an offset or strided view is copied. */
    boolean needsCopy() {
      return array.layout().offset() != 0 || !array.layout().isContiguous(Order.C);
    }
  }

  private final UserKernel kernel;
  private final String name;
  private final @Nullable Shape localSize;

  public CustomLaunch(String text, String name) {
    this(new UserKernel(new UserSource(text, name)), null);
  }

  private CustomLaunch(UserKernel kernel, @Nullable Shape localSize) {
    this.kernel = kernel;
    this.name = kernel.source().name();
    this.localSize = localSize;
  }

  public CustomLaunch withLocalSize(Shape size) {
    if (size.ndim() == 0 || size.ndim() > MAX_DIMENSIONS || size.size() == 0) {
      throw error("the local size is " + size + "; give 1 to 3 positive lengths");
    }
    return new CustomLaunch(kernel, size);
  }

  /** Each argument is a public array or a boxed scalar. */
  public void launch(Shape global, Object... arguments) {
    if (global.ndim() == 0 || global.ndim() > MAX_DIMENSIONS) {
      throw error("the global size is " + global + "; give 1 to 3 lengths");
    }
    try (Temporaries made = new Temporaries()) {
      Object[] values = Arrays.stream(arguments).map(argument -> unwrap(made, argument)).toArray();
      OpenClBackend device = deviceOf(values);
      Signature signature = kernel.signature(device);
      List<Buffer> buffers = bind(values, signature.parameters());
      Shape local = localSize(global, signature);
      if (global.size() > 0 && !buffers.isEmpty()) {
        run(
            made,
            buffers,
            (primitives, operands) ->
                kernel.launch(device, inMemory(values, operands), global, local));
      }
    }
  }

  private Object unwrap(Temporaries made, @Nullable Object argument) {
    if (argument != null && ArrayAccess.get().isArray(argument)) {
      Tensor array = ArrayAccess.get().tensorOf(argument);
      Tracking.refuse(array);
      return made.view(array, array.layout());
    }
    if (argument == null || JavaScalars.typeOf(argument) == null) {
      String found = argument == null ? "null" : argument.getClass().getSimpleName();
      throw error("an argument is " + found + "; pass a scalar, or an NdArray from Nd.asarray");
    }
    return argument;
  }

  private OpenClBackend deviceOf(Object[] values) {
    List<Tensor> arrays =
        Arrays.stream(values).filter(Tensor.class::isInstance).map(Tensor.class::cast).toList();
    if (arrays.isEmpty()) {
      throw error("no argument is an NdArray, so the kernel has no device to run on");
    }
    arrays.forEach(array -> Devices.requireSame(name, arrays.get(0), array));
    return kernel.source().requireDevice(arrays.get(0).backend());
  }

  /** Checks every value, and replaces each boxed scalar by one of its parameter's type. */
  private List<Buffer> bind(Object[] values, List<Parameter> parameters) {
    if (values.length != parameters.size()) {
      throw error(
          values.length
              + " arguments for the parameters "
              + parameters.stream().map(Parameter::declaration).toList());
    }
    List<Buffer> buffers = new ArrayList<>();
    for (int i = 0; i < values.length; i++) {
      Parameter parameter = parameters.get(i);
      String place = name + ": " + parameter.declaration();
      if (values[i] instanceof Tensor array) {
        requireSuited(place, array, parameter);
        if (array.size() > 0) {
          buffers.add(new Buffer(array, parameter));
        }
      } else if (parameter.isPointer()) {
        throw new IllegalArgumentException(
            place + " needs an NdArray, not the scalar " + values[i]);
      } else if (CustomMap.suits(name, values[i], parameter.valueType())) {
        values[i] = JavaScalars.convert(place, values[i], parameter.valueType());
      } else {
        throw new IllegalArgumentException(
            place + " cannot take the scalar " + values[i] + "; pass one of its own kind");
      }
    }
    requireSeparateCopies(buffers);
    return buffers;
  }

  private static void requireSuited(String place, Tensor array, Parameter parameter) {
    if (!parameter.isPointer()) {
      throw new IllegalArgumentException(
          place + " needs a scalar, not an NdArray; read it with getDouble or getLong");
    }
    if (!parameter.pointsTo(array.dtype())) {
      throw new IllegalArgumentException(
          place
              + " needs "
              + parameter.element()
              + ", not "
              + array.dtype()
              + "; convert the array with astype");
    }
    if (parameter.isWritten() && array.isReadOnly()) {
      throw new IllegalStateException(
          place + " is not const, and its array is read-only; declare it const, or pass a copy()");
    }
    if (parameter.isWritten()) {
      Tracking.noteWrite(array);
    }
  }

  /**
   * Rejects written arrays that may overlap if either needs a copy. Copying it back would undo what
   * the kernel wrote through the other.
   */
  private void requireSeparateCopies(List<Buffer> buffers) {
    List<Buffer> written = buffers.stream().filter(each -> each.parameter.isWritten()).toList();
    for (int i = 0; i < written.size(); i++) {
      Buffer one = written.get(i);
      for (Buffer other : written.subList(0, i)) {
        if ((one.needsCopy() || other.needsCopy())
            && Planner.mayShareMemory(one.array, other.array)) {
          throw error(
              "the views for "
                  + other.parameter.declaration()
                  + " and "
                  + one.parameter.declaration()
                  + " may overlap, and neither is const; declare one const, or pass a copy()");
        }
      }
    }
  }

  private @Nullable Shape localSize(Shape global, Signature signature) {
    Shape required = signature.requiredGroup();
    while (required != null && required.ndim() > global.ndim() && required.get(-1) == 1) {
      required = required.remove(required.ndim() - 1);
    }
    Shape local = localSize == null ? required : localSize;
    if (local == null) {
      return null;
    }
    boolean divides = local.ndim() == global.ndim();
    for (int axis = 0; divides && axis < global.ndim(); axis++) {
      divides = global.get(axis) % local.get(axis) == 0;
    }
    if (!divides) {
      throw error(
          "the local size "
              + local
              + " does not divide the global size "
              + global
              + "; give as many lengths, round them up, and test the bounds in the kernel");
    }
    if (required != null && !required.equals(local)) {
      throw error("the local size is " + local + ", and the kernel requires " + required);
    }
    if (local.size() > signature.largestGroup()) {
      throw error(
          "the local size "
              + local
              + " is too large; this device runs the kernel in groups of up to "
              + signature.largestGroup());
    }
    return local;
  }

  private void run(Temporaries made, List<Buffer> buffers, PrimitiveCall.Body body) {
    Tensor[] seen = new Tensor[buffers.size()];
    List<Tensor> targets = new ArrayList<>();
    for (int i = 0; i < seen.length; i++) {
      Buffer buffer = buffers.get(i);
      seen[i] = buffer.needsCopy() ? made.own(copyOf(buffer.array)) : buffer.array;
      if (buffer.parameter.isWritten() && !buffer.needsCopy()) {
        targets.add(buffer.array);
      }
    }
    PrimitiveCall.update(PrimitiveCall.NEVER_IN_JAVA, body, targets, seen);
    for (int i = 0; i < seen.length; i++) {
      Buffer buffer = buffers.get(i);
      if (buffer.parameter.isWritten() && buffer.needsCopy()) {
        Planner.assign(name, buffer.array, seen[i]);
      }
    }
  }

  private static Tensor copyOf(Tensor view) {
    Layout layout = Layout.contiguous(view.shape(), Order.C);
    return Planner.copy(view, view.dtype(), layout, view.usmType());
  }

  /** The values, with the next operand for each array, or null for an empty one. */
  private static List<@Nullable Object> inMemory(Object[] values, List<Operand> operands) {
    Iterator<Operand> next = operands.iterator();
    List<@Nullable Object> arguments = new ArrayList<>(values.length);
    for (Object value : values) {
      if (value instanceof Tensor array) {
        arguments.add(array.size() == 0 ? null : next.next());
      } else {
        arguments.add(value);
      }
    }
    return arguments;
  }

  private IllegalArgumentException error(String problem) {
    return new IllegalArgumentException(name + ": " + problem);
  }
}
