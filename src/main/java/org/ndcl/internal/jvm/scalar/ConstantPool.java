package org.ndcl.internal.jvm.scalar;

import java.util.HashMap;
import java.util.Map;

/** The constant pool of a class file (JVMS 4.4). Each method returns the index of an entry. */
final class ConstantPool {
  private static final int UTF8 = 1;
  private static final int FLOAT = 4;
  private static final int LONG = 5;
  private static final int DOUBLE = 6;
  private static final int CLASS = 7;
  private static final int METHOD = 10;
  private static final int NAME_AND_TYPE = 12;

  private final Bytes entries = new Bytes();
  private final Map<String, Integer> texts = new HashMap<>();

  /** The entries that refer to others, by their tags and those others. */
  private final Map<Long, Integer> references = new HashMap<>();

  private int next = 1;

  /** The text is ASCII. */
  int text(String text) {
    Integer known = texts.putIfAbsent(text, next);
    if (known != null) {
      return known;
    }
    entries.u1(UTF8).u2(text.length());
    for (int i = 0; i < text.length(); i++) {
      entries.u1(text.charAt(i));
    }
    return next++;
  }

  int type(Class<?> type) {
    return type(type.getName());
  }

  int type(String name) {
    return reference(CLASS, text(name.replace('.', '/')), 0);
  }

  int method(Class<?> owner, String name, String descriptor) {
    return reference(METHOD, type(owner), reference(NAME_AND_TYPE, text(name), text(descriptor)));
  }

  int floatWithBits(int bits) {
    entries.u1(FLOAT).u4(bits);
    return next++;
  }

  /** A {@code long} or a {@code double}, which takes two indices. */
  int wideWithBits(boolean isDouble, long bits) {
    entries.u1(isDouble ? DOUBLE : LONG).u4((int) (bits >> Integer.SIZE)).u4((int) bits);
    next += 2;
    return next - 2;
  }

  void writeTo(Bytes file) {
    file.u2(next).append(entries);
  }

  private int reference(int tag, int first, int second) {
    long key = ((long) tag << Integer.SIZE) | ((long) first << Short.SIZE) | second;
    Integer known = references.putIfAbsent(key, next);
    if (known != null) {
      return known;
    }
    entries.u1(tag).u2(first);
    if (tag != CLASS) {
      entries.u2(second);
    }
    return next++;
  }
}
