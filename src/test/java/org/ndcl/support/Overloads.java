package org.ndcl.support;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Calls the overload of a public method that the compiler would choose for some arguments. */
public final class Overloads {
  private static final Map<Class<?>, List<Class<?>>> BOXES =
      Map.of(
          boolean.class, List.of(Boolean.class),
          int.class, List.of(Integer.class),
          long.class, List.of(Integer.class, Long.class),
          double.class, List.of(Integer.class, Long.class, Double.class));

  private Overloads() {}

  /** The receiver is null for a static method. */
  public static Object call(Class<?> owner, String name, Object receiver, List<Object> arguments) {
    Method method =
        Arrays.stream(owner.getMethods())
            .filter(each -> each.getName().equals(name) && accepts(each, arguments))
            .min(Comparator.comparing(Method::isVarArgs).thenComparing(Overloads::generality))
            .orElseThrow(() -> new AssertionError("no " + name + " takes these arguments"));
    try {
      return method.invoke(receiver, packed(method, arguments));
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) e.getCause();
    } catch (IllegalAccessException e) {
      throw new AssertionError(e);
    }
  }

  private static boolean accepts(Method method, List<Object> arguments) {
    int count = method.getParameterCount();
    if (method.isVarArgs() ? arguments.size() < count - 1 : arguments.size() != count) {
      return false;
    }
    return IntStream.range(0, arguments.size())
        .allMatch(i -> fits(parameter(method, i), arguments.get(i)));
  }

  private static Class<?> parameter(Method method, int index) {
    Class<?>[] types = method.getParameterTypes();
    return method.isVarArgs() && index >= types.length - 1
        ? types[types.length - 1].getComponentType()
        : types[index];
  }

  private static boolean fits(Class<?> type, Object argument) {
    if (argument == null) {
      return !type.isPrimitive();
    }
    return type.isInstance(argument)
        || BOXES.getOrDefault(type, List.of()).contains(argument.getClass());
  }

  /** Lower for narrower types, and for more parameters before the variable ones. */
  private static int generality(Method method) {
    int total = 0;
    for (Class<?> type : method.getParameterTypes()) {
      total += (type == Object.class ? 4 : BOXES.getOrDefault(type, List.of()).size()) - 8;
    }
    return total;
  }

  private static Object[] packed(Method method, List<Object> arguments) {
    if (!method.isVarArgs()) {
      return arguments.toArray();
    }
    int fixed = method.getParameterCount() - 1;
    Object rest = Array.newInstance(parameter(method, fixed), arguments.size() - fixed);
    for (int i = fixed; i < arguments.size(); i++) {
      Array.set(rest, i - fixed, arguments.get(i));
    }
    Object[] all = Arrays.copyOf(arguments.toArray(), fixed + 1);
    all[fixed] = rest;
    return all;
  }
}
