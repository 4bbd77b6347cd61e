package org.ndcl.internal.ir;

import org.ndcl.core.DType;

/**
 * A formula whose arguments are first converted to one type. FLOAT16 is then widened to FLOAT32,
 * because backends do no arithmetic in half precision.
 */
public final class TypedFormula implements Formula {
  final DType type;
  final Formula formula;

  /** What {@link Closures#hash} gives for this object, kept because every call asks for it. */
  final int hash;

  public TypedFormula(DType type, Formula formula) {
    this.type = type;
    this.formula = formula;
    this.hash = Closures.combine(Closures.hash(type), Closures.hash(formula));
  }

  public static DType arithmeticType(DType type) {
    return type == DType.FLOAT16 ? DType.FLOAT32 : type;
  }

  @Override
  public Value apply(Value... arguments) {
    Value[] converted = new Value[arguments.length];
    for (int i = 0; i < converted.length; i++) {
      converted[i] = arguments[i].to(type).to(arithmeticType(type));
    }
    return formula.apply(converted);
  }
}
