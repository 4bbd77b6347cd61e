package org.ndcl.internal.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;

/**
 * Differentiates a formula in forward mode. It is a builder whose terms are dual numbers: each
 * instruction writes its value and its slope to another builder. That one may be a differentiator
 * too, which gives higher derivatives.
 */
public final class Differentiator extends ProgramBuilder {
  private static final Formula ZERO_ABSORBING_PRODUCT =
      x -> {
        Term zero = x[0].real().constant(0);
        Term vanishes = x[0].real().isEqual(zero).or(x[1].real().isEqual(zero));
        return Value.of(vanishes.select(zero, x[0].real().times(x[1].real())));
      };

  /**
   * A term of the other builder, and its derivative.
   *
   * @param slope in the value's arithmetic type, or null for zero
   * @param isLost whether the value depends on the argument by way of its bits
   */
  private record Dual(Term value, @Nullable Term slope, boolean isLost) {}

  private final ProgramBuilder target;
  private final Function<Op, Slopes> rules;

  /** One for each instruction. */
  private final List<Dual> duals = new ArrayList<>();

  private Differentiator(ProgramBuilder target, Function<Op, Slopes> rules) {
    super(DType.BOOL);
    this.target = target;
    this.rules = rules;
  }

  /**
   * The derivative of each part of a formula's result by one part of one argument.
   *
   * @throws UnsupportedOperationException if the result is put together from the argument's bits
   */
  public static List<Term> slopes(
      Formula formula, Value[] x, int argument, int part, Function<Op, Slopes> rules) {
    Differentiator builder = new Differentiator(x[0].real().builder(), rules);
    Value[] arguments = new Value[x.length];
    for (int i = 0; i < x.length; i++) {
      List<Term> parts = new ArrayList<>(2);
      for (Term term : x[i].parts()) {
        Term slope = i == argument && parts.size() == part ? slopeConstant(term, 1) : null;
        parts.add(builder.bind(new Dual(term, slope, false)));
      }
      arguments[i] = Value.ofParts(parts);
    }
    List<Term> slopes = new ArrayList<>(2);
    for (Term result : formula.apply(arguments).parts()) {
      Dual dual = builder.duals.get(result.number());
      if (dual.isLost) {
        throw new UnsupportedOperationException("a formula over bits needs slopes of its own");
      }
      slopes.add(dual.slope != null ? dual.slope : slopeConstant(dual.value, 0));
    }
    return slopes;
  }

  /** Applies a formula that has the given derivatives, whatever its instructions would give. */
  public static Value apply(Formula formula, Slopes slopes, Value... x) {
    return x[0].real().builder() instanceof Differentiator builder
        ? builder.applyWith(formula, slopes, x)
        : formula.apply(x);
  }

  /**
   * The product in the chain rule, which is zero if either factor is, even if the other is infinite
   * or NaN. So a branch that was not taken adds nothing. Its own slopes are those of any product.
   */
  public static Term product(Term a, Term b) {
    double constant = constantOf(a);
    if (Double.isFinite(constant)) {
      return constant == 0 ? a : constant == 1 ? b : b.times(a);
    }
    return Double.isFinite(constantOf(b))
        ? product(b, a)
        : apply(ZERO_ABSORBING_PRODUCT, (i, x, y) -> x[1 - i], Value.of(a), Value.of(b)).real();
  }

  /** A sum with no instruction for a term that is the constant zero. */
  public static Term sum(Term a, Term b) {
    return constantOf(a) == 0 ? b : constantOf(b) == 0 ? a : a.plus(b);
  }

  @Override
  Term emit(Instruction instruction) {
    Term term = super.emit(instruction);
    if (term.number() == duals.size()) {
      duals.add(
          instruction instanceof Instruction.Apply apply
              ? applied(apply)
              : instruction instanceof Instruction.Convert convert
                  ? converted(duals.get(convert.source()), convert.type())
                  : new Dual(target.emit(instruction), null, false));
    }
    return term;
  }

  /** A new term, which equals no other even if its value does. */
  private Term bind(Dual dual) {
    Term term = super.emit(new Instruction.State(dual.value.type(), duals.size()));
    duals.add(dual);
    return term;
  }

  private Dual applied(Instruction.Apply apply) {
    Op op = apply.op();
    List<Dual> x = apply.arguments().stream().map(duals::get).toList();
    Term[] others = x.stream().skip(1).map(Dual::value).toArray(Term[]::new);
    Term y = x.get(0).value.apply(op, others);
    boolean isLost = !op.isPredicate() && x.stream().anyMatch(Dual::isLost);
    boolean varies = x.stream().anyMatch(dual -> dual.slope != null);
    if (!varies || Kind.of(y.type()) != Kind.FLOAT) {
      return new Dual(y, null, isLost || (varies && op == Op.TO_BITS));
    }
    if (op == Op.SELECT || op == Op.SELECT_RARELY) {
      return new Dual(y, x.get(0).value.apply(op, slopeOf(x.get(1)), slopeOf(x.get(2))), isLost);
    }
    return chained(x.stream().map(List::of).toList(), Value.of(y), rules.apply(op)).get(0);
  }

  private static Dual converted(Dual source, DType type) {
    boolean isFloat = Kind.of(type) == Kind.FLOAT;
    boolean staysLost =
        isFloat
            ? Kind.isFloating(source.value.type())
            : Kind.isInteger(type) && Kind.isInteger(source.value.type());
    Term slope = isFloat && source.slope != null ? asSlope(source.slope, type) : null;
    return new Dual(source.value.to(type), slope, source.isLost && staysLost);
  }

  private Value applyWith(Formula formula, Slopes slopes, Value[] arguments) {
    List<List<Dual>> x = new ArrayList<>();
    for (Value argument : arguments) {
      x.add(argument.parts().stream().map(term -> duals.get(term.number())).toList());
    }
    List<Dual> y = chained(x, apply(formula, slopes, valuesOf(x)), slopes);
    return Value.ofParts(y.stream().map(this::bind).toList());
  }

  /** The chain rule, for the parts of a function's arguments and its value. */
  private static List<Dual> chained(List<List<Dual>> x, Value y, Slopes slopes) {
    Term zero = slopeConstant(y.real(), 0);
    Term[] totals = {zero, zero};
    boolean isLost = false;
    for (int i = 0; i < x.size(); i++) {
      for (int part = 0; part < x.get(i).size(); part++) {
        Dual inner = x.get(i).get(part);
        isLost |= inner.isLost;
        if (inner.slope != null) {
          Value outer = slopes.of(i, valuesOf(x), y);
          Term step = asSlope(inner.slope, zero.type());
          Term along = product(asSlope(outer.real(), zero.type()), step);
          Term across = product(asSlope(outer.imag(), zero.type()), step);
          totals[part] = sum(totals[part], along);
          totals[1 - part] = sum(totals[1 - part], product(zero.constant(1 - 2 * part), across));
        }
      }
    }
    List<Dual> parts = new ArrayList<>(2);
    for (Term value : y.parts()) {
      Term total = totals[parts.size()];
      parts.add(new Dual(value, constantOf(total) == 0 ? null : total, isLost));
    }
    return parts;
  }

  private static Value[] valuesOf(List<List<Dual>> x) {
    return x.stream()
        .map(parts -> Value.ofParts(parts.stream().map(Dual::value).toList()))
        .toArray(Value[]::new);
  }

  private static Term slopeOf(Dual dual) {
    return dual.slope != null ? dual.slope : slopeConstant(dual.value, 0);
  }

  /** A slope in the type for values of another. A constant stays one, so that it can be folded. */
  private static Term asSlope(Term slope, DType valueType) {
    DType type = TypedFormula.arithmeticType(valueType);
    double constant = constantOf(slope);
    return Double.isNaN(constant)
        ? slope.to(type)
        : slope.constant(Scalar.ofComplex(constant, 0, type));
  }

  private static Term slopeConstant(Term value, double slope) {
    return value.constant(Scalar.ofComplex(slope, 0, TypedFormula.arithmeticType(value.type())));
  }

  /** NaN unless the term is a constant. */
  private static double constantOf(Term term) {
    return term.builder().instruction(term) instanceof Instruction.Constant constant
        ? new Scalar(constant.type(), constant.bits(), 0).realValue()
        : Double.NaN;
  }
}
