package org.ndcl.elementwise;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Special;

/** Calls the public element-wise functions by the names that the fixtures give them. */
final class Functions {
  /** Those of {@link Special}. */
  static final List<String> SPECIAL =
      List.of("expit logit xlogy erfc erfinv ndtr ndtri gamma gammaln digamma i0".split(" "));

  private Functions() {}

  static NdArray callStatic(String name, Object... operands) {
    return call(SPECIAL.contains(name) ? Special.class : Nd.class, name, null, operands);
  }

  /** The first operand is the receiver. */
  static NdArray callMethod(String name, Object... operands) {
    return call(NdArray.class, name, operands[0], Arrays.copyOfRange(operands, 1, operands.length));
  }

  private static NdArray call(
      Class<?> owner, String name, @Nullable Object receiver, Object[] arguments) {
    Method method =
        Arrays.stream(owner.getMethods())
            .filter(each -> each.getName().equals(name))
            .filter(each -> each.getParameterCount() == arguments.length)
            .findFirst()
            .orElseThrow(() -> new AssertionError(owner + " has no " + name));
    try {
      return (NdArray) method.invoke(receiver, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
