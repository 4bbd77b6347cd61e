package org.ndcl.internal.ops.elementwise;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.lazy.Argument;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.JavaScalars;
import org.ndcl.internal.ops.elementwise.ElementFunction.Binding;

/**
 * The last few bindings of one function, by the types of their operands. A loop calls a function
 * with the same types again and again, and so applies the rules of promotion only once.
 */
final class DispatchCache {
  private static final int MAX_ENTRIES = 12;

  /** The key of operands that are not cached: Java data, or no array at all. */
  private static final int NO_KEY = -1;

  // A key has a digit for each operand: its dtype, and a flag for a scalar. No function has more
  // than three operands.
  private static final int SCALAR = 16;
  private static final int DIGITS = 32;

  /** The binding's operands are the scalars of the first call, and null in place of its arrays. */
  private record Entry(int key, Binding binding) {}

  /** The latest first. A race loses an entry, which is then made again. */
  private volatile Entry[] entries = {};

  /**
   * The binding of an earlier call whose operands had these types, or null. The call's own operands
   * are not in the binding; this writes them to {@code arguments}.
   */
  @Nullable Binding find(String function, Object[] operands, Argument[] arguments) {
    int key = keyOf(operands, arguments);
    for (Entry entry : entries) {
      if (entry.key == key) {
        return tryConvertScalars(function, operands, entry.binding, arguments)
            ? entry.binding
            : null;
      }
    }
    return null;
  }

  /** The binding suits all operands of these types, so long as no integer among them overflows. */
  void add(Object[] operands, Binding binding) {
    int key = keyOf(operands, new Argument[operands.length]);
    if (key == NO_KEY) {
      return;
    }
    Object[] scalars = new Object[operands.length];
    for (int i = 0; i < scalars.length; i++) {
      if (binding.operands[i] instanceof Scalar scalar) {
        scalars[i] = scalar;
      }
    }
    Entry[] known = entries;
    Entry[] more = new Entry[Math.min(known.length + 1, MAX_ENTRIES)];
    more[0] = new Entry(key, new Binding(binding.result, binding.cost, binding.formula, scalars));
    System.arraycopy(known, 0, more, 1, more.length - 1);
    entries = more;
  }

  /** Also writes each array among the operands to its place in {@code arguments}. */
  @SuppressWarnings("EnumOrdinal") // Keys never leave the process.
  private static int keyOf(Object[] operands, Argument[] arguments) {
    int key = 1;
    Tensor array = null;
    for (int i = 0; i < operands.length; i++) {
      Object operand = operands[i];
      Tensor tensor =
          operand instanceof Tensor own ? own : ArrayAccess.get().tensorIfArray(operand);
      DType dtype = tensor != null ? tensor.dtype() : JavaScalars.typeOf(operand);
      if (dtype == null) {
        return NO_KEY;
      }
      key = key * DIGITS + dtype.ordinal() + (tensor == null ? SCALAR : 0);
      if (tensor != null) {
        arguments[i] = tensor;
        array = array == null ? tensor : array;
      }
    }
    // Binding refuses double precision on a device without it.
    return array == null ? NO_KEY : 2 * key + (array.backend().supports(DType.FLOAT64) ? 1 : 0);
  }

  private static boolean tryConvertScalars(
      String function, Object[] operands, Binding binding, Argument[] arguments) {
    for (int i = 0; i < operands.length; i++) {
      if (binding.operands[i] instanceof Scalar earlier) {
        if (JavaScalars.overflow(operands[i], earlier.type()) != 0) {
          return false;
        }
        Scalar value = JavaScalars.convert(function, operands[i], earlier.type());
        arguments[i] = new Argument.Parameter(value);
      }
    }
    return true;
  }
}
