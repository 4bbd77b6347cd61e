package org.ndcl.internal.grad;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Cacheable;
import org.ndcl.internal.ir.Differentiator;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Instruction;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.ProgramBuilder;
import org.ndcl.internal.ir.ProgramCache;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.ir.math.OpSlopes;
import org.ndcl.internal.lazy.Argument;
import org.ndcl.internal.lazy.Call;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.tracking.Tracking;

/**
 * The pullbacks of one formula for one list of dtypes. Each is a formula too, which the {@link
 * Differentiator} derives when it is first needed. They are kept with the formula's programs.
 */
final class Partials {
  /**
   * What a cotangent adds to that of one argument.
   *
   * @param formula takes the cotangent, and then the arguments that it reads
   * @param reads whether it reads each argument
   * @param dtype that of its result
   * @param isIdentity whether the result is the cotangent itself
   */
  @SuppressWarnings("ArrayRecordComponent") // Partials are never compared.
  record Partial(
      Formula formula,
      boolean[] reads,
      DType dtype,
      OpCost cost,
      boolean isZero,
      boolean isIdentity) {}

  /** A pullback that can be part of a cached program. It is linear in its first argument. */
  private interface Linear extends Formula, Cacheable {}

  private final Formula function;
  private final DType[] types;
  private final DType result;
  private final boolean isCached;
  private final AtomicReferenceArray<@Nullable Partial> derived;

  private Partials(Formula function, DType[] types, DType result, boolean isCached) {
    this.function = function;
    this.types = types;
    this.result = result;
    this.isCached = isCached;
    this.derived = new AtomicReferenceArray<>(types.length);
  }

  static Partials of(Call call, DType result) {
    ProgramCache path = ProgramCache.empty();
    for (Argument argument : call.arguments()) {
      path = path.load(typeOf(argument));
    }
    path = path.apply(call.formula(), call.arguments().length, result);
    if (path.derivatives() instanceof Partials known) {
      return known;
    }
    DType[] types = Stream.of(call.arguments()).map(Partials::typeOf).toArray(DType[]::new);
    Partials partials = new Partials(call.formula(), types, result, path.isKept());
    path.keepDerivatives(partials);
    return partials;
  }

  /**
   * If a contribution is a cotangent times scalars, and is still pending, the same multiple of
   * another array; otherwise null.
   */
  static @Nullable Tensor replaceCotangent(Tensor contribution, Tensor cotangent, Tensor other) {
    // A pending call has lost track of the arrays of one element that it took as scalars.
    boolean isTracked = Tracking.sees(contribution, cotangent);
    return Planner.substitute(
        contribution, cotangent, other, formula -> !isTracked && formula instanceof Linear);
  }

  /** For an argument that is floating-point. */
  Partial by(int argument) {
    Partial known = derived.get(argument);
    if (known == null) {
      known = derive(argument);
      derived.set(argument, known);
    }
    return known;
  }

  /** Writes the pullback once over all arguments, to see what is left of it without dead code. */
  private Partial derive(int argument) {
    DType dtype = Formulas.arithmeticType(types[argument]);
    ProgramBuilder builder = new ProgramBuilder(dtype);
    Value cotangent = builder.load(result);
    Value[] x = Stream.of(types).map(builder::load).toArray(Value[]::new);
    List<Term> parts;
    try {
      parts = pullBack(argument, cotangent, x).to(dtype).parts();
    } catch (UnsupportedOperationException e) {
      throw (UnsupportedOperationException) Tracking.noDerivative().initCause(e);
    }
    Program program = builder.build(parts);
    boolean[] reads = new boolean[types.length];
    for (int i = 0; i < reads.length; i++) {
      reads[i] = program.reads(i + 2);
    }
    Formula formula = in -> pullBack(argument, in[0], withUnread(in, reads));
    return new Partial(
        isCached ? (Linear) formula::apply : formula,
        reads,
        dtype,
        costOf(program),
        !program.reads(1),
        parts.equals(cotangent.parts()));
  }

  private Value pullBack(int argument, Value cotangent, Value[] x) {
    List<Term> weights = cotangent.to(Formulas.arithmeticType(result)).parts();
    List<Term> totals = new ArrayList<>(2);
    for (int part = 0; part < Kind.parts(types[argument]); part++) {
      List<Term> slopes =
          Differentiator.slopes(
              in -> function.apply(in).to(result), x, argument, part, OpSlopes::of);
      Term total = weights.get(0).constant(0);
      for (int i = 0; i < slopes.size(); i++) {
        total = Differentiator.sum(total, Differentiator.product(weights.get(i), slopes.get(i)));
      }
      totals.add(total.to(Formulas.arithmeticType(Kind.part(types[argument]))));
    }
    return Value.ofParts(totals);
  }

  /** All of the function's arguments, with zeros for those that only dead code uses. */
  private Value[] withUnread(Value[] in, boolean[] reads) {
    Value[] x = new Value[types.length];
    for (int i = 0, next = 1; i < x.length; i++) {
      x[i] =
          reads[i]
              ? in[next++]
              : Value.of(in[0].real().constant(new Scalar(Kind.part(types[i]), 0, 0))).to(types[i]);
    }
    return x;
  }

  private static OpCost costOf(Program program) {
    OpCost cost = OpCost.CHEAP;
    for (Instruction instruction : program.instructions()) {
      if (instruction instanceof Instruction.Apply apply) {
        if (apply.op().isDefined(apply.type())) {
          return OpCost.COSTLY;
        }
        cost = apply.op() == Op.DIVIDE || apply.op() == Op.SQRT ? OpCost.MODERATE : cost;
      }
    }
    return cost;
  }

  private static DType typeOf(Argument argument) {
    if (argument instanceof Tensor tensor) {
      return tensor.dtype();
    }
    return argument instanceof Argument.Parameter parameter
        ? parameter.value().type()
        : DType.INT64;
  }
}
