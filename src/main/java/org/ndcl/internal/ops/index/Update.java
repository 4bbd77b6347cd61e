package org.ndcl.internal.ops.index;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.lazy.Elements;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.elementwise.ElementFunction;
import org.ndcl.internal.ops.elementwise.WhereAndClip;

/**
 * The arithmetic of a selection. Each is an element-wise function, and also has a form in Java for
 * a single element, which gives the same bits.
 */
public enum Update implements Elements.Update {
  ADD("add"),
  SUBTRACT("subtract"),
  MULTIPLY("multiply"),
  DIVIDE("divide"),
  MINIMUM("minimum"),
  MAXIMUM("maximum");

  private final String functionName;

  Update(String functionName) {
    this.functionName = functionName;
  }

  String functionName() {
    return functionName;
  }

  public ElementFunction function() {
    return switch (this) {
      case ADD -> Arithmetic.ADD;
      case SUBTRACT -> Arithmetic.SUBTRACT;
      case MULTIPLY -> Arithmetic.MULTIPLY;
      case DIVIDE -> Arithmetic.DIVIDE;
      case MINIMUM -> WhereAndClip.MINIMUM;
      case MAXIMUM -> WhereAndClip.MAXIMUM;
    };
  }

  Op operation() {
    return switch (this) {
      case ADD -> Op.ADD;
      case SUBTRACT -> Op.SUBTRACT;
      case MULTIPLY -> Op.MULTIPLY;
      case DIVIDE -> Op.DIVIDE;
      case MINIMUM -> Op.MINIMUM;
      case MAXIMUM -> Op.MAXIMUM;
    };
  }

  /** Whether {@link #apply} takes elements of this type. */
  boolean hasJavaForm(DType dtype) {
    return dtype == DType.FLOAT64
        || dtype == DType.FLOAT32
        || (this != DIVIDE && Kind.isInteger(dtype));
  }

  @Override
  public long apply(DType dtype, long element, long operand) {
    if (dtype == DType.FLOAT64) {
      return Double.doubleToRawLongBits(
          ofReals(Double.longBitsToDouble(element), Double.longBitsToDouble(operand)));
    }
    if (dtype == DType.FLOAT32) {
      // A double has so many more digits that rounding twice is the same as rounding once.
      double result =
          ofReals(Float.intBitsToFloat((int) element), Float.intBitsToFloat((int) operand));
      return Float.floatToRawIntBits((float) result);
    }
    long bias = dtype == DType.UINT64 ? Long.MIN_VALUE : 0;
    return switch (this) {
      case ADD -> element + operand;
      case SUBTRACT -> element - operand;
      case MULTIPLY -> element * operand;
      case DIVIDE -> throw new AssertionError("integers do not divide in place");
      case MINIMUM -> Math.min(element ^ bias, operand ^ bias) ^ bias;
      case MAXIMUM -> Math.max(element ^ bias, operand ^ bias) ^ bias;
    };
  }

  private double ofReals(double element, double operand) {
    return switch (this) {
      case ADD -> element + operand;
      case SUBTRACT -> element - operand;
      case MULTIPLY -> element * operand;
      case DIVIDE -> element / operand;
      case MINIMUM -> Math.min(element, operand);
      case MAXIMUM -> Math.max(element, operand);
    };
  }
}
