package org.ndcl.internal.ir;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Compares lambdas by value. Two that come from the same place in the source, and have captured
 * equal values, write the same instructions, so one program serves both.
 *
 * <p>A value is a number, a boolean, a string, an enum constant, a {@link Cacheable} object, or one
 * of this library's lambdas or records that holds only values. Anything else may change, or keep an
 * array alive, and so is no key for a cache.
 */
final class Closures {
  /** The hash code of what is not a value. */
  static final int NO_VALUE = 0;

  /** The instance fields of each class, which for a lambda are what it has captured. */
  private static final class Fields extends ClassValue<Field[]> {
    static final ClassValue<Field[]> OF = new Fields();

    @Override
    protected Field[] computeValue(Class<?> type) {
      List<Field> fields = new ArrayList<>();
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) {
          field.setAccessible(true);
          fields.add(field);
        }
      }
      return fields.toArray(new Field[0]);
    }
  }

  private Closures() {}

  /** A hash code that equal values share, or {@link #NO_VALUE}. */
  static int hash(@Nullable Object object) {
    if (object == null) {
      return 1;
    }
    return object instanceof TypedFormula typed ? typed.hash : hashOfParts(object);
  }

  static int combine(int hash, int part) {
    return hash == NO_VALUE || part == NO_VALUE ? NO_VALUE : (31 * hash + part) | Integer.MIN_VALUE;
  }

  /** Both objects are values. */
  static boolean areEqual(@Nullable Object one, @Nullable Object other) {
    return one == other
        || (one != null
            && other != null
            && one.getClass() == other.getClass()
            && haveEqualParts(one, other));
  }

  private static int hashOfParts(Object object) {
    if (object instanceof Cacheable || object instanceof Enum || isPlain(object)) {
      return object.hashCode() | Integer.MIN_VALUE;
    }
    if (!isComposite(object.getClass())) {
      return NO_VALUE;
    }
    int hash = object.getClass().hashCode() | Integer.MIN_VALUE;
    for (Field field : Fields.OF.get(object.getClass())) {
      hash = combine(hash, hash(read(field, object)));
    }
    return hash;
  }

  private static boolean haveEqualParts(Object one, Object other) {
    if (one instanceof TypedFormula typed && other instanceof TypedFormula that) {
      return typed.type == that.type && areEqual(typed.formula, that.formula);
    }
    if (one instanceof Cacheable || !isComposite(one.getClass())) {
      return one.equals(other);
    }
    for (Field field : Fields.OF.get(one.getClass())) {
      if (!areEqual(read(field, one), read(field, other))) {
        return false;
      }
    }
    return true;
  }

  private static boolean isPlain(Object object) {
    return object instanceof Integer
        || object instanceof Long
        || object instanceof Double
        || object instanceof Float
        || object instanceof Boolean
        || object instanceof String;
  }

  private static boolean isComposite(Class<?> type) {
    return (type.isSynthetic() || type.isRecord())
        && type.getClassLoader() == Closures.class.getClassLoader();
  }

  private static @Nullable Object read(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new LinkageError(field + " was made accessible", e);
    }
  }
}
