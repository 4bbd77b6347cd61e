package org.ndcl.internal.jvm.interpreter;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Half;
import org.ndcl.internal.ir.Integers;
import org.ndcl.internal.ir.Kind;

/** Converts registers between dtypes: the loops for a program's {@code Convert} instruction. */
public final class Conversions {
  private Conversions() {}

  public static void convert(Register from, Register to, int lanes) {
    boolean uniform = from.isUniform();
    int count = uniform ? 1 : lanes;
    switch (from.type) {
      case FLOAT16 -> fromHalves(from.longs, to.floats, count);
      case FLOAT32 -> fromFloats(from.floats, to, count);
      case FLOAT64 -> fromDoubles(from.doubles, to, count);
      default -> fromIntegers(from.longs, from.type == DType.UINT64, to, count);
    }
    to.markUniform(uniform);
  }

  static void widen(float[] from, double[] to, int count) {
    for (int i = 0; i < count; i++) {
      to[i] = from[i];
    }
  }

  static void narrow(double[] from, float[] to, int count) {
    for (int i = 0; i < count; i++) {
      to[i] = (float) from[i];
    }
  }

  private static void fromHalves(long[] from, float[] to, int count) {
    for (int i = 0; i < count; i++) {
      to[i] = Half.toFloat((int) from[i]);
    }
  }

  private static void fromFloats(float[] from, Register to, int count) {
    switch (to.type) {
      case BOOL -> {
        for (int i = 0; i < count; i++) {
          to.longs[i] = from[i] != 0 ? 1 : 0;
        }
      }
      case FLOAT16 -> {
        for (int i = 0; i < count; i++) {
          to.longs[i] = Half.fromFloat(from[i]);
        }
      }
      case FLOAT64 -> widen(from, to.doubles, count);
      default -> {
        for (int i = 0; i < count; i++) {
          to.longs[i] = Integers.saturate(from[i], to.type);
        }
      }
    }
  }

  private static void fromDoubles(double[] from, Register to, int count) {
    switch (to.type) {
      case BOOL -> {
        for (int i = 0; i < count; i++) {
          to.longs[i] = from[i] != 0 ? 1 : 0;
        }
      }
      case FLOAT16 -> {
        for (int i = 0; i < count; i++) {
          to.longs[i] = Half.fromDouble(from[i]);
        }
      }
      case FLOAT32 -> narrow(from, to.floats, count);
      default -> {
        for (int i = 0; i < count; i++) {
          to.longs[i] = Integers.saturate(from[i], to.type);
        }
      }
    }
  }

  private static void fromIntegers(long[] from, boolean unsigned, Register to, int count) {
    switch (to.type) {
      case BOOL -> {
        for (int i = 0; i < count; i++) {
          to.longs[i] = (from[i] | -from[i]) >>> (Long.SIZE - 1);
        }
      }
      case FLOAT32 -> {
        for (int i = 0; i < count; i++) {
          to.floats[i] = unsigned ? Integers.unsignedToFloat(from[i]) : (float) from[i];
        }
      }
      case FLOAT64 -> {
        for (int i = 0; i < count; i++) {
          to.doubles[i] = unsigned ? Integers.unsignedToDouble(from[i]) : (double) from[i];
        }
      }
      default -> wrap(from, to, count);
    }
  }

  /** Keeps the low bits that the target's integer type has room for. */
  static void wrap(long[] from, Register to, int count) {
    long mask = Integers.max(to.type) - Integers.min(to.type);
    long sign = Kind.of(to.type) == Kind.SIGNED ? -Integers.min(to.type) : 0;
    long[] lanes = to.longs;
    for (int i = 0; i < count; i++) {
      lanes[i] = ((from[i] & mask) ^ sign) - sign;
    }
  }
}
