package org.ndcl.internal.grad;

import java.lang.reflect.Constructor;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.reduce.ArrayComparisons;

/**
 * The form of an array, or of lists, maps and records of arrays, nested to any depth. It lists the
 * arrays in a fixed order, and builds the same form around others. It borrows the arrays.
 */
public final class Tree {
  private static final int MAX_DEPTH = 1000;

  /**
   * An array or a container.
   *
   * @param key the index, key or component name by which its parent holds it
   * @param type the record's class, or {@code List}, {@code Map} or {@code Tensor}
   */
  private record Branch(
      @Nullable Branch parent, @Nullable Object key, Class<?> type, List<Branch> children) {
    String path() {
      if (parent == null) {
        return String.valueOf(key);
      }
      return parent.path() + (parent.type.isRecord() ? "." + key : "[" + key + "]");
    }
  }

  /** A record's accessors and canonical constructor, opened for use from here. */
  private record Members(List<Method> accessors, Constructor<?> constructor) {
    static Members of(Class<?> type) throws NoSuchMethodException {
      List<Method> accessors =
          Stream.of(type.getRecordComponents()).map(RecordComponent::getAccessor).toList();
      Constructor<?> constructor =
          type.getDeclaredConstructor(
              accessors.stream().map(Method::getReturnType).toArray(Class<?>[]::new));
      constructor.setAccessible(true);
      accessors.forEach(accessor -> accessor.setAccessible(true));
      return new Members(accessors, constructor);
    }
  }

  private final String function;
  private final List<Tensor> arrays = new ArrayList<>();
  private final List<Branch> leaves = new ArrayList<>();

  /** Not static, which would keep the classes of an application that has been unloaded. */
  private final Map<Class<?>, Members> records = new HashMap<>();

  private final Branch root;

  /** {@code name} is what messages call the whole, as in {@code at[0].w}. */
  public Tree(String function, String name, @Nullable Object whole) {
    this.function = function;
    this.root = visit(null, name, whole, 0);
  }

  /** The arrays, depth first. */
  public List<Tensor> arrays() {
    return arrays;
  }

  /** Returns this as a form alone, which keeps no array in memory. */
  public Tree withoutArrays() {
    arrays.clear();
    return this;
  }

  /** Returns this, or throws for an array of integers or booleans. */
  public Tree requireFloating() {
    for (int i = 0; i < arrays.size(); i++) {
      if (!Kind.isFloating(arrays.get(i).dtype())) {
        throw error(
            leaves.get(i).path()
                + " is "
                + arrays.get(i).dtype()
                + ", which has no gradient; convert it with astype(FLOAT64), or let f capture it");
      }
    }
    return this;
  }

  /** Returns this, or throws unless each array can be updated, and occurs once. */
  public Tree requireWritable() {
    Set<Tensor> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (int i = 0; i < arrays.size(); i++) {
      Tensor x = arrays.get(i);
      x.requireLive();
      if (x.isReadOnly()) {
        throw error(leaves.get(i).path() + " is read-only; give a copy() of it");
      }
      if (!seen.add(x)) {
        throw error(leaves.get(i).path() + " occurs twice; hold a shared array in one place");
      }
    }
    return this;
  }

  /** The arrays of another value of this form, in this order. Each has its counterpart's shape. */
  public List<Tensor> arraysLike(String name, @Nullable Object other) {
    return arraysLike(name, other, arrays);
  }

  /** The same, with the shapes of other arrays in this order. */
  public List<Tensor> arraysLike(String name, @Nullable Object other, List<Tensor> models) {
    List<Tensor> found = new ArrayList<>(models.size());
    match(root, name, other, found);
    for (int i = 0; i < found.size(); i++) {
      requireLike(function, name + " for " + leaves.get(i).path(), found.get(i), models.get(i));
    }
    return found;
  }

  /** Checks a tangent or a cotangent. One element suits one element, whatever their axes. */
  static void requireLike(String function, String name, Tensor given, Tensor model) {
    boolean fits = given.shape().equals(model.shape()) || (given.size() == 1 && model.size() == 1);
    if (!fits || (Kind.isComplex(given.dtype()) && !Kind.isComplex(model.dtype()))) {
      throw new IllegalArgumentException(
          function
              + ": "
              + name
              + " is "
              + given.dtype()
              + " "
              + given.shape()
              + "; give "
              + (Kind.isComplex(model.dtype()) ? "an" : "a real")
              + " array of shape "
              + model.shape());
    }
    Devices.requireSame(function, model, given);
  }

  /** This form around other arrays, each of which becomes a public one; or releases them all. */
  public Object build(List<Tensor> replacements) {
    try {
      return build(root, replacements.iterator());
    } catch (RuntimeException | Error e) {
      replacements.forEach(Tensor::close);
      throw e;
    }
  }

  private Branch visit(
      @Nullable Branch parent, @Nullable Object key, @Nullable Object value, int depth) {
    Class<?> type = typeOf(value);
    Branch branch = new Branch(parent, key, type, new ArrayList<>(0));
    if (depth > MAX_DEPTH) {
      throw error("a container is nested more than " + MAX_DEPTH + " deep, or contains itself");
    }
    if (value == null || type == Object.class) {
      throw error(
          branch.path()
              + " is "
              + describe(value)
              + "; give an NdArray, or a List, a Map or a"
              + " record of such, and let the function capture anything else");
    }
    if (type == Tensor.class) {
      arrays.add(ArrayAccess.get().tensorOf(value));
      leaves.add(branch);
    } else {
      for (Map.Entry<?, ?> child : childrenOf(branch, value).entrySet()) {
        branch.children.add(visit(branch, child.getKey(), child.getValue(), depth + 1));
      }
    }
    return branch;
  }

  private void match(Branch branch, String name, @Nullable Object value, List<Tensor> found) {
    if (value == null || typeOf(value) != branch.type) {
      throw error(
          name + " has " + describe(value) + " for " + branch.path() + "; give it the same form");
    }
    if (branch.type == Tensor.class) {
      found.add(ArrayAccess.get().tensorOf(value));
      return;
    }
    Map<?, ?> children = childrenOf(branch, value);
    if (children.size() != branch.children.size()) {
      throw error(
          name
              + " has "
              + children.size()
              + " items for the "
              + branch.children.size()
              + " of "
              + branch.path()
              + "; give it the same form");
    }
    for (Branch child : branch.children) {
      match(child, name, children.get(child.key), found);
    }
  }

  private Object build(Branch branch, Iterator<Tensor> replacements) {
    if (branch.type == Tensor.class) {
      return ArrayAccess.get().wrap(replacements.next(), Object.class);
    }
    Map<@Nullable Object, Object> children = new LinkedHashMap<>();
    for (Branch child : branch.children) {
      children.put(child.key, build(child, replacements));
    }
    if (branch.type == Map.class) {
      return children;
    }
    return branch.type == List.class
        ? new ArrayList<>(children.values())
        : construct(branch, children.values().toArray());
  }

  private Object construct(Branch branch, Object[] components) {
    Constructor<?> constructor = Objects.requireNonNull(records.get(branch.type)).constructor;
    Class<?>[] declared = constructor.getParameterTypes();
    for (int i = 0; i < components.length; i++) {
      if (!declared[i].isInstance(components[i])) {
        throw error(
            branch.children.get(i).path()
                + " is declared as "
                + declared[i].getSimpleName()
                + ", which cannot be rebuilt; declare it as a List or a Map");
      }
    }
    try {
      Object record = constructor.newInstance(components);
      requireUnchanged(branch, components, record);
      return record;
    } catch (ReflectiveOperationException e) {
      throw cannotRebuild(
          branch, "its constructor threw " + e.getCause() + "; let it take any values", e);
    }
  }

  /** A constructor that clips or normalises its arrays would do the same to a gradient. */
  private void requireUnchanged(Branch branch, Object[] components, Object record) {
    for (int i = 0; i < components.length; i++) {
      Branch child = branch.children.get(i);
      List<Tensor> given = new ArrayList<>();
      List<Tensor> kept = new ArrayList<>();
      match(child, "the rebuilt record", components[i], given);
      match(child, "the rebuilt record", childrenOf(branch, record).get(child.key), kept);
      for (int j = 0; j < given.size(); j++) {
        if (given.get(j) != kept.get(j)
            && !ArrayComparisons.arrayEqual(given.get(j), kept.get(j), true)) {
          throw cannotRebuild(
              branch, "it changes " + child.key + "; let it keep its arrays as they are", null);
        }
      }
    }
  }

  private Map<?, ?> childrenOf(Branch branch, Object container) {
    Map<@Nullable Object, @Nullable Object> children = new LinkedHashMap<>();
    if (branch.type == Map.class) {
      children.putAll((Map<?, ?>) container);
      if (children.size() != ((Map<?, ?>) container).size()) {
        throw cannotRebuild(branch, "it has equal keys; use keys that differ by equals", null);
      }
    } else if (branch.type == List.class) {
      ((List<?>) container).forEach(item -> children.put(children.size(), item));
    } else {
      try {
        if (!records.containsKey(branch.type)) {
          records.put(branch.type, Members.of(branch.type));
        }
        for (Method accessor : Objects.requireNonNull(records.get(branch.type)).accessors) {
          children.put(accessor.getName(), accessor.invoke(container));
        }
      } catch (InaccessibleObjectException e) {
        throw cannotRebuild(branch, "its module hides it; open its package to ndcl's module", e);
      } catch (ReflectiveOperationException e) {
        throw cannotRebuild(branch, "an accessor threw " + e.getCause(), e);
      }
    }
    return children;
  }

  /** As in a {@link Branch}, and {@code Object} for what is no part of a tree. */
  private static Class<?> typeOf(@Nullable Object value) {
    if (value instanceof Record) {
      return value.getClass();
    }
    if (value instanceof List || value instanceof Map) {
      return value instanceof List ? List.class : Map.class;
    }
    return value != null && ArrayAccess.get().isArray(value) ? Tensor.class : Object.class;
  }

  private static String describe(@Nullable Object value) {
    return value == null ? "null" : "an instance of " + value.getClass().getSimpleName();
  }

  private IllegalArgumentException cannotRebuild(
      Branch branch, String reason, @Nullable Throwable cause) {
    return new IllegalArgumentException(
        function
            + ": "
            + branch.path()
            + ", a "
            + branch.type.getSimpleName()
            + ", cannot be rebuilt: "
            + reason,
        cause);
  }

  private IllegalArgumentException error(String problem) {
    return new IllegalArgumentException(function + ": " + problem);
  }
}
