package org.ndcl.internal.opencl.source;

import java.util.List;
import java.util.Set;

/** Declares OpenCL's built-in functions for a driver that is told to skip its own declarations. */
public final class Builtins {
  /** The include guard of Clang's {@code opencl-c.h}. */
  public static final String SKIP_HEADER = "-D_OPENCL_H_";

  /** Each entry is a macro of {@code builtins.cl}, followed by the functions that it declares. */
  private static final List<String> FAMILIES =
      List.of(
          "DECLARE_MASK_TEST any all",
          "DECLARE_EXTREME min max",
          "DECLARE_INTEGER_1 clz popcount",
          "DECLARE_INTEGER_2 mul_hi",
          "DECLARE_REAL_1 fabs sqrt floor ceil trunc rint",
          "DECLARE_REAL_2 copysign nextafter",
          "DECLARE_REAL_3 fma",
          "DECLARE_SCALING ldexp",
          "DECLARE_EXPONENT ilogb",
          "DECLARE_ATOMIC atomic_add",
          "DECLARE_EXCHANGE atomic_cmpxchg",
          "DECLARE_PAIR_LOAD vload2",
          "DECLARE_PAIR_STORE vstore2");

  private Builtins() {}

  /** The declarations of the built-in functions that are among {@code names}. */
  static String declare(Set<String> names) {
    StringBuilder text = new StringBuilder(KernelSource.read("common/builtins"));
    for (String family : FAMILIES) {
      List<String> words = List.of(family.split(" "));
      for (String function : words.subList(1, words.size())) {
        if (names.contains(function)) {
          text.append(words.get(0)).append('(').append(function).append(")\n");
        }
      }
    }
    return text.toString();
  }
}
